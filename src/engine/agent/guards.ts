// What keeps a model from going round in circles. All of it is read from the log.
import type { ToolCall } from '../conversation/events.ts';
import type { FinishedCall, PendingCall, Progress } from '../conversation/progress.ts';
import { isObject } from '../is-object.ts';

const MAX_REPEATS = 3;
const FAILURES_PER_NOTE = 3;
const ROUNDS_PER_CHECK = 4;
const CHANGES = new Set<string | undefined>(['edit', 'move', 'delete', 'background']);

export const SUM_UP =
  'This turn has used all its rounds. Call no more tools. Sum up what is done and what is left.';

function sortKeys(_: string, value: unknown): unknown {
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

const keys = new WeakMap<ToolCall, string>();

/** The same for calls that differ only in spacing or in the order of their arguments. */
export function keyOf(call: ToolCall): string {
  let key = keys.get(call);
  if (key === undefined) {
    try {
      key = call.name + JSON.stringify(JSON.parse(call.arguments, sortKeys));
    } catch {
      key = call.name + call.arguments;
    }
    keys.set(call, key);
  }
  return key;
}

/** A turn's finished calls, indexed as they come, so that a check costs the same in any round. */
class Precedents {
  /** By `keyOf`. Calls that were refused are left out. */
  readonly runs = new Map<string, FinishedCall[]>();
  /** The `seq` of the last edit, or news of a background command. */
  changedAt = 0;
  /** The last round that had a success which no earlier round had had. */
  newsIn = 0;
  /** By `keyOf`, the messages that such a call has given. */
  readonly #messages = new Map<string, Set<string>>();
  #read = 0;

  catchUp(finished: FinishedCall[]): this {
    for (const done of finished.slice(this.#read)) this.#add(done);
    this.#read = finished.length;
    return this;
  }

  #add(done: FinishedCall): void {
    const { call, result, round } = done;
    const key = keyOf(call);
    const messages = this.#messages.get(key) ?? new Set();
    if (result.success && !messages.has(result.message)) this.newsIn = round;
    this.#messages.set(key, messages.add(result.message));
    if (CHANGES.has(result.data?.kind)) this.changedAt = result.seq;
    if (result.cut === 'refused') return;
    this.runs.set(key, [...(this.runs.get(key) ?? []), done].slice(-MAX_REPEATS));
  }
}

const indexes = new WeakMap<FinishedCall[], Precedents>();

function precedentsIn({ finished }: Progress): Precedents {
  const index = indexes.get(finished) ?? new Precedents();
  indexes.set(finished, index);
  return index.catchUp(finished);
}

function isRepeat(call: ToolCall, progress: Progress): boolean {
  const { runs, changedAt } = precedentsIn(progress);
  // After a change, or once its result may have been compacted away, the same call is a new question.
  const since = Math.max(changedAt, progress.compactedAt);
  const results = (runs.get(keyOf(call)) ?? [])
    .filter(({ result }) => result.seq > since)
    .map(({ result }) => result.message);
  return results.length === MAX_REPEATS && new Set(results).size === 1;
}

export function objection(call: PendingCall, progress: Progress): string | undefined {
  if (call.truncated) {
    return 'Not run: your reply was cut off at the output token limit. Send less at once, such as a file in several edits.';
  }
  if (isRepeat(call, progress)) {
    return 'Not run: this same call gave the same result three times. Try another way, or tell the user what blocks you.';
  }
  return undefined;
}

function isStalled(progress: Progress): boolean {
  const { rounds } = progress;
  if (rounds === 0 || rounds % ROUNDS_PER_CHECK !== 0) return false;
  return precedentsIn(progress).newsIn <= rounds - ROUNDS_PER_CHECK;
}

/** The length of the run of failures, if the last round took it past a multiple of three. */
function failuresToMention({ rounds, finished }: Progress): number | undefined {
  const run = finished.slice(finished.findLastIndex(({ result }) => result.success) + 1);
  const before = run.filter(({ round }) => round < rounds).length;
  const notes = (failures: number): number => Math.floor(failures / FAILURES_PER_NOTE);
  return notes(run.length) > notes(before) ? run.length : undefined;
}

/** A note for the model before its next round, if it needs one. */
export function nudge(progress: Progress): string | undefined {
  if (isStalled(progress)) {
    return 'The last four rounds brought nothing new. Change your approach, or tell the user what blocks you.';
  }
  const failures = failuresToMention(progress);
  if (failures) return `${failures} calls in a row have failed. Read the errors before you go on.`;
  return undefined;
}
