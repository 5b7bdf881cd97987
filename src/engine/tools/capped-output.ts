import { errorText } from '../conversation/messages.ts';
import { headOf, tailOf } from '../store/excerpts.ts';
import type { OutputFile, Outputs } from '../store/outputs.ts';
import { MAX_RESULT_BYTES } from './tool.ts';

const HEAD_BYTES = 6_000;
const TAIL_BYTES = 10_000;
const FAULT_BYTES = 100;

export interface Excerpt {
  text: string;
  /** Names the stored output, if `text` is not the whole. */
  handle?: string;
}

/** Collects masked output in flat memory. What is too long for the model is stored. */
export class CappedOutput {
  readonly #outputs: Outputs;
  #bytes = 0;
  /** Everything while it fits a result, and from then on more than the tail needs. */
  #text = '';
  #head?: Buffer;
  #stored?: { handle: string; file: OutputFile };
  #fault?: string;
  #ended = false;

  constructor(outputs: Outputs) {
    this.#outputs = outputs;
  }

  get bytes(): number {
    return this.#bytes;
  }

  write(text: string): void {
    if (this.#ended) return;
    this.#bytes += Buffer.byteLength(text);
    this.#text += text;
    if (this.#bytes <= MAX_RESULT_BYTES) return;

    this.#store(this.#head ? text : this.#text);
    this.#head ??= Buffer.from(this.#text.slice(0, 2 * HEAD_BYTES));
    this.#text = this.#text.slice(-2 * TAIL_BYTES);
  }

  /** Writes a text that starts on a line of its own. */
  writeParagraph(text: string): void {
    if (text) this.write(this.#text === '' || this.#text.endsWith('\n') ? text : `\n${text}`);
  }

  end(): void {
    if (!this.#ended) this.#close();
    this.#ended = true;
  }

  /** For an output that nobody will ask for. */
  discard(): void {
    this.end();
    if (this.#stored) this.#outputs.remove(this.#stored.handle);
  }

  /** Ends it, and gives the whole if that fits, else head and tail. Allow 300 bytes or more. */
  within(maxBytes: number): Excerpt {
    this.end();
    if (this.#bytes <= Math.min(maxBytes, MAX_RESULT_BYTES)) return { text: this.#text };
    if (!this.#stored) {
      this.#store(this.#text);
      this.#close();
    }

    const longestNotice = Buffer.byteLength(`\n${this.#notice(this.#bytes, HEAD_BYTES)}\n`);
    const share = Math.min(1, Math.max(0, maxBytes - longestNotice) / (HEAD_BYTES + TAIL_BYTES));
    const last = Buffer.from(this.#text);
    const head = headOf(this.#head ?? last, Math.floor(share * HEAD_BYTES));
    const tail = tailOf(last, Math.floor(share * TAIL_BYTES));
    const lines = head.toString().split('\n');
    const notice = this.#notice(this.#bytes - head.length - tail.length, lines.length);
    const text = `${head}${lines.at(-1) ? '\n' : ''}${notice}\n${tail}`;
    return this.#fault ? { text } : { text, handle: this.#stored?.handle };
  }

  #notice(leftOut: number, line: number): string {
    const gap = `${leftOut} of ${this.#bytes} bytes left out, from line ${line}`;
    if (this.#fault) return `[${gap}. They could not be stored: ${this.#fault}]`;
    const stored = this.#stored?.file.hasGap ? 'a longer start and end' : 'the whole';
    return `[${gap}. analyze_output with handle ${this.#stored?.handle} sums up, searches or pages ${stored}.]`;
  }

  #store(text: string): void {
    if (this.#fault) return;
    this.#attempt(() => {
      this.#stored ??= this.#outputs.create();
      this.#stored.file.write(text);
    });
  }

  #close(): void {
    if (!this.#stored) return;
    this.#attempt(() => this.#stored?.file.close());
    void this.#outputs.sweep();
  }

  /** A full disk must not fail the call whose output this is. */
  #attempt(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.#fault ??= headOf(Buffer.from(errorText(error)), FAULT_BYTES).toString();
    }
  }
}
