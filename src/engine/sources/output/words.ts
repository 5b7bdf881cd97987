// The words of a line, without its numbers and ids, and how often the whole output has each.
// Words are hashed as they are scanned: a 20 MB log has millions, and strings would be slow.

const TABLE_BITS = 22;
const [OTHER, IDEOGRAPH, JOINER, DIGIT, LOWER, UPPER] = [0, 1, 2, 3, 4, 5];

function asciiKind(character: string): number {
  if (/[-_./@+\\]/.test(character)) return JOINER;
  if (/\d/.test(character)) return DIGIT;
  if (/[a-z]/.test(character)) return LOWER;
  return /[A-Z]/.test(character) ? UPPER : OTHER;
}

const ASCII = Uint8Array.from({ length: 128 }, (_, code) => asciiKind(String.fromCharCode(code)));

function kindOf(code: number): number {
  if (code < 128) return ASCII[code] ?? OTHER;
  if (code >= 0x3040 && code < 0xd800) return IDEOGRAPH;
  return code >= 0xc0 && code < 0x2000 ? LOWER : OTHER;
}

export function mix(hash: number, value: number): number {
  const mixed = Math.imul(hash ^ value, 0x9e3779b1);
  return mixed ^ (mixed >>> 15);
}

function hashOf(word: string): number {
  return [...word].reduce((hash, character) => mix(hash, character.charCodeAt(0)), 0);
}

/** Parts of a date, which would split each pattern by day. */
const CALENDAR = new Set(
  'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec Mon Tue Wed Thu Fri Sat Sun'
    .split(' ')
    .map(hashOf),
);

/**
 * A path or a name with dashes is one word, made of its parts that are no ids. Chinese has no
 * spaces, so each of its characters is a word.
 */
function eachWord(text: string, take: (hash: number, start: number) => void): void {
  let word = 0;
  let wordStart = 0;
  let partStart = 0;
  for (let at = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : 0;
    const kind = kindOf(code);
    if (kind >= DIGIT) continue;

    const part = at > partStart ? hashOfPart(text, partStart, at) : 0;
    if (part) word = mix(word, part);
    partStart = at + 1;
    if (kind === JOINER) continue;

    if (word) take(word, wordStart);
    if (kind === IDEOGRAPH) take(mix(0, code), at);
    word = 0;
    wordStart = at + 1;
  }
}

/** Zero for a number, an id or a part of a date. */
function hashOfPart(text: string, start: number, end: number): number {
  let hash = 0;
  let isHex = true;
  let humps = 0;
  let before = OTHER;
  for (let at = start; at < end; at++) {
    const code = text.charCodeAt(at);
    const kind = kindOf(code);
    if (kind === DIGIT) return 0;
    hash = mix(hash, code);
    isHex &&= (code | 0x20) <= 0x66;
    if (before === LOWER && kind === UPPER) humps++;
    before = kind;
  }
  const length = end - start;
  const isId = (isHex && length >= 4) || (humps > 1 && humps * 5 > length);
  return isId || (length === 3 && CALENDAR.has(hash)) ? 0 : hash;
}

export interface Word {
  hash: number;
  start: number;
  /** In the whole output. It may be too high where hashes collide. */
  count: number;
}

export class Vocabulary {
  readonly #counts = new Uint32Array(1 << TABLE_BITS);

  readonly #count = (hash: number): void => {
    const slot = hash >>> (32 - TABLE_BITS);
    this.#counts[slot] = (this.#counts[slot] ?? 0) + 1;
  };

  learn(text: string): void {
    eachWord(text, this.#count);
  }

  wordsOf(text: string): Word[] {
    const words: Word[] = [];
    eachWord(text, (hash, start) => {
      words.push({ hash, start, count: this.#counts[hash >>> (32 - TABLE_BITS)] || 1 });
    });
    return words;
  }
}
