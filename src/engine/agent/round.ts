import { setTimeout as sleep } from 'node:timers/promises';
import { type Compactable, makeRoom } from '../compaction/room.ts';
import { learnWindow, windowOf } from '../compaction/window.ts';
import type { ToolCall } from '../conversation/events.ts';
import type { Problem } from '../conversation/messages.ts';
import { wordsOnly } from '../conversation/request.ts';
import { addUsage } from '../conversation/usage.ts';
import { ModelError, type ModelReply, type ModelRequest } from '../models/model.ts';

const ATTEMPTS = 4;
const FIRST_WAIT_MS = 1_000;
/** If a service asks for a longer wait than this, the user decides when to try again. */
const MAX_WAIT_MS = 120_000;
/** Each makes the request about half as long, or less. */
const MAX_SHRINKINGS = 8;

export interface Round extends Compactable {
  textOnly: boolean;
  /** Makes the prefix fit a window that has turned out smaller. */
  refit?(): Promise<void>;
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
  const contextTokens = windowOf(model, journal.progress);
  journal.append({ type: 'round', model: model.name, contextTokens });
  return model.complete({
    ...contentOf(round),
    signal,
    onDelta: (type, text) => journal.append({ type, text }),
  });
}

function isOverflow(error: unknown): error is ModelError {
  return error instanceof ModelError && error.problem.code === 'overflow';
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
      if (!(error instanceof ModelError) || isOverflow(error)) throw error;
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

/** After an overflow or a cut prompt. False if the request can be made no shorter. */
async function shrink(round: Round, problem: Problem): Promise<boolean> {
  const { journal, model } = round;
  const { prefix } = journal.request;
  learnWindow(journal, model, problem);
  await round.refit?.();
  const hasNewPrefix = journal.request.prefix !== prefix;
  return (await makeRoom(round, 'refused')) || hasNewPrefix;
}

/** Undefined if a message has come during a compaction, since it may need other tools or skills. */
async function requestWithinWindow(round: Round): Promise<ModelReply | undefined> {
  const { journal } = round;
  const { progress } = journal;
  const message = progress.lastMessage;
  await makeRoom(round);
  for (let shrinkings = 0; progress.lastMessage === message; shrinkings++) {
    const mayShrink = shrinkings < MAX_SHRINKINGS;
    let reply: ModelReply;
    try {
      reply = await requestWithRetries(round);
    } catch (error) {
      if (!isOverflow(error)) throw error;
      if (mayShrink && (await shrink(round, error.problem))) continue;
      throw (await import('../compaction/compact.ts')).obstacleIn(round) ?? error;
    }
    const { warning, usage } = reply;
    if (warning?.code !== 'prompt-cut') return reply;
    // What was cut may be the user's rules, so the reply counts only if nothing better can be had.
    warnOnce(round, warning);
    if (!mayShrink || !(await shrink(round, warning))) return reply;
    if (usage) journal.append({ type: 'spent', usage, total: addUsage(progress.usage, usage) });
  }
  return undefined;
}

function warnOnce({ journal }: Round, problem: Problem): void {
  if (!journal.progress.warnings.has(problem.code)) journal.append({ type: 'warning', problem });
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

/**
 * Asks the model once, compacting as needed and retrying passing faults, and puts its reply into
 * the log. There is none if the user has spoken during a compaction.
 */
export async function playRound(round: Round): Promise<void> {
  const { journal, textOnly } = round;
  const { progress } = journal;
  const reply = await requestWithinWindow(round);
  if (!reply) return;
  const { calls, truncated, usage, echo, warning } = reply;
  journal.append({
    type: 'reply',
    // Not every server honours a request for text only.
    calls: textOnly ? [] : withUniqueIds(calls, progress.callIds),
    truncated: truncated || undefined,
    usage,
    total: addUsage(progress.usage, usage),
    echo,
  });
  if (warning) warnOnce(round, warning);
}
