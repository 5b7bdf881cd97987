// Finds the memories that bear on a message, among those of some scopes.
import type { MemoryScope } from '../conversation/memories.ts';
import { Ranking } from '../ranking/ranking.ts';
import type { MemoryRows, StoredMemory } from '../store/memory-rows.ts';
import { thesaurus } from './likeness.ts';
import { wordsOf } from './topics.ts';

const MAX_QUERY = 600;
const CANDIDATES = 12;
const WEIGHTS = { text: 1, topic: 0.5 };
const UNSEEN = 100;
/** The least evidence, in words that one memory alone has. A longer message shares more by chance. */
const EVIDENCE = { least: 0.45, perByte: 0.003 };
/** A message that is mostly about things never heard of needs this, divided by its familiar share. */
const EVIDENCE_IF_FAMILIAR = 0.3;
/** Beside one that fits far better, a memory most likely shares words by chance. */
const LEAST_OF_BEST = 0.5;

/** 1 for what has worked once or has no record. It tends to 1.25 with success, and to 0.5 without. */
function weightOf({ kind, worked, failed }: StoredMemory): number {
  return kind === 'experience' ? 0.5 + (0.75 * (worked + 1)) / (worked + failed + 2) : 1;
}

export class Finder {
  readonly #rows: MemoryRows;
  readonly #ranking = new Ranking<string, keyof typeof WEIGHTS>(WEIGHTS, {
    thesaurus: thesaurus(),
    unseen: UNSEEN,
  });
  /** By id, of what has been indexed. */
  #stamps = new Map<string, number>();
  #checksum = 0;
  #scopes: MemoryScope[] = [];

  constructor(rows: MemoryRows) {
    this.#rows = rows;
  }

  /** Best first. `checksum` is that of `scopes`. */
  async find(message: string, scopes: MemoryScope[], checksum: number): Promise<StoredMemory[]> {
    this.#scopes = scopes;
    // Nothing is awaited between indexing and searching, so two turns cannot mix their scopes.
    if (checksum !== this.#checksum) this.#index(await this.#rows.texts({ scopes }));
    const query = message.slice(0, MAX_QUERY);
    const ranked = this.#ranking.search(query, CANDIDATES + scopes.length);
    const least = Math.max(this.#leastScore(query), LEAST_OF_BEST * (ranked[0]?.score ?? 0));
    const matches = ranked.filter(({ score }) => score >= least);
    if (matches.length === 0) return [];
    const scores = new Map(matches.map(({ key, score }) => [key, score]));
    const scoreOf = (memory: StoredMemory): number => scores.get(memory.id)! * weightOf(memory);
    return (await this.#rows.find({ ids: [...scores.keys()] }))
      .filter(({ kind, worked, failed }) => kind !== 'procedure' && (worked > 0 || failed === 0))
      .sort((one, other) => scoreOf(other) - scoreOf(one) || other.at - one.at);
  }

  /** Spares the next message the wait for what has just been learned. */
  async refresh(): Promise<void> {
    this.#index(await this.#rows.texts({ scopes: this.#scopes }));
    this.#ranking.search('');
  }

  #leastScore(query: string): number {
    const rarest = Math.log(1 + (this.#stamps.size + UNSEEN - 0.5) / 1.5);
    const byLength = EVIDENCE.least + EVIDENCE.perByte * Buffer.byteLength(query);
    return rarest * Math.max(byLength, EVIDENCE_IF_FAMILIAR / this.#ranking.familiarity(query));
  }

  #index(rows: Awaited<ReturnType<MemoryRows['texts']>>): void {
    const stamps = new Map(rows.map(({ id, stamp }) => [id, stamp]));
    for (const id of this.#stamps.keys()) if (!stamps.has(id)) this.#ranking.delete(id);
    for (const { id, text, topic, stamp } of rows) {
      if (this.#stamps.get(id) !== stamp) this.#ranking.set(id, { text, topic: wordsOf(topic) });
    }
    this.#stamps = stamps;
    this.#checksum = rows.reduce((sum, { stamp }) => sum + stamp, 0);
  }
}
