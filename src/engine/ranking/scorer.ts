import { sum } from '../sum.ts';
import { countOf, type Postings, slotOf } from './postings.ts';
import type { Concept } from './query.ts';

/** BM25's k1. In a whole document repeats say what it is about; in a part they say little. */
const DOCUMENT_SATURATION = 4;
const PART_SATURATION = 1.2;
/** BM25's b. */
const LENGTH_EFFECT = 0.75;
const PART_LENGTH_EFFECT = 0.5;
const FIELDS_LENGTH_EFFECT = 0.4;
const NEIGHBOUR = 0.45;
const GONE = -1;

export interface Tuning {
  /** Unrelated documents to imagine, so that a word is not common just because there are few. */
  unseen: number;
  /** What a synonym counts, beside the word itself. */
  synonym: number;
  /** What a second way of saying the same thing adds. */
  rephrasing: number;
}

const TUNING: Tuning = { unseen: 0, synonym: 0.8, rephrasing: 0.1 };

export interface Match<Key> {
  key: Key;
  score: number;
  /** The indexes of the parts that match, best first. */
  parts: number[];
}

/** A document has a row of slots: `first` for its own fields, then one for each part. */
export interface Row {
  first: number;
  lengths: number[];
}

const lengthOf = ({ lengths }: Row): number => sum(lengths, (length) => length);
const saturated = (count: number, limit: number): number => (count * (limit + 1)) / (count + limit);
const scale = (length: number, average: number, effect: number): number =>
  1 / (1 - effect + (effect * length) / (average || 1));

/** BM25 for a set of documents that does not change. */
export class Scorer<Key> {
  readonly #keys: Key[];
  readonly #firsts: number[];
  readonly #slotsInUse: number;
  readonly #tuning: Tuning;
  /** By slot: the first slot of its document, and what a word there counts in each score. */
  readonly #owners: Int32Array;
  readonly #documentScales: Float32Array;
  readonly #partScales: Float32Array;
  /**
   * By slot: the score so far, a document's own being in its first slot, and the best for the
   * concept at hand.
   */
  readonly #scores: Float32Array;
  readonly #best: Float32Array;

  constructor(documents: Map<Key, Row>, slots: number, tuning?: Partial<Tuning>) {
    this.#tuning = { ...TUNING, ...tuning };
    const rows = [...documents.values()];
    this.#keys = [...documents.keys()];
    this.#firsts = rows.map(({ first }) => first);
    this.#slotsInUse = sum(rows, ({ lengths }) => lengths.length);
    this.#owners = new Int32Array(slots).fill(GONE);
    this.#documentScales = new Float32Array(slots);
    this.#partScales = new Float32Array(slots);
    this.#scores = new Float32Array(slots);
    this.#best = new Float32Array(slots);

    const allFields = sum(rows, ({ lengths }) => lengths[0]!);
    const allParts = sum(rows, lengthOf) - allFields;
    const averagePart = allParts / (this.#slotsInUse - rows.length);
    for (const row of rows) {
      const { first, lengths } = row;
      const own = lengths[0]!;
      const whole = scale(lengthOf(row) - own, allParts / rows.length, LENGTH_EFFECT);
      for (const [at, length] of lengths.entries()) {
        this.#owners[first + at] = first;
        this.#documentScales[first + at] = whole;
        this.#partScales[first + at] = scale(length, averagePart, PART_LENGTH_EFFECT);
      }
      this.#documentScales[first] = scale(own, allFields / rows.length, FIELDS_LENGTH_EFFECT);
    }
  }

  best(concepts: Concept[], postings: Postings, limit: number): Match<Key>[] {
    this.#scores.fill(0);
    for (const concept of concepts) this.#scoreConcept(concept, postings);
    const totals = new Float32Array(this.#firsts.length);
    for (let at = 0; at < totals.length; at++) totals[at] = this.#total(this.#firsts[at]!);

    // Plain numbers sort many times faster than matches do.
    const least = totals.toSorted().at(-limit) || Number.MIN_VALUE;
    const places: number[] = [];
    for (let at = 0; at < totals.length; at++) if (totals[at]! >= least) places.push(at);
    places.sort((a, b) => totals[b]! - totals[a]!);
    return places.slice(0, limit).map((at) => ({
      key: this.#keys[at]!,
      score: totals[at]!,
      parts: this.#matchingParts(this.#firsts[at]!),
    }));
  }

  evidence(concepts: Concept[], postings: Postings, rows: Row[]): number[][] {
    const evidence = rows.map((): number[] => []);
    for (const concept of concepts) {
      this.#scores.fill(0);
      this.#scoreConcept(concept, postings);
      for (const [at, { first }] of rows.entries()) evidence[at]!.push(this.#total(first));
    }
    return evidence;
  }

  #total(first: number): number {
    let best = 0;
    for (let slot = first + 1; this.#owners[slot] === first; slot++) {
      best = Math.max(best, this.#scores[slot]!);
    }
    return this.#scores[first]! + best;
  }

  #matchingParts(first: number): number[] {
    const score = (part: number): number => this.#scores[first + 1 + part]!;
    const parts = [];
    for (let part = 0; this.#owners[first + 1 + part] === first; part++) {
      if (score(part) > 0) parts.push(part);
    }
    return parts.sort((a, b) => score(b) - score(a));
  }

  #scoreConcept({ term, weight, synonyms, neighbours }: Concept, postings: Postings): void {
    const own = postings.of(term);
    const rarity = this.#rarity(own);
    this.#best.fill(0);
    this.#score(own, weight * rarity);
    const scoreAs = (other: Uint32Array, likeness: number): void =>
      // A rare synonym of a common word must not outweigh that word.
      this.#score(other, likeness * weight * Math.min(this.#rarity(other), rarity));
    for (const synonym of synonyms) scoreAs(postings.of(synonym), this.#tuning.synonym);
    for (const neighbour of neighbours) {
      if (!synonyms.has(neighbour)) scoreAs(postings.of(neighbour), NEIGHBOUR);
    }
  }

  /** Among slots, since a few long documents mention nearly every word somewhere. */
  #rarity(postings: Uint32Array): number {
    let holders = 0;
    for (let at = 0; at < postings.length; at++) {
      if (this.#owners[slotOf(postings[at]!)] !== GONE) holders++;
    }
    return Math.log(1 + (this.#slotsInUse + this.#tuning.unseen - holders + 0.5) / (holders + 0.5));
  }

  #score(postings: Uint32Array, worth: number): void {
    const owners = this.#owners;
    let at = 0;
    while (at < postings.length) {
      const owner = owners[slotOf(postings[at]!)]!;
      let inDocument = 0;
      for (; at < postings.length && owners[slotOf(postings[at]!)] === owner; at++) {
        const slot = slotOf(postings[at]!);
        const count = countOf(postings[at]!);
        inDocument += count * this.#documentScales[slot]!;
        if (slot === owner) continue;
        this.#award(slot, worth * saturated(count * this.#partScales[slot]!, PART_SATURATION));
      }
      if (owner !== GONE) this.#award(owner, worth * saturated(inDocument, DOCUMENT_SATURATION));
    }
  }

  #award(slot: number, score: number): void {
    const { rephrasing } = this.#tuning;
    const before = this.#best[slot]!;
    if (score > before) {
      this.#scores[slot]! += score - before + rephrasing * before;
      this.#best[slot] = score;
    } else this.#scores[slot]! += rephrasing * score;
  }
}
