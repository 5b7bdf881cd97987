// Joins the pieces of one word, and splits them as the shell would.
import { ANY, escapePattern, hasMarks, isOpen, type Value } from './values.ts';

export class Fields {
  readonly #done: Value[] = [];
  #pieces: Value[] = [];

  /** Quoted or literal text, which is neither split nor matched against files. */
  add(piece: Value): void {
    this.#pieces.push(piece);
  }

  /** The result of an expansion outside quotes. */
  addUnquoted(value: Value): void {
    if (isOpen(value.text) || value.found || value.pattern !== undefined) {
      this.add({ ...value, many: true, loose: true });
      return;
    }
    for (const [index, text] of value.text.split(/[ \t\n]+/).entries()) {
      if (index > 0) this.#end();
      // A program that fails prints nothing, and then there is no word at all.
      const mayVanish = !value.filled && text.length === 1;
      if (text) this.add(unquoted(text, value.many || mayVanish));
    }
  }

  finish(): Value[] {
    this.#end();
    return this.#done;
  }

  #end(): void {
    if (this.#pieces.length > 0) this.#done.push(join(this.#pieces));
    this.#pieces = [];
  }
}

function unquoted(text: string, many: boolean | undefined): Value {
  // A bracket or a backslash could pair up with something in another piece.
  if (/[[\\]/.test(text)) return { text: ANY, many: true, loose: true };
  if (/[*?]/.test(text)) return { text, pattern: text, many: true };
  return { text, many: many && hasMarks(text) };
}

export function join(all: Value[]): Value {
  const pieces = all.filter((piece) => piece.text !== '');
  const [first = { text: '' }] = pieces;
  if (pieces.length <= 1) {
    const { text, pattern, found, many, loose } = first;
    return { text, pattern, found, many, loose };
  }
  const isPattern = pieces.some((piece) => piece.pattern !== undefined);
  return {
    text: pieces.map((piece) => piece.text).join(''),
    pattern: isPattern
      ? pieces.map((piece) => piece.pattern ?? escapePattern(piece.text)).join('')
      : undefined,
    many: pieces.some((piece) => piece.many),
    loose: pieces.some((piece) => piece.loose),
  };
}
