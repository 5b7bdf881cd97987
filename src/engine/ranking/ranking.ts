import { Postings } from './postings.ts';
import { type Concept, conceptsOf } from './query.ts';
import { type Match, type Row, Scorer, type Tuning } from './scorer.ts';

export type { Match };

type Fields<Field extends string> = Partial<Record<Field, string>>;

/**
 * BM25 over documents with weighted fields, in English, Chinese or both. A long document may have
 * parts, and then scores as a whole and by its best part.
 */
export class Ranking<Key, Field extends string> {
  readonly #weights: Record<Field, number>;
  readonly #tuning?: Partial<Tuning>;
  readonly #rows = new Map<Key, Row>();
  #postings = new Postings();
  #scorer: Scorer<Key> | undefined;
  #slots = 0;
  #deletedSlots = 0;

  /** A word in a field of weight 3 counts as three. Weights go in steps of a half. */
  constructor(weights: Record<Field, number>, tuning?: Partial<Tuning>) {
    this.#weights = weights;
    this.#tuning = tuning;
  }

  /** Adds a document, or replaces the one with this key. */
  set(key: Key, fields: Fields<Field>, parts: Fields<Field>[] = []): void {
    this.delete(key);
    const first = this.#slots;
    const lengths = [fields, ...parts].map((each) => this.#fill(this.#slots++, each));
    this.#rows.set(key, { first, lengths });
    this.#scorer = undefined;
  }

  delete(key: Key): void {
    const row = this.#rows.get(key);
    if (!row) return;
    this.#rows.delete(key);
    this.#scorer = undefined;
    this.#deletedSlots += row.lengths.length;
    if (this.#deletedSlots > this.#slots / 2) this.#compact();
  }

  /** The documents that have a word of the query or a synonym of one, best first. */
  search(query: string | Concept[], limit = 10): Match<Key>[] {
    const concepts = typeof query === 'string' ? conceptsOf(query) : query;
    return this.#currentScorer().best(concepts, this.#postings, limit);
  }

  /** For each of these documents, what each concept alone would score. */
  evidence(concepts: Concept[], keys: Key[]): number[][] {
    const rows = keys.map((key) => this.#rows.get(key)!);
    return this.#currentScorer().evidence(concepts, this.#postings, rows);
  }

  #currentScorer(): Scorer<Key> {
    return (this.#scorer ??= new Scorer(this.#rows, this.#slots, this.#tuning));
  }

  #fill(slot: number, fields: Fields<Field>): number {
    let length = 0;
    for (const field in this.#weights) {
      const text = fields[field];
      if (text) length += this.#postings.add(slot, text, this.#weights[field]);
    }
    return length;
  }

  #compact(): void {
    const moved = new Int32Array(this.#slots).fill(-1);
    this.#slots = this.#deletedSlots = 0;
    for (const row of this.#rows.values()) {
      for (const at of row.lengths.keys()) moved[row.first + at] = this.#slots++;
      row.first = moved[row.first]!;
    }
    this.#postings = this.#postings.renumbered(moved);
  }
}
