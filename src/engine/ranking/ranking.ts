import { countOf, Postings, slotOf } from './postings.ts';
import { conceptsOf } from './query.ts';

/** BM25's k1. In a whole document repeats say what it is about; in a part they say little. */
const DOCUMENT_SATURATION = 4;
const PART_SATURATION = 1.2;
/** BM25's b. */
const LENGTH_EFFECT = 0.8;
const FIELDS_LENGTH_EFFECT = 0.4;
const BEST_PART = 0.7;
const SYNONYM = 0.7;
/** What a second way of saying the same thing adds. */
const REPHRASING = 0.2;
const GONE = -1;

export interface Match<Key> {
  key: Key;
  score: number;
  /** The indexes of the parts that match, best first. */
  parts: number[];
}

type Fields<Field extends string> = Partial<Record<Field, string>>;

/** A document has a row of slots: `first` for its own fields, then one for each part. */
interface Slots {
  first: number;
  end: number;
}

/** How much a term tells, among documents and among parts. */
interface Rarity {
  document: number;
  part: number;
}

const rarity = (holders: number, all: number): number =>
  Math.log(1 + (all - holders + 0.5) / (holders + 0.5));
const saturated = (count: number, limit: number): number => (count * (limit + 1)) / (count + limit);
const norm = (length: number, average: number, effect: number): number =>
  1 - effect + (effect * length) / (average || 1);

/**
 * BM25 over documents with weighted fields, in English, Chinese or both. A long document may have
 * parts, and then scores as a whole and by its best part.
 */
export class Ranking<Key, Field extends string> {
  readonly #weights: Record<Field, number>;
  readonly #postings = new Postings();
  readonly #documents = new Map<Key, Slots>();
  /** By slot: the first slot of its document, its length, and that of all the document's parts. */
  #owners: number[] = [];
  #lengths: number[] = [];
  #partsLengths: number[] = [];
  readonly #total = { parts: 0, fieldsLength: 0, partsLength: 0 };

  /** A word in a field of weight 3 counts as three. Weights go in steps of a half. */
  constructor(weights: Record<Field, number>) {
    this.#weights = weights;
  }

  /** Adds a document, or replaces the one with this key. */
  set(key: Key, fields: Fields<Field>, parts: Fields<Field>[] = []): void {
    this.delete(key);
    const first = this.#owners.length;
    const lengths = [fields, ...parts].map((each, at) => this.#count(first + at, each));
    const partsLength = lengths.reduce((sum, length) => sum + length) - lengths[0]!;
    for (const length of lengths) {
      this.#owners.push(first);
      this.#lengths.push(length);
      this.#partsLengths.push(partsLength);
    }
    const slots = { first, end: this.#owners.length };
    this.#documents.set(key, slots);
    this.#addToTotal(slots, 1);
  }

  delete(key: Key): void {
    const slots = this.#documents.get(key);
    if (!slots) return;
    this.#documents.delete(key);
    this.#addToTotal(slots, -1);
    this.#owners.fill(GONE, slots.first, slots.end);
    if (this.#owners.length > 2 * (this.#documents.size + this.#total.parts)) this.#compact();
  }

  /** The documents that have a word of the query or a synonym of one, best first. */
  search(query: string, limit = 10): Match<Key>[] {
    const scores = this.#scores(query);
    const matches = [];
    for (const [key, { first, end }] of this.#documents) {
      if (scores[first] === 0) continue;
      let best = 0;
      for (let slot = first + 1; slot < end; slot++) best = Math.max(best, scores[slot]!);
      matches.push({ key, score: scores[first]! + BEST_PART * best, first, end });
    }
    matches.sort((a, b) => b.score - a.score);
    return matches.slice(0, limit).map(({ key, score, first, end }) => {
      const own = scores.subarray(first + 1, end);
      const parts = [...own.keys()].filter((part) => own[part]! > 0);
      return { key, score, parts: parts.sort((a, b) => own[b]! - own[a]!) };
    });
  }

  #count(slot: number, fields: Fields<Field>): number {
    let length = 0;
    for (const field in this.#weights) {
      length += this.#postings.add(slot, fields[field] ?? '', this.#weights[field]);
    }
    return length;
  }

  #addToTotal({ first, end }: Slots, sign: number): void {
    this.#total.parts += sign * (end - first - 1);
    this.#total.fieldsLength += sign * this.#lengths[first]!;
    this.#total.partsLength += sign * this.#partsLengths[first]!;
  }

  #compact(): void {
    let next = 0;
    const moved = this.#owners.map((owner) => (owner === GONE ? GONE : next++));
    const isKept = (_: number, slot: number): boolean => moved[slot] !== GONE;
    this.#postings.renumber(moved);
    this.#owners = this.#owners.filter(isKept).map((owner) => moved[owner]!);
    this.#lengths = this.#lengths.filter(isKept);
    this.#partsLengths = this.#partsLengths.filter(isKept);
    for (const slots of this.#documents.values()) {
      slots.end += moved[slots.first]! - slots.first;
      slots.first = moved[slots.first]!;
    }
  }

