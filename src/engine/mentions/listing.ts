// The index is a list of folders, so each folder's path is kept and searched only once.
import { basename, dirname, join, sep } from 'node:path';

export interface Listing {
  /** With forward slashes, one of them at the end. Empty for the only workspace folder. */
  label: string;
  /** The label, folded. */
  key: string;
  /** Absolute, with a separator at the end. */
  path: string;
  depth: number;
  children: Child[];
  /** Their keys and initials in one text, by which a search can pass over the whole folder. */
  names: string;
  /** The `lettersOf` its key and all its children's, to the same end. */
  letters: number;
  /** Those that its children start with. */
  firstLetters: number;
}

export interface Child {
  name: string;
  /** The name, folded. */
  key: string;
  /** The first letter of each word of the name. */
  initials: string;
  /** `lettersOf(key)` */
  letters: number;
  isFolder: boolean;
}

const INITIAL = /(?<![a-zA-Z])[a-zA-Z]|(?<=[a-z])[A-Z]/g;

/** macOS stores é as two characters. */
export function fold(text: string): string {
  return text.normalize().toLowerCase();
}

export function listingOf(label: string, path: string, children: Child[]): Listing {
  const depth = label.split('/').length;
  const names = children.map(({ key, initials }) => `${key}/${initials}`).join('/');
  const key = fold(label);
  const letters = children.reduce((bits, child) => bits | child.letters, lettersOf(key));
  const firstLetters = lettersOf(children.map((child) => child.key.charAt(0)).join(''));
  return { label, key, path: join(path, sep), depth, children, names, letters, firstLetters };
}

export function childOf(name: string, isFolder: boolean): Child {
  const initials = name.match(INITIAL)?.join('').toLowerCase() ?? '';
  const key = fold(name);
  return { name, key, initials, letters: lettersOf(key), isFolder };
}

/** A bit for each of a to z, and four that all else shares. They rule most names out unread. */
export function lettersOf(key: string): number {
  let bits = 0;
  for (let at = 0; at < key.length; at++) {
    const code = key.charCodeAt(at);
    bits |= 1 << (code >= 97 && code <= 122 ? code - 97 : 26 + (code % 4));
  }
  return bits;
}

/** A listing of this file or folder alone. */
export function loneListing(label: string, path: string, isFolder: boolean): Listing {
  const above = label.slice(0, label.lastIndexOf('/') + 1);
  return listingOf(above, dirname(path), [childOf(basename(path), isFolder)]);
}

export function shallowestFirst(listings: Listing[]): Listing[] {
  return listings.sort((a, b) => a.depth - b.depth || a.key.length - b.key.length);
}
