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

/** For a pattern with no quotes, such as one for the names of tools. */
export function patternMatches(pattern: string, word: string): boolean {
  return wordMatches({ text: pattern, wild: pattern.includes('*') }, word);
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
      typeof word === 'string' && wordMatches(each, word) && !(each.wild && /\.\.(\/|$)/.test(word))
    );
  });
}

/**
 * For a rule that asks or denies: the program by any path, then the pattern's words in order with
 * any others between, and its flags anywhere. `maybe` means that it turns on a word that is not
 * known before the run.
 */
export function matchLoosely(pattern: Word[], words: Words): 'yes' | 'maybe' | undefined {
  const [program, ...wanted] = pattern.filter((word, index) => index === 0 || word.text !== '*');
  const [name, ...rest] = words;
  if (!program) return undefined;
  if (typeof name !== 'string') return 'maybe';
  const base = name.slice(name.lastIndexOf('/') + 1);
  const names = [name, base, base.toLowerCase().replace(/\.exe$/, '')];
  if (!names.some((each) => wordMatches(program, each))) return undefined;

  const given = rest.flatMap((word) => (word === null ? [] : spellings(word)));
  const hasFlags = wanted.filter(isFlag).every((flag) => hasFlag(given, flag));
  const missing = wanted.filter((word) => !isFlag(word));
  for (const word of given) if (missing[0] && wordMatches(missing[0], word)) missing.shift();
  if (hasFlags && missing.length === 0) return 'yes';
  return rest.includes(null) ? 'maybe' : undefined;
}

function isFlag({ text }: Word): boolean {
  return text.startsWith('-');
}

function hasFlag(given: string[], flag: Word): boolean {
  const has = (text: string): boolean => given.some((word) => wordMatches({ ...flag, text }, word));
  // A long one such as `-delete` is a word, and no bundle of letters.
  const pieces = /^-[a-z]{4}/i.test(flag.text) ? undefined : piecesOf(flag.text);
  return has(flag.text) || (pieces?.every(has) ?? false);
}

function spellings(word: string): string[] {
  return [word, ...(piecesOf(word) ?? [])];
}

/** `-rf` is also `-r -f`, and `--name=x` is also `--name x`. */
function piecesOf(word: string): string[] | undefined {
  if (/^-[a-z]{2,}$/i.test(word)) return Array.from(word.slice(1), (letter) => `-${letter}`);
  return /^(--[\w-]+)=(.*)$/s.exec(word)?.slice(1);
}

function quoted(word: string | null): string | undefined {
  if (word === null || /['"].*['"]|[\p{C}]/u.test(word)) return undefined;
  // A pattern also allows the command that has its very text, so it must mean the same to bash.
  if (/^[\p{L}\w@%+=:,./-]+$/u.test(word)) return word;
  if (!word.includes("'")) return `'${word}'`;
  return /[$`\\"]/.test(word) ? undefined : `"${word}"`;
}

/** The pattern that "always allow" offers for a part, if one can be written. */
export function patternFor({ words, stem, reason }: CommandPart): string | undefined {
  const literal = words?.slice(0, stem).map(quoted);
  if (!literal || literal.includes(undefined)) return undefined;
  // Without quotes, a program named `run_command` would stand for the tool.
  const mayBeTool = reason.code === 'unknown-program' && /^[\w.-]*[_@]/.test(literal[0] ?? '');
  if (mayBeTool) literal[0] = `'${literal[0]}'`;
  return [...literal, ...(stem === undefined ? [] : ['*'])].join(' ');
}
