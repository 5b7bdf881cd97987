import { stem } from 'porter2';

const OTHER = 0;
const LETTER = 1;
const UNSPACED = 2;
const JOINER = 3;

/** By character code. Each pair of characters is a range. */
const KINDS = new Uint8Array(0x10000);
for (const [kind, ranges] of [
  // The alphabets from Latin to Greek Extended, and full-width forms.
  [LETTER, '09 AZ az ÀÖ Øö ø\u1fff ０９ ＡＺ ａｚ'],
  // Kana, Chinese and Hangul.
  [UNSPACED, '\u3041\u30fa \u30fc\u30fc \u3400\u9fff \uac00\ud7af \uf900\ufaff'],
  [JOINER, '__ --'],
] as const) {
  for (const range of ranges.split(' ')) {
    KINDS.fill(kind, range.charCodeAt(0), range.charCodeAt(1) + 1);
  }
}

const MAX_WORD = 200;
const PLAIN = /^[A-Z]?[a-z]*$/;
/** Where the parts of an identifier meet. */
export const JOINTS = /[_-]|(?<=\p{Ll})(?=\p{Lu})|(?<=[\p{Lu}\d])(?=\p{Lu}\p{Ll}{2})/u;

const kindAt = (text: string, at: number): number =>
  at < text.length ? KINDS[text.charCodeAt(at)]! : OTHER;

/** Visits each word or identifier, and each run of a script that is written without spaces. */
export function scan(
  text: string,
  visit: (start: number, end: number, isRun: boolean) => void,
): void {
  for (let start = 0, end = 1; start < text.length; start = end++) {
    const kind = kindAt(text, start);
    if (kind === UNSPACED) while (kindAt(text, end) === UNSPACED) end++;
    else if (kind === LETTER) while (end - start < MAX_WORD && goesOn(text, end)) end++;
    else continue;
    visit(start, end, kind === UNSPACED);
  }
}

function goesOn(text: string, at: number): boolean {
  const kind = kindAt(text, at);
  return kind === LETTER || (kind === JOINER && kindAt(text, at + 1) === LETTER);
}

export function words(text: string): string[] {
  const found: string[] = [];
  scan(text, (start, end) => found.push(text.slice(start, end)));
  return found;
}

/** Whether it holds any Chinese, Japanese or Korean. */
export function hasUnspaced(text: string): boolean {
  for (let at = 0; at < text.length; at++) if (kindAt(text, at) === UNSPACED) return true;
  return false;
}

/** Each two neighbouring characters. They match whichever way a sentence is cut into words. */
export function pairs(run: string): string[] {
  return Array.from({ length: run.length - 1 }, (_, at) => run.slice(at, at + 2));
}

/** The stems of an identifier's parts, and last that of the whole. Case, width and accents go. */
export function stems(word: string): string[] {
  if (PLAIN.test(word)) return [stem(word.toLowerCase())];
  const parts = word.normalize('NFKD').replace(/\p{M}/gu, '').split(JOINTS);
  if (parts.length > 1) parts.push(parts.join(''));
  return parts.map((part) => stem(part.toLowerCase()));
}
