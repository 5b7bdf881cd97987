import type { History } from '../history/history.ts';
import type { HistoryParts } from '../history/parts.ts';
import { msSinceTidied } from '../store/tidied.ts';

/** Late enough that neither a window's start nor a short run pays for it. */
const FIRST_TIDY_MS = 30_000;
const TIDY_MS = 3_600_000;

/** Loads the history when it is first asked for, or when it is time to tidy it. */
export class HistoryOnUse {
  readonly #parts: HistoryParts;
  #history?: Promise<History>;
  #tidying?: Promise<void>;
  #timer?: NodeJS.Timeout;

  constructor(parts: HistoryParts) {
    this.#parts = parts;
  }

  keepTidy(): void {
    this.#timer = this.#tidyIn(FIRST_TIDY_MS);
  }

  get(): Promise<History> {
    return (this.#history ??= import('../history/history.ts').then(
      ({ History }) => new History(this.#parts),
    ));
  }

  async applyLimitsIfDue(): Promise<void> {
    try {
      if (msSinceTidied(this.#parts.home) >= TIDY_MS) await (await this.get()).applyLimits();
    } catch (error) {
      this.#parts.log.error(error as Error);
    }
  }

  async close(): Promise<void> {
    clearTimeout(this.#timer);
    await this.#tidying;
  }

  #tidyIn(ms: number): NodeJS.Timeout {
    return setTimeout(() => (this.#tidying = this.#tidy()), ms).unref();
  }

  async #tidy(): Promise<void> {
    this.#timer = this.#tidyIn(TIDY_MS);
    try {
      await (await this.get()).tidy();
    } catch (error) {
      if (!this.#parts.closing.aborted) this.#parts.log.error(error as Error);
    }
  }
}
