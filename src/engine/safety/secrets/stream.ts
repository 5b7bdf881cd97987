import { CLUE } from './labels.ts';
import { LONGEST, replaceSpans, type Span } from './spans.ts';

/** So much of what has gone out is searched again, for a name or a key's first line. */
const CONTEXT = 4096;
const FIRST_OF_A_SECRET = /[A-Za-z\d+/$]/;

export interface Masker {
  find(text: string): Span[];
  maskOf(value: string): string;
  /** How many of the text's last characters may be the start of a secret that Belay holds. */
  heldStart(text: string): number;
}

/** Masks text that comes in pieces, in flat memory. */
export class MaskedStream {
  readonly #masker: Masker;
  readonly #emit: (masked: string) => void;
  #sent = '';
  #waiting = '';

  constructor(masker: Masker, emit: (masked: string) => void) {
    this.#masker = masker;
    this.#emit = emit;
  }

  write(text: string): void {
    this.#waiting += text;
    this.#send(this.#settled());
  }

  end(): void {
    this.#send(this.#waiting.length);
  }

  /** How much of the waiting text is what it is, whatever comes next. */
  #settled(): number {
    const waiting = this.#waiting;
    const from = Math.max(0, waiting.length - LONGEST);
    const tail = waiting.slice(from);
    const lineStart = lastLineStart(tail);
    const line = tail.slice(lineStart);
    const unsure = Math.min(
      unsureFrom(line, this.#sentOfLine(from + lineStart)),
      line.length - this.#masker.heldStart(line),
    );
    // A long line goes out in large steps, since each step searches all that waits.
    if (from > 0 && from < LONGEST && lineStart + unsure === 0) return 0;
    return from + lineStart + unsure;
  }

  /** The end of what has gone out, if the line that waits began there. */
  #sentOfLine(lineStart: number): string {
    const recent = lineStart === 0 ? this.#sent.slice(-256) : '';
    return recent.slice(lastLineStart(recent));
  }

  #send(length: number): void {
    if (length === 0) return;
    const text = this.#sent + this.#waiting;
    const from = this.#sent.length;
    let to = from + length;
    // A surrogate pair stays whole.
    if ((text.codePointAt(to - 1) ?? 0) > 0xffff) to++;
    const spans = this.#masker.find(text).filter(({ start, end }) => end > from && start < to);
    to = Math.max(to, spans.at(-1)?.end ?? 0);
    const inside = spans.map(({ start, end }) => ({
      start: Math.max(0, start - from),
      end: end - from,
    }));
    this.#sent = text.slice(Math.max(0, to - CONTEXT), to);
    this.#waiting = text.slice(to);
    this.#emit(replaceSpans(text.slice(from, to), inside, (value) => this.#masker.maskOf(value)));
  }
}

function lastLineStart(text: string): number {
  return Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1;
}

/** In an unfinished line, its last word may become a token, and all after a clue may be a value. */
function unsureFrom(line: string, sent: string): number {
  const clue = (sent + line).search(CLUE);
  const known = clue < 0 ? line : line.slice(0, Math.max(0, clue - sent.length));
  const wordStart = Math.max(known.lastIndexOf(' '), known.lastIndexOf('\t')) + 1;
  const first = known.slice(wordStart).search(FIRST_OF_A_SECRET);
  return first < 0 ? known.length : wordStart + first;
}
