import { setTimeout as sleep } from 'node:timers/promises';
import type { ToolCall } from '../conversation/events.ts';
import { wordsOnly } from '../conversation/request.ts';
import { addUsage } from '../conversation/usage.ts';
import { type Model, ModelError, type ModelReply, type ModelRequest } from '../models/model.ts';
import type { Journal } from '../store/journal.ts';

const ATTEMPTS = 4;
const FIRST_WAIT_MS = 1_000;
/** If a service asks for a longer wait than this, the user decides when to try again. */
const MAX_WAIT_MS = 120_000;

export interface Round {
  journal: Journal;
  model: Model;
  signal: AbortSignal;
  textOnly: boolean;
  /** A system prompt to take the place of the prefix, with no tool declared. */
  withoutTools?: string;
}

function waitBeforeRetry(error: ModelError, attempt: number): number | undefined {
  if (!error.retry || attempt >= ATTEMPTS) return undefined;
  const waitMs = error.retry.afterMs ?? FIRST_WAIT_MS * 2 ** (attempt - 1);
  return waitMs <= MAX_WAIT_MS ? Math.ceil(waitMs) : undefined;
}

function contentOf({ journal, textOnly, withoutTools }: Round): Omit<ModelRequest, 'onDelta'> {
  const { prefix, messages } = journal.request;
  if (withoutTools) return { system: withoutTools, tools: [], messages: wordsOnly(messages) };
  return { system: prefix?.system ?? '', tools: prefix?.tools ?? [], messages, textOnly };
}

function attemptRequest(round: Round): Promise<ModelReply> {
  const { journal, model, signal } = round;
  journal.append({ type: 'round', model: model.name, contextTokens: model.contextTokens });
  return model.complete({
    ...contentOf(round),
    signal,
    onDelta: (type, text) => journal.append({ type, text }),
  });
}

/** No list says which models can see, and services word their refusal in many ways. */
function refusesImages(
  { problem: { code, detail = '' } }: ModelError,
  { journal }: Round,
): boolean {
  return journal.request.hasImages && (code === 'bad-request' || /image|vision/i.test(detail));
}

async function requestWithRetries(round: Round): Promise<ModelReply> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await attemptRequest(round);
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      if (refusesImages(error, round)) {
        const problem = { code: 'no-images', args: { model: round.model.name } } as const;
        round.journal.append({ type: 'warning', problem });
        continue;
      }
      const waitMs = waitBeforeRetry(error, attempt);
      if (waitMs === undefined) throw error;
      const { problem } = error;
      round.journal.append({ type: 'retry', problem, attempt, attempts: ATTEMPTS, waitMs });
      await sleep(waitMs, undefined, { signal: round.signal });
    }
  }
}

/** Some providers send no id, or `call_0` every time. */
function withUniqueIds(calls: ToolCall[], used: ReadonlySet<string>): ToolCall[] {
  const taken = new Set<string>();
  const isFree = (id: string): boolean => id !== '' && !used.has(id) && !taken.has(id);
  return calls.map((call) => {
    let { id } = call;
    for (let n = used.size + taken.size; !isFree(id); n++) id = `belay_${n}`;
    taken.add(id);
    return { ...call, id };
  });
}

/** Asks the model once, retrying passing faults, and puts its reply into the log. */
export async function playRound(round: Round): Promise<void> {
  const { journal, textOnly } = round;
  const { progress } = journal;
  const { calls, truncated, usage, echo, warning } = await requestWithRetries(round);
  journal.append({
    type: 'reply',
    // Not every server honours a request for text only.
    calls: textOnly ? [] : withUniqueIds(calls, progress.callIds),
    truncated: truncated || undefined,
    usage,
    total: addUsage(progress.usage, usage),
    echo,
  });
  if (warning && !progress.warnings.has(warning.code)) {
    journal.append({ type: 'warning', problem: warning });
  }
}
