// VS Code has no event for much of what it and its extensions finish in their own time.
import { setTimeout as sleep } from 'node:timers/promises';
import { anySignal } from '../../engine/signals.ts';

const POLL_MS = 50;

/** Undefined if `work` takes longer than `ms`. */
export async function within<Result>(
  ms: number,
  work: PromiseLike<Result>,
  signal?: AbortSignal,
): Promise<Result | undefined> {
  const done = new AbortController();
  const ends = anySignal([signal, done.signal]);
  try {
    return await Promise.race([work, sleep(Math.max(ms, 0), undefined, { signal: ends })]);
  } finally {
    done.abort();
  }
}

/** Whether `condition` comes true within `ms`. */
export async function comesTrue(
  ms: number,
  condition: () => boolean | Promise<boolean>,
  signal?: AbortSignal,
): Promise<boolean> {
  const deadline = Date.now() + ms;
  while (!(await within(deadline - Date.now(), Promise.resolve(condition()), signal))) {
    if (Date.now() + POLL_MS >= deadline) return false;
    await sleep(POLL_MS, undefined, { signal });
  }
  return true;
}