  /** By slot. A document's first slot has its score as a whole. */
  #scores(query: string): Float64Array {
    const scores = new Float64Array(this.#owners.length);
    const best = new Float64Array(scores.length);
    const award = (slot: number, score: number): void => {
      const before = best[slot]!;
      scores[slot]! += Math.max(score - before, 0) + REPHRASING * Math.min(score, before);
      best[slot] = Math.max(score, before);
    };
    for (const { term, weight, synonyms } of conceptsOf(query)) {
      const ceiling = this.#rarity(this.#postings.of(term));
      for (const each of [term, ...synonyms]) {
        const postings = this.#postings.of(each);
        const own = each === term ? ceiling : this.#rarity(postings);
        // A rare synonym of a common word must not outweigh that word.
        const share = each === term ? weight : weight * SYNONYM;
        const document = share * Math.min(own.document, ceiling.document);
        const part = share * Math.min(own.part, ceiling.part);
        this.#score(postings, { document, part }, award);
      }
      best.fill(0);
    }
    return scores;
  }

  #rarity(postings: readonly number[]): Rarity {
    let documents = 0;
    let parts = 0;
    let previous = GONE;
    for (let at = 0; at < postings.length; at++) {
      const slot = slotOf(postings[at]!);
      const owner = this.#owners[slot]!;
      if (owner === GONE) continue;
      if (owner !== previous) documents++;
      if (owner !== slot) parts++;
      previous = owner;
    }
    return {
      document: rarity(documents, this.#documents.size),
      part: rarity(parts, this.#total.parts),
    };
  }

  #score(
    postings: readonly number[],
    worth: Rarity,
    award: (slot: number, score: number) => void,
  ): void {
    const { parts, fieldsLength, partsLength } = this.#total;
    const averageFields = fieldsLength / this.#documents.size;
    const averageParts = partsLength / this.#documents.size;
    const averagePart = partsLength / parts;
    let inDocument = 0;
    for (let at = 0; at < postings.length; at++) {
      const slot = slotOf(postings[at]!);
      const owner = this.#owners[slot]!;
      if (owner === GONE) continue;
      const count = countOf(postings[at]!);
      const length = this.#lengths[slot]!;
      if (slot === owner) inDocument += count / norm(length, averageFields, FIELDS_LENGTH_EFFECT);
      else {
        inDocument += count / norm(this.#partsLengths[slot]!, averageParts, LENGTH_EFFECT);
        const inPart = count / norm(length, averagePart, LENGTH_EFFECT);
        award(slot, worth.part * saturated(inPart, PART_SATURATION));
      }
      if (at + 1 < postings.length && this.#owners[slotOf(postings[at + 1]!)] === owner) continue;
      award(owner, worth.document * saturated(inDocument, DOCUMENT_SATURATION));
      inDocument = 0;
    }
  }
}
