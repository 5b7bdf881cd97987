import type { ModelRequest } from '../model.ts';

const OPEN = '<think>';
const CLOSE = '</think>';

/** Parts a leading `<think>` block from the answer, for servers that do not do so themselves. */
export class ThinkTags {
  readonly #emit: ModelRequest['onDelta'];
  #state: 'start' | 'thinking' | 'after' | 'answer' = 'start';
  /** Text that may yet turn out to be a tag. */
  #held = '';

  constructor(emit: ModelRequest['onDelta']) {
    this.#emit = emit;
  }

  write(piece: string): void {
    const text = this.#held + piece;
    this.#held = '';
    if (this.#state === 'answer') this.#emit('text', text);
    else if (this.#state === 'thinking') this.#think(text);
    else this.#begin(text);
  }

  end(): void {
    if (this.#held.trim()) {
      this.#emit(this.#state === 'thinking' ? 'reasoning' : 'text', this.#held);
    }
  }

  #begin(text: string): void {
    const start = text.trimStart();
    if (start.startsWith(OPEN)) {
      this.#state = 'thinking';
      this.#think(start.slice(OPEN.length));
    } else if (OPEN.startsWith(start)) {
      this.#held = text;
    } else {
      this.#emit('text', this.#state === 'after' ? start : text);
      this.#state = 'answer';
    }
  }

  #think(text: string): void {
    const close = text.indexOf(CLOSE);
    const partial = text.lastIndexOf('<');
    let end = text.length;
    if (close >= 0) end = close;
    else if (partial >= 0 && CLOSE.startsWith(text.slice(partial))) end = partial;

    if (end > 0) this.#emit('reasoning', text.slice(0, end));
    if (close < 0) {
      this.#held = text.slice(end);
      return;
    }
    this.#state = 'after';
    this.#begin(text.slice(close + CLOSE.length));
  }
}
