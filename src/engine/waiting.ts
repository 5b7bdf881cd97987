// Time limits, and waits that can be given up.
import { setTimeout as sleep } from 'node:timers/promises';

/** Node fires a longer timer at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Rejects as soon as the signal aborts, while the work itself goes on. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    // Once, since work that is given up may never end, and its listener would keep the signal.
    signal.addEventListener('abort', abort, { once: true });
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/** Resolves after `ms`, or as soon as the signal aborts. */
export function pause(ms: number, signal: AbortSignal): Promise<void> {
  return sleep(ms, undefined, { signal }).catch(() => {});
}

/** Resolves when the work has settled, or after `ms` at the latest. The work holds each wait. */
export function atMost(ms: number, work: Promise<unknown>): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms);
    void Promise.allSettled([work]).then(() => {
      clearTimeout(timer);
      resolve();
    });
  });
}

/** A time limit that stands still while the user is being asked. */
export class Countdown {
  #timer: NodeJS.Timeout | undefined;
  #left = 0;
  #since = 0;
  #pauses = 0;
  #onEnd: (() => void) | undefined;

  start(seconds: number, onEnd: () => void): void {
    this.stop();
    this.#left = Math.min(seconds * 1000, LONGEST_TIMER_MS);
    this.#onEnd = onEnd;
    this.#tick();
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#onEnd = undefined;
  }

  async pausedFor<T>(work: Promise<T>): Promise<T> {
    if (this.#pauses++ === 0) this.#left -= performance.now() - this.#since;
    clearTimeout(this.#timer);
    try {
      return await work;
    } finally {
      this.#pauses--;
      this.#tick();
    }
  }

  #tick(): void {
    if (!this.#onEnd || this.#pauses > 0) return;
    this.#since = performance.now();
    this.#timer = setTimeout(this.#onEnd, Math.max(0, this.#left));
  }
}
