// Secrets that are known by the words in front of them, in config, code, headers and command lines.
import { readList, readValue } from './labelled-value.ts';
import { type Name, NAME_CLUES, nameAround } from './names.ts';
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
  /(?<=[^\t-~])|[\w-]{0,40}(?![\w-])(?:[ \t:=<>"'`\\\]*|\r\n\u3000-\uffff]|\(["']|%3[Dd])/y;

export function findLabelled(text: string, found: Span[]): void {
  let searched = 0;
  let listed = 0;
  for (const clue of matches(CLUE, text)) {
    if (clue.index < searched) continue;
    const phrase = inPhrase(text, clue);
    const name = phrase ? undefined : nameAt(text, clue);
    // A name among the items starts no list of its own, which keeps this linear.
    const items = name && name.end > listed ? readList(text, name) : [];
    for (const { start, end, isSecret } of items) {
      if (isSecret) found.push({ start, end });
      listed = end;
    }
    const value = phrase ?? (name && readValue(text, name));
    if (!value) continue;
    if (value.isSecret) found.push({ start: value.start, end: value.end });
    // Other secrets may lie between a program and its flag.
    if (phrase && phrase.start > endOf(clue) + NEAR) continue;
    // What is no secret may hold one, but to read a long value again for each would not be linear.
    searched = value.isSecret ? value.end : value.end - SEARCHED_AGAIN;
  }
}

function nameAt(text: string, clue: RegExpExecArray): Name | undefined {
  return matchAt(MAY_HAVE_VALUE, text, endOf(clue)) ? nameAround(text, clue) : undefined;
}
