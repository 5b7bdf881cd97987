import { CODE_LENGTH, type Script } from './script.ts';

const NOISE_KEPT = 1000;

interface Listener {
  ready(): void;
  output(bytes: Buffer): void;
  exit(code: number): void;
}

/** Cuts a command's own bytes out of all that its session prints. */
export class Frame {
  readonly #readyMark: string;
  readonly #endMark: Buffer;
  readonly #listener: Listener;
  #state: 'before' | 'inside' | 'after' = 'before';
  #held: Buffer = Buffer.alloc(0);

  constructor({ readyMark, endMark }: Script, listener: Listener) {
    this.#readyMark = readyMark;
    this.#endMark = Buffer.from(endMark);
    this.#listener = listener;
  }

  /** The last of what the login shell said, while the command has not begun. */
  get noise(): string | undefined {
    return this.#state === 'before' ? this.#held.toString() : undefined;
  }

  write(chunk: Buffer): void {
    if (this.#state === 'after') return;
    const bytes = this.#held.length > 0 ? Buffer.concat([this.#held, chunk]) : chunk;
    if (this.#state === 'before') this.#seekStart(bytes);
    else this.#seekEnd(bytes);
  }

  /** Passes on what was held back, and nothing after that. */
  end(): void {
    if (this.#state === 'inside' && this.#held.length > 0) this.#listener.output(this.#held);
    this.#state = 'after';
  }

  #seekStart(bytes: Buffer): void {
    const at = bytes.indexOf(this.#readyMark);
    this.#held = bytes.subarray(-NOISE_KEPT);
    if (at < 0) return;
    this.#state = 'inside';
    this.#listener.ready();
    this.#seekEnd(bytes.subarray(at + this.#readyMark.length));
  }

  #seekEnd(bytes: Buffer): void {
    const found = bytes.indexOf(this.#endMark);
    const at = found < 0 ? this.#possibleStart(bytes) : found;
    this.#held = bytes.subarray(at);
    if (at > 0) this.#listener.output(bytes.subarray(0, at));
    const code = this.#held.subarray(this.#endMark.length);
    if (code.length < CODE_LENGTH) return;
    this.#state = 'after';
    this.#listener.exit(Number(code.toString('latin1', 0, CODE_LENGTH)));
  }

  /** Where an end mark may have begun that the next chunk finishes. */
  #possibleStart(bytes: Buffer): number {
    for (let at = Math.max(0, bytes.length - this.#endMark.length); at < bytes.length; at++) {
      if (bytes.subarray(at).equals(this.#endMark.subarray(0, bytes.length - at))) return at;
    }
    return bytes.length;
  }
}
