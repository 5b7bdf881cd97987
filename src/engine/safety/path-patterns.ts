// Shell patterns, as bash reads them by default. Glob libraries give meaning to more characters,
// and a file that the shell matches and Belay does not would be read unrated.
import { posix } from 'node:path';
import { onUse } from '../regexps.ts';
import { list } from './list.ts';

const TOKEN = /\\.|\*+|\[[!^]?[\w.-]+\]|./gsu;
/** Each star multiplies the time that a match can take. */
const MAX_STARS = 4;

export function hasWildcard(pattern: string): boolean {
  return /[*?[]/.test(pattern.replace(/\\./gs, ''));
}

/** The pattern as the shell passes it on when nothing matches. */
export function literal(pattern: string): string {
  return pattern.replace(/\\(.)/gs, '$1');
}

function tokenSource(token: string): string {
  if (token.startsWith('*')) return '[^/]*';
  if (token === '?') return '[^/]';
  if (token.startsWith('[') && token.length > 1) return token.replace('[!', '[^');
  return literal(token).replace(/[$()*+.?[\\\]^{|}]/, '\\$&');
}

/** Tests one name of a path. Undefined for a pattern too intricate to be sure of. */
export function nameMatcher(pattern: string): ((name: string) => boolean) | undefined {
  const tokens: string[] = pattern.match(TOKEN) ?? [];
  const stars = tokens.filter((token) => token.startsWith('*')).length;
  if (stars > MAX_STARS || tokens.includes('[')) return undefined;
  const dot = literal(pattern).startsWith('.') ? '' : '(?!\\.)';
  try {
    const regex = new RegExp(`^${dot}${tokens.map(tokenSource).join('')}$`, 'u');
    // In the C locale, `?` stands for a byte.
    return (name) => regex.test(name) || regex.test(Buffer.from(name).toString('latin1'));
  } catch {
    return undefined; // A range that runs backwards.
  }
}

/** Whether the pattern can match `path` or, if `deep`, a folder above it. */
export function reaches(pattern: string, path: string, deep = false): boolean {
  const wanted = posix.normalize(pattern).split('/').filter(Boolean);
  const names = path.split('/').filter(Boolean);
  if (deep ? wanted.length > names.length : wanted.length !== names.length) return false;
  return wanted.every((part, at) => nameMatcher(part)?.(names[at] ?? '') ?? true);
}

/**
 * Finds any of the listed patterns at the end of a folded path. One that ends in a slash is a
 * folder, and is found anywhere in the path. The first group is what was found.
 */
export function pathsLike(...lists: string[]): Pick<RegExp, 'test' | 'exec'> {
  const regex = onUse(() => regexOf(lists.flatMap(list)));
  return { test: (path) => regex().test(path), exec: (path) => regex().exec(path) };
}

function regexOf(patterns: string[]): RegExp {
  const names = patterns.filter((pattern) => !pattern.includes('/'));
  const paths = patterns.filter((pattern) => pattern.includes('/'));
  // Most patterns are bare names, which need trying at the last slash only.
  const atEnd = names.length > 0 ? [`(?=[^/]*$)(?:${names.map(patternSource).join('|')})`] : [];
  return new RegExp(`/(${[...atEnd, ...paths.map(patternSource)].join('|')})`);
}

function patternSource(pattern: string): string {
  const source = pattern.toLowerCase().replace(TOKEN, tokenSource);
  return pattern.endsWith('/') ? `${source.slice(0, -1)}(?=/|$)` : `${source}$`;
}

/** Drops what Windows ignores: letter case, dots and spaces that end a name, and a `:stream`. */
export function fold(path: string): string {
  return path.toLowerCase().replace(/(?<![. ])[. ]*(?::[^/]*)?(?=\/|$)/g, '');
}
