// What the index holds of a text, and what a typed word needs of it. A word is found by its start,
// an identifier by the start of any part, and Chinese or symbols by any stretch of them.
import { JOINTS, scan } from '../ranking/terms.ts';
import type { Term } from '../store/word-index.ts';

const MAX_TERM = 24;
/** Shorter starts are terms of their own, since too many words would share them as a prefix. */
const MIN_PREFIX = 3;
/** With pairs alone, too many texts would have all the pieces of a longer Chinese word. */
const MAX_STRETCH = 3;
const SYMBOLS = /[!-/:-@[-`{-~]+/g;
/** `_` and `-` are no such symbols, as they join the parts of one word. */
const LEADING_SYMBOL = /[!-,./:-@[-^{-~]/;
const EVERY_JOINT = new RegExp(JOINTS, 'gu');

/** The words of a text, and its runs of Chinese or of symbols, each once. */
function piecesOf(text: string): { words: Set<string>; runs: Set<string> } {
  const words = new Set<string>();
  const runs = new Set(text.match(SYMBOLS));
  scan(text, (start, end, isRun) => {
    (isRun ? runs : words).add(text.slice(start, end));
    // Far fewer texts have `/file` or `.map` than have the symbol and the word apart.
    if (!isRun && LEADING_SYMBOL.test(text.charAt(start - 1))) {
      words.add(text.slice(start - 1, end));
    }
  });
  return { words, runs };
}

function termOf(word: string): string {
  // A sigma's lower case depends on whether the word ends there.
  return word.slice(0, MAX_TERM).toLowerCase().replaceAll('ς', 'σ');
}

function stretches(run: string, length: number): string[] {
  return Array.from({ length: run.length - length + 1 }, (_, at) => run.slice(at, at + length));
}

export function termsOf(text: string): string[] {
  const { words, runs } = piecesOf(text);
  const terms = new Set<string>();
  for (const word of words) {
    const joints = Array.from(word.matchAll(EVERY_JOINT), (joint) => joint.index + joint[0].length);
    for (const start of [0, ...joints]) {
      const term = termOf(word.slice(start));
      terms.add(term).add(term.slice(0, 1)).add(term.slice(0, 2));
    }
  }
  for (const run of runs) {
    for (let length = 1; length <= MAX_STRETCH; length++) {
      for (const term of stretches(run, length)) terms.add(term);
    }
  }
  return [...terms];
}

/** A text that lacks any of these cannot match. */
export function termsNeededBy(query: string): Term[] {
  const { words, runs } = piecesOf(query);
  const exact = [...runs].flatMap((run) => stretches(run, Math.min(run.length, MAX_STRETCH)));
  return [
    ...[...words].map(termOf).map((text) => ({ text, isPrefix: text.length >= MIN_PREFIX })),
    ...exact.map((text) => ({ text, isPrefix: false })),
  ];
}
