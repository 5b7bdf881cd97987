import { stem } from 'porter2';

const UNSPACED = String.raw`\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff`;
const LETTERS = String.raw`[[\p{L}\p{N}\p{M}]--[${UNSPACED}]]{1,80}`;

/** A run of Chinese, Japanese or Korean, or else a word or identifier. */
const WORDS = new RegExp(`[${UNSPACED}]+|${LETTERS}(?:[_\\-]${LETTERS}){0,8}`, 'gv');
const ANY_UNSPACED = new RegExp(`[${UNSPACED}]`);
const JOINTS = /[_-]|(?<=\p{Ll})(?=\p{Lu})|(?<=[\p{Lu}\d])(?=\p{Lu}\p{Ll}{2})/u;

export function words(text: string): string[] {
  return text.match(WORDS) ?? [];
}

/** Whether it holds any of a script that is written without spaces between words. */
export function hasUnspaced(text: string): boolean {
  return ANY_UNSPACED.test(text);
}

/** Each two neighbouring characters. They match whichever way a sentence is cut into words. */
export function pairs(run: string): string[] {
  return Array.from({ length: run.length - 1 }, (_, at) => run.slice(at, at + 2));
}

/** The stems of an identifier's parts, and last that of the whole. Case, width and accents go. */
export function stems(word: string): string[] {
  const parts = word.normalize('NFKD').replace(/\p{M}/gu, '').split(JOINTS);
  if (parts.length > 1) parts.push(parts.join(''));
  return parts.map((part) => stem(part.toLowerCase()));
}
