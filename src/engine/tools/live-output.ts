const SAMPLE_CHARACTERS = 4_000;
const LEAST_SAMPLE_CHARACTERS = 300;
const QUICK_MS = 100;
/** A flood slows to this pace after its first samples, so that it does not fill the log. */
const SLOW_MS = 2_000;
const QUICK_CHARACTERS = 64_000;

/** Passes on samples of a running call's output: all of a trickle, the newest part of a flood. */
export class LiveOutput {
  readonly #emit: (text: string) => void;
  readonly #sample: number;
  readonly #quick: number;
  #unsent = '';
  #sent = 0;
  #timer?: NodeJS.Timeout;

  /** `shares` is how many of these one call has, which together may send as much as one. */
  constructor(emit: (text: string) => void, shares = 1) {
    this.#emit = emit;
    this.#sample = Math.max(Math.floor(SAMPLE_CHARACTERS / shares), LEAST_SAMPLE_CHARACTERS);
    this.#quick = QUICK_CHARACTERS / shares;
  }

  write(text: string): void {
    this.#unsent += text;
    if (this.#unsent.length > this.#sample) {
      this.#unsent = `\n…\n${this.#unsent.slice(-this.#sample)}`;
    }
    const delay = this.#sent < this.#quick ? QUICK_MS : SLOW_MS;
    this.#timer ??= setTimeout(() => this.#send(), delay);
  }

  /** Drops what is unsent, since the result follows. */
  end(): void {
    clearTimeout(this.#timer);
  }

  #send(): void {
    this.#emit(this.#unsent);
    this.#sent += this.#unsent.length;
    this.#unsent = '';
    this.#timer = undefined;
  }
}
