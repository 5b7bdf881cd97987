import { stem } from 'porter2';

const UNSPACED = String.raw`\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff`;
const LETTERS = String.raw`[[\p{L}\p{N}\p{M}]--[${UNSPACED}]]{1,80}`;

/** A run of Chinese, Japanese or Korean, or else a word or identifier. */
const WORDS = new RegExp(`[${UNSPACED}]+|${LETTERS}(?:[_\\-]${LETTERS}){0,8}`, 'gv');
const UNSPACED_START = new RegExp(`^[${UNSPACED}]`);
const JOINTS = /[_-]|(?<=\p{Ll})(?=\p{Lu})|(?<=[\p{Lu}\d])(?=\p{Lu}\p{Ll}{2})/u;

export function words(text: string): string[] {
  return text.match(WORDS) ?? [];
}

export function isUnspaced(word: string): boolean {
  return UNSPACED_START.test(word);
}

/** Stems, pairs of Chinese characters, and an identifier both whole and in parts. */
export function termsOf(word: string): string[] {
  if (isUnspaced(word)) {
    return word.length === 1 ? [word] : Array.from(word.slice(1), (next, at) => word[at] + next);
  }
  const parts = word.normalize('NFKD').replace(/\p{M}/gu, '').split(JOINTS);
  if (parts.length > 1) parts.push(parts.join(''));
  return parts.map((part) => stem(part.toLowerCase()));
}
