import { termsOf, words } from './terms.ts';

const SATURATION = 1.2;
const LENGTH_EFFECT = 0.75;

export interface Match<Key> {
  key: Key;
  score: number;
}

/** BM25 over documents with weighted fields, in English, Chinese or both. */
export class Ranking<Key, Field extends string> {
  readonly #weights: Record<Field, number>;
  readonly #documents = new Map<Key, { counts: Map<string, number>; length: number }>();

  /** A word in a field of weight 3 counts as three. Weights are whole numbers. */
  constructor(weights: Record<Field, number>) {
    this.#weights = weights;
  }

  /** Adds a document, or replaces the one with this key. */
  set(key: Key, fields: Partial<Record<Field, string>>): void {
    const counts = new Map<string, number>();
    let length = 0;
    for (const field in this.#weights) {
      for (const term of words(fields[field] ?? '').flatMap(termsOf)) {
        counts.set(term, (counts.get(term) ?? 0) + this.#weights[field]);
        length++;
      }
    }
    this.#documents.set(key, { counts, length });
  }

  delete(key: Key): void {
    this.#documents.delete(key);
  }

  /** The documents that share a term with the query, best first. */
  search(query: string, limit = 10): Match<Key>[] {
    const all = [...this.#documents];
    const average = all.reduce((sum, [, { length }]) => sum + length, 0) / all.length;
    const scores = new Map<Key, number>();
    for (const term of new Set(words(query).flatMap(termsOf))) {
      const holders = all.filter(([, { counts }]) => counts.has(term));
      const rarity = Math.log(1 + (all.length - holders.length + 0.5) / (holders.length + 0.5));
      for (const [key, { counts, length }] of holders) {
        const count = counts.get(term)!;
        const norm = SATURATION * (1 - LENGTH_EFFECT + (LENGTH_EFFECT * length) / average);
        scores.set(key, (scores.get(key) ?? 0) + (rarity * count) / (count + norm));
      }
    }
    const matches = [...scores].map(([key, score]) => ({ key, score }));
    return matches.sort((a, b) => b.score - a.score).slice(0, limit);
  }
}
