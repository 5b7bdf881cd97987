// Secrets that are known by the words in front of them, in config, code, headers and command lines.
import { readValue, type Value } from './labelled-value.ts';
import { NAME_CLUES, nameAround } from './names.ts';
import { inPhrase, PHRASE_CLUES } from './phrases.ts';
import { endOf, matchAt, matches, type Span } from './spans.ts';

/** All text goes through this. The other patterns run only where it matches. */
export const CLUE = new RegExp(`${PHRASE_CLUES}|${NAME_CLUES}`, 'gi');

/** So much of the end of a value that is no secret is searched for further clues. */
const SEARCHED_AGAIN = 200;
/** No other secret fits into so few characters between a clue and its value. */
const NEAR = 8;
/** Most clues are words in code or prose, and end here. */
const MAY_HAVE_VALUE =
  /(?<=[^\t-~])|[\w-]{0,40}(?![\w-])(?:[ \t:=<>"'`\\\]*|\r\n\u3000-\uffff]|\(["'])/y;

export function findLabelled(text: string, found: Span[]): void {
  let searched = 0;
  for (const clue of matches(CLUE, text)) {
    if (clue.index < searched) continue;
    const phrase = inPhrase(text, clue);
    const value = phrase ?? afterName(text, clue);
    if (!value) continue;
    if (value.isSecret) found.push({ start: value.start, end: value.end });
    // Other secrets may lie between a program and its flag.
    if (phrase && phrase.start > endOf(clue) + NEAR) continue;
    // What is no secret may hold one, but to read a long value again for each would not be linear.
    searched = value.isSecret ? value.end : value.end - SEARCHED_AGAIN;
  }
}

function afterName(text: string, clue: RegExpExecArray): Value | undefined {
  if (!matchAt(MAY_HAVE_VALUE, text, endOf(clue))) return undefined;
  const name = nameAround(text, clue);
  return name && readValue(text, name);
}
