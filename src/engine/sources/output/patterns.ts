// Folds entries that differ only in numbers, ids and names. A name is told by its count: it is far
// rarer in the output than the other words of its line.
import { sum } from '../../sum.ts';
import { clip } from './clip.ts';
import { httpStatusOf, isError, isWarning } from './signs.ts';
import type { Entry } from './traces.ts';
import { mix, type Vocabulary, type Word } from './words.ts';

const MAX_FAMILIES = 4_000;
/** With more wordings than this, what varies is data. With fewer, each is a message of its own. */
const MAX_WORDINGS = 8;
const RARE_COUNT = 3;
/** A name is at least 2 to the power of this times rarer than its line's typical word. */
const NAME_BITS = 3;
/** More rare words than this do not make a line more striking. */
const MAX_RARITY = 5;

export interface Pattern {
  count: number;
  firstLine: number;
  lastLine: number;
  /** The first entry: a line, then the telling lines of its trace. */
  example: string[];
  isError: boolean;
  /** How unlike the rest of the output it is. */
  novelty: number;
}

/** Entries that are alike but for their rarer words. */
interface Family {
  all: Pattern;
  /** Absent once there are too many. */
  wordings?: Map<number, Pattern>;
}

export class Patterns {
  /** Some families were forgotten for want of room, so counts may be too low. */
  overflowed = false;
  readonly #wordsOf: (text: string) => Word[];
  #families = new Map<number, Family>();

  constructor(vocabulary: Vocabulary) {
    this.#wordsOf = (text) => vocabulary.wordsOf(text);
  }

  add(entry: Entry): void {
    const words = this.#wordsOf(entry.trace ? [entry.text, ...entry.trace].join(' ') : entry.text);
    const status = httpStatusOf(entry.text);
    const error = entry.trace !== undefined || status >= 500 || isError(entry.text);
    const key = mix(familyOf(words), error ? ~status : status);
    let family = this.#families.get(key);
    let fresh: Pattern | undefined;
    if (!family) {
      if (this.#families.size >= MAX_FAMILIES) this.#forgetDullest();
      fresh = this.#start(entry, words, error);
      family = { all: { ...fresh }, wordings: new Map() };
      this.#families.set(key, family);
    }
    tally(family.all, entry);
    if (!family.wordings) return;

    const wording = words.reduce((hash, word) => mix(hash, word.hash), 0);
    const pattern = family.wordings.get(wording) ?? fresh ?? this.#start(entry, words, error);
    tally(pattern, entry);
    family.wordings.set(wording, pattern);
    if (family.wordings.size > MAX_WORDINGS) family.wordings = undefined;
  }

  list(): Pattern[] {
    return [...this.#families.values()].flatMap(patternsOf);
  }

  #start({ number, text, trace = [] }: Entry, words: Word[], error: boolean): Pattern {
    const rarity = sum(words, (word) => 1 / word.count);
    return {
      count: 0,
      firstLine: number,
      lastLine: number,
      example: [text, ...trace].map((line) => clip(line, this.#wordsOf)),
      isError: error,
      novelty: Math.min(rarity, MAX_RARITY) * (isWarning(text) ? 2 : 1),
    };
  }

  /** Keeps what a summary might show: the commonest and the most novel, of errors and the rest. */
  #forgetDullest(): void {
    const ranked = [...this.#families].map(([key, family]) => ({
      key,
      family,
      novelty: Math.max(...patternsOf(family).map(noveltyOf)),
    }));
    const kinds = Map.groupBy(ranked, ({ family }) => family.all.isError).values();
    const kept = [...kinds].flatMap((kind) => [
      ...kind.sort((a, b) => b.novelty - a.novelty).slice(0, MAX_FAMILIES / 16),
      ...kind.sort((a, b) => b.family.all.count - a.family.all.count).slice(0, MAX_FAMILIES / 8),
    ]);
    this.#families = new Map(kept.map(({ key, family }) => [key, family]));
    this.overflowed = true;
  }
}

/** A line can be rare without a rare word in it, by its count alone. */
export function noveltyOf({ novelty, count }: Pattern): number {
  return novelty + 0.5 / count;
}

function patternsOf({ all, wordings }: Family): Pattern[] {
  // Where every line has words of its own, those are nothing new.
  return wordings ? [...wordings.values()] : [{ ...all, novelty: all.novelty / all.count }];
}

function tally(pattern: Pattern, { number }: Entry): void {
  pattern.count++;
  pattern.lastLine = number;
}

/** Hashes a line's fixed words, and how many names and rare words it has. */
function familyOf(words: Word[]): number {
  let bits = 0;
  let usual = 0;
  for (const { count } of words) {
    if (count <= RARE_COUNT) continue;
    bits += 31 - Math.clz32(count);
    usual++;
  }
  const least = Math.max(RARE_COUNT, 2 ** (bits / (usual || 1) - NAME_BITS));
  let key = words.length - usual;
  let names = 0;
  for (const { hash, count } of words) {
    if (count > least) key = mix(key, hash);
    else names++;
  }
  // A name with a digit in it is no word, so a few names more or less mean nothing.
  return mix(key, Math.max(names, 2));
}
