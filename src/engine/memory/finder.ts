// Finds the memories that bear on a message, among those of some scopes.
import type { MemoryScope } from '../conversation/memories.ts';
import { Ranking } from '../ranking/ranking.ts';
import type { MemoryRows, StoredMemory } from '../store/memory-rows.ts';
import { wordsOf } from './topics.ts';

const MAX_QUERY = 600;
const CANDIDATES = 12;
const WEIGHTS = { text: 1, topic: 0.5 };
/** In words that one memory alone has. */
const LEAST_EVIDENCE = 0.8;
/** Beside one that fits far better, a memory most likely shares words by chance. */
const LEAST_OF_BEST = 0.55;

/** 1 for what has worked once or has no record, up to 1.25 and down to 0.5. */
function weightOf({ kind, worked, failed }: StoredMemory): number {
  return kind === 'experience' ? 0.5 + (0.75 * (worked + 1)) / (worked + failed + 2) : 1;
}

export class Finder {
  readonly #rows: MemoryRows;
  readonly #ranking = new Ranking<string, keyof typeof WEIGHTS>(WEIGHTS);
  /** By id, of what has been indexed. */
  #stamps = new Map<string, number>();
  #checksum = 0;

  constructor(rows: MemoryRows) {
    this.#rows = rows;
  }

  /** Best first. `checksum` is that of `scopes`. */
  async find(message: string, scopes: MemoryScope[], checksum: number): Promise<StoredMemory[]> {
    // Nothing is awaited between indexing and searching, so two turns cannot mix their scopes.
    if (checksum !== this.#checksum) this.#index(await this.#rows.texts({ scopes }));
    const rarest = Math.log(1 + (this.#stamps.size - 0.5) / 1.5);
    const matches = this.#ranking
      .search(message.slice(0, MAX_QUERY), CANDIDATES + scopes.length)
      .filter(
        ({ score }, _, [best]) =>
          score >= LEAST_EVIDENCE * rarest && score >= LEAST_OF_BEST * best!.score,
      );
    if (matches.length === 0) return [];
    const scores = new Map(matches.map(({ key, score }) => [key, score]));
    const scoreOf = (memory: StoredMemory): number => scores.get(memory.id)! * weightOf(memory);
    return (await this.#rows.find({ ids: [...scores.keys()], scopes }))
      .filter(({ kind, worked, failed }) => kind !== 'procedure' && (worked > 0 || failed === 0))
      .sort((one, other) => scoreOf(other) - scoreOf(one) || other.at - one.at);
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
