// The patterns of the user's rules: words, in which `*` stands for any text unless it is quoted.
import type { CommandPart } from './commands/verdict.ts';

export interface Word {
  text: string;
  wild: boolean;
}

type Words = NonNullable<CommandPart['words']>;

export function parsePattern(pattern: string): Word[] {
  const words = pattern.match(/'[^']*'(?!\S)|"[^"]*"(?!\S)|\S+/g) ?? [];
  return words.map((word) =>
    /^(['"]).*\1$/s.test(word)
      ? { text: word.slice(1, -1), wild: false }
      : { text: word, wild: word.includes('*') },
  );
}

export function wordMatches({ text, wild }: Word, word: string): boolean {
  if (!wild) return word === text;
  const [head = '', ...rest] = text.split(/\*+/);
  const tail = rest.pop() ?? '';
  if (!word.startsWith(head)) return false;
  let at = head.length;
  for (const piece of rest) {
    at = word.indexOf(piece, at);
    if (at < 0) return false;
    at += piece.length;
  }
  return word.length - at >= tail.length && word.endsWith(tail);
}

/** For a rule that allows: word for word, and a `*` at the very end admits further words. */
export function matchesClosely(pattern: Word[], words: Words): boolean {
  const last = pattern.at(-1);
  const open = last?.wild === true && last.text.endsWith('*');
  const fixed = open && last.text === '*' ? pattern.slice(0, -1) : pattern;
  if (!open && words.length !== fixed.length) return false;
  return fixed.every((each, index) => {
    const word = words[index];
    // `scripts/*` must not reach out of `scripts`.
    return (
      typeof word === 'string' && wordMatches(each, word) && !(each.wild && word.includes('../'))
    );
  });
}

/**
 * For a rule that asks or denies: the program by any path, then the pattern's words in order with
 * any others between. `maybe` means that it turns on a word that is not known before the run.
 */
export function matchLoosely(pattern: Word[], words: Words): 'yes' | 'maybe' | undefined {
  const [program, ...wanted] = pattern.filter((word, index) => index === 0 || word.text !== '*');
  const [name, ...rest] = words;
  if (!program) return undefined;
  if (typeof name !== 'string') return 'maybe';
  const names = [name, name.slice(name.lastIndexOf('/') + 1)];
  if (!names.some((each) => wordMatches(program, each))) return undefined;
  for (const word of rest) {
    if (wanted[0] && word !== null && wordMatches(wanted[0], word)) wanted.shift();
  }
  if (wanted.length === 0) return 'yes';
  return rest.includes(null) ? 'maybe' : undefined;
}

function quoted(word: string | null): string | undefined {
  if (word === null || /['"].*['"]|[\p{C}]/u.test(word)) return undefined;
  if (/^[^\s'"*]+$/.test(word)) return word;
  return word.includes("'") ? `"${word}"` : `'${word}'`;
}

/** The pattern that "always allow" offers for a part, if one can be written. */
export function patternFor({ words, stem }: CommandPart): string | undefined {
  const literal = words?.slice(0, stem).map(quoted);
  if (!literal || literal.includes(undefined)) return undefined;
  return [...literal, ...(stem === undefined ? [] : ['*'])].join(' ');
}
