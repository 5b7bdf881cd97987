import type { Log } from '../ports.ts';

/** Does one piece of work again and again, never twice at once, for as long as it is needed. */
export class Poll {
  readonly #ms: number;
  readonly #isNeeded: () => boolean;
  readonly #work: () => Promise<void>;
  readonly #log: Log;
  #timer?: NodeJS.Timeout;
  #working?: Promise<void>;

  constructor(ms: number, isNeeded: () => boolean, work: () => Promise<void>, log: Log) {
    this.#ms = ms;
    this.#isNeeded = isNeeded;
    this.#work = work;
    this.#log = log;
  }

  /** Call it whenever the need may have begun or ended. */
  update(): void {
    if (this.#working) return;
    if (this.#isNeeded()) {
      this.#timer ??= setTimeout(() => (this.#working = this.#run()), this.#ms);
    } else {
      clearTimeout(this.#timer);
      this.#timer = undefined;
    }
  }

  /** For when the need has ended for good. */
  async end(): Promise<void> {
    this.update();
    await this.#working;
  }

  async #run(): Promise<void> {
    await this.#work().catch((error: Error) => this.#log.error(error));
    this.#timer = this.#working = undefined;
    this.update();
  }
}
