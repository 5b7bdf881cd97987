const SAMPLE_CHARACTERS = 4_000;
const QUICK_MS = 100;
/** A flood slows to this pace after its first samples, so that it does not fill the log. */
const SLOW_MS = 2_000;
const QUICK_CHARACTERS = 64_000;

/** Passes on samples of a running call's output: all of a trickle, the newest part of a flood. */
export class LiveOutput {
  readonly #emit: (text: string) => void;
  #unsent = '';
  #sent = 0;
  #timer?: NodeJS.Timeout;

  constructor(emit: (text: string) => void) {
    this.#emit = emit;
  }

  write(text: string): void {
    this.#unsent += text;
    if (this.#unsent.length > SAMPLE_CHARACTERS) {
      this.#unsent = `\n…\n${this.#unsent.slice(-SAMPLE_CHARACTERS)}`;
    }
    const delay = this.#sent < QUICK_CHARACTERS ? QUICK_MS : SLOW_MS;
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
