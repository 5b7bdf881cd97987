import { wordMatches } from './patterns.ts';

/** `*` stands for any text. As in DNS, letter case does not count. */
export function hostMatches(pattern: string, host: string): boolean {
  const text = pattern.toLowerCase();
  return wordMatches({ text, wild: text.includes('*') }, host.toLowerCase());
}

/** For what tightens: `db-*` also means `root@db-1:2222`. */
export function hostMayMatch(pattern: string, host: string): boolean {
  const bare = (name: string): string => name.replace(/^.*@|:\d+$/g, '');
  return hostMatches(bare(pattern), bare(host));
}
