import { patternMatches } from './patterns.ts';

/** `*` stands for any text. As in DNS, letter case does not count. */
export function hostMatches(pattern: string, host: string): boolean {
  return patternMatches(pattern.toLowerCase(), host.toLowerCase());
}

/** For what tightens: `db-*` also means `root@db-1:2222`. */
export function hostMayMatch(pattern: string, host: string): boolean {
  const bare = (name: string): string => name.replace(/^.*@|:\d+$/g, '');
  return hostMatches(bare(pattern), bare(host));
}
