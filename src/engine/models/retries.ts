import { setTimeout as sleep } from 'node:timers/promises';
import type { Journal } from '../store/journal.ts';
import { ModelError } from './model.ts';

const ATTEMPTS = 4;
const FIRST_WAIT_MS = 1_000;
/** If a service asks for a longer wait than this, the user decides when to try again. */
const MAX_WAIT_MS = 120_000;

/** Tries again after a passing fault, and tells the log of each wait and of what a fault has cost. */
export async function withRetries<Result>(
  { journal, signal }: { journal: Journal; signal: AbortSignal },
  ask: () => Promise<Result>,
): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await ask();
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      journal.spend(error.usage);
      if (!error.retry || attempt === ATTEMPTS) throw error;
      const { problem, retry } = error;
      const waitMs = Math.ceil(retry.afterMs ?? FIRST_WAIT_MS * 2 ** (attempt - 1));
      if (waitMs > MAX_WAIT_MS) throw error;
      journal.append({ type: 'retry', problem, attempt, attempts: ATTEMPTS, waitMs });
      await sleep(waitMs, undefined, { signal });
    }
  }
}
