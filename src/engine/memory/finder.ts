// Finds the memories that bear on a message, among those of some scopes.
import type { MemoryScope } from '../conversation/memories.ts';
import { Ranking } from '../ranking/ranking.ts';
import type { MemoryRows, MemoryText, StoredMemory } from '../store/memory-rows.ts';
import { sum } from '../sum.ts';
import { subjectsOf } from './message.ts';
import { wordsOf } from './topics.ts';
import { varied } from './variety.ts';

const MAX_QUERY = 600;
/** So many, since hundreds may be nearly the same. */
const CANDIDATES = 300;
const FOUND = 4;
const WEIGHTS = { text: 1, topic: 0.5 };
/**
 * A memory has few words, so a match by synonym alone is often by chance, and counts for little.
 */
const TUNING = { unseen: 100, synonym: 0.6, rephrasing: 0.25 };
/**
 * The score that a memory needs, where 1 is that of a word which no other memory has. A long
 * message shares more words by chance, so it needs more.
 */
const EVIDENCE = { least: 0.73, base: 0.45, perByte: 0.003 };
/** Beside one that fits far better, a memory most likely shares words by chance. */
const LEAST_OF_BEST = 0.4;

/**
 * 1 for what has worked once or has no record. It tends to 1.25 with success, and to 0.5 without.
 */
function weightOf({ kind, worked, failed }: MemoryText): number {
  return kind === 'experience' ? 0.5 + (0.75 * (worked + 1)) / (worked + failed + 2) : 1;
}

function isRecallable({ kind, worked, failed }: MemoryText): boolean {
  return kind !== 'procedure' && (worked > 0 || failed === 0);
}

export class Finder {
  readonly #rows: MemoryRows;
  readonly #ranking = new Ranking<string, keyof typeof WEIGHTS>(WEIGHTS, TUNING);
  #indexed = new Map<string, MemoryText>();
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
    const ids = this.#search(message.slice(0, MAX_QUERY)).map(({ id }) => id);
    if (ids.length === 0) return [];
    const found = await this.#rows.find({ ids });
    return found.sort((one, other) => ids.indexOf(one.id) - ids.indexOf(other.id));
  }

  /** Spares the next message the wait for what has just been learned. */
  async refresh(): Promise<void> {
    this.#index(await this.#rows.texts({ scopes: this.#scopes }));
    this.#ranking.search('');
  }

  #search(query: string): MemoryText[] {
    const subjects = subjectsOf(query);
    const ranked = this.#ranking.search(subjects, CANDIDATES);
    const least = Math.max(this.#leastScore(query), LEAST_OF_BEST * (ranked[0]?.score ?? 0));
    const matches = ranked.filter(({ score }) => score >= least);
    if (matches.length === 0) return [];
    const evidence = this.#ranking.evidence(
      subjects,
      matches.map(({ key }) => key),
    );
    const candidates = matches
      .map(({ key, score }, at) => {
        const memory = this.#indexed.get(key)!;
        return { memory, score: score * weightOf(memory), evidence: evidence[at]! };
      })
      .sort((one, other) => other.memory.at - one.memory.at);
    // Hosts that are alike have the same memories.
    const distinct = [...Map.groupBy(candidates, ({ memory }) => memory.text).values()];
    return varied(
      distinct.map(([newest]) => newest!),
      FOUND,
    ).map(({ memory }) => memory);
  }

  #leastScore(query: string): number {
    const rarest = Math.log(1 + (this.#indexed.size + TUNING.unseen - 0.5) / 1.5);
    const byLength = EVIDENCE.base + EVIDENCE.perByte * Buffer.byteLength(query);
    return rarest * Math.max(EVIDENCE.least, byLength);
  }

  #index(rows: MemoryText[]): void {
    const current = new Map(rows.filter(isRecallable).map((row) => [row.id, row]));
    for (const id of this.#indexed.keys()) if (!current.has(id)) this.#ranking.delete(id);
    for (const { id, text, topic, stamp } of current.values()) {
      if (this.#indexed.get(id)?.stamp !== stamp) {
        this.#ranking.set(id, { text, topic: wordsOf(topic) });
      }
    }
    this.#indexed = current;
    this.#checksum = sum(rows, ({ stamp }) => stamp);
  }
}
