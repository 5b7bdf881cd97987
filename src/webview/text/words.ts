// The word before the caret that can be completed.

/** An `@` that is not inside a word or an address, or a `/` that starts the message. */
const WORD = /(?:(?<![\w./@+-])@|(?<=^\s*)\/)\S{0,200}$/;

export interface Word {
  start: number;
  text: string;
}

export function wordAt(draft: string, caret: number): Word | undefined {
  const found = WORD.exec(draft.slice(0, caret));
  return found ? { start: found.index, text: found[0] } : undefined;
}

export function withCompletion(
  draft: string,
  word: Word,
  completion: string,
): { draft: string; caret: number } {
  const before = `${draft.slice(0, word.start)}${completion} `;
  const after = draft.slice(word.start + word.text.length).replace(/^ /, '');
  return { draft: before + after, caret: before.length };
}
