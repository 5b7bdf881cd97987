import { type Compactable, makeRoom } from '../compaction/room.ts';
import { isTooLarge, learnWindow, roomForReply, windowOf } from '../compaction/window.ts';
import type { ToolCall } from '../conversation/events.ts';
import type { Problem } from '../conversation/messages.ts';
import { wordsOnly } from '../conversation/request.ts';
import { addUsage } from '../conversation/usage.ts';
import { ModelError, type ModelReply, type ModelRequest } from '../models/model.ts';
import { withRetries } from '../models/retries.ts';

/** Each makes the request about half as long, or less. */
const MAX_SHRINKINGS = 8;
/** Ollama drops a call of a tool that the model has made up, and the same request would fare alike. */
const AFTER_EMPTY_REPLY =
  'Your reply arrived empty. Answer in words, or call one of the declared tools by its exact name.';

export interface Round extends Compactable {
  textOnly: boolean;
  /** Asked before each request, since much can happen during a summary or a wait. */
  isOutdated(): boolean;
  /** Makes the prefix fit a window that has turned out smaller. */
  refit?(): Promise<void>;
}

function contentOf({ journal, textOnly, withoutTools }: Round): Omit<ModelRequest, 'onDelta'> {
  const { prefix, messages } = journal.request;
  if (withoutTools) return { system: withoutTools, tools: [], messages: wordsOnly(messages) };
  return { system: prefix?.system ?? '', tools: prefix?.tools ?? [], messages, textOnly };
}

/** No list says which models can see, and services word their refusal in many ways. */
function refusesImages(error: unknown, { journal }: Round): boolean {
  if (!(error instanceof ModelError) || !journal.request.hasImages) return false;
  const { code, detail = '' } = error.problem;
  if (code === 'overflow' || code === 'rate-limit') return false;
  return code === 'bad-request' || /image|\bvision/i.test(detail);
}

function tellOfEmptyReply(round: Round): void {
  const { journal, textOnly, withoutTools } = round;
  if (textOnly || withoutTools) return;
  const lastWord = journal.events.findLast(({ type }) => type === 'note' || type === 'reply');
  const isTold = lastWord?.type === 'note' && lastWord.text === AFTER_EMPTY_REPLY;
  if (!isTold) journal.append({ type: 'note', text: AFTER_EMPTY_REPLY });
}

async function attemptRequest(round: Round): Promise<ModelReply | undefined> {
  if (round.isOutdated()) return undefined;
  const { journal, model, signal } = round;
  const contextTokens = windowOf(model, journal.progress);
  journal.append({ type: 'round', model: model.name, contextTokens });
  try {
    return await model.complete({
      ...contentOf(round),
      room: roomForReply(journal, model),
      signal,
      onDelta: (type, text) => journal.append({ type, text }),
    });
  } catch (error) {
    const isEmpty = error instanceof ModelError && error.problem.code === 'empty-reply';
    if (isEmpty) tellOfEmptyReply(round);
    if (!refusesImages(error, round)) throw error;
    journal.append({
      type: 'warning',
      problem: { code: 'no-images', args: { model: model.name } },
    });
    return attemptRequest(round);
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

async function requestWithinWindow(round: Round): Promise<ModelReply | undefined> {
  const { journal } = round;
  await makeRoom(round);
  for (let shrinkings = 0; ; shrinkings++) {
    const mayShrink = shrinkings < MAX_SHRINKINGS;
    let reply: ModelReply | undefined;
    try {
      reply = await withRetries(round, () => attemptRequest(round));
    } catch (error) {
      if (!isTooLarge(error)) throw error;
      if (mayShrink && (await shrink(round, error.problem))) continue;
      throw (await import('../compaction/compact.ts')).obstacleIn(round) ?? error;
    }
    if (reply?.warning?.code !== 'prompt-cut') return reply;
    // What was cut may be the user's rules, so the reply counts only if nothing better can be had.
    const { warning, usage } = reply;
    warnOnce(round, warning);
    if (!mayShrink || !(await shrink(round, warning))) return reply;
    journal.spend(usage);
  }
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
 * the log. False if there is none, because the round has become outdated.
 */
export async function playRound(round: Round): Promise<boolean> {
  const { journal, textOnly } = round;
  const { progress } = journal;
  const reply = await requestWithinWindow(round);
  if (!reply) return false;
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
  return true;
}
