import type { Event } from '../conversation/events.ts';
import type { Log } from '../ports.ts';
import type { Journal } from '../store/journal.ts';
import { keyOf, type Overview, type Owned } from '../store/overview.ts';
import type { Store } from '../store/store.ts';
import { Poll } from './poll.ts';

/** How often to look at what other windows have written. */
const POLL_MS = 500;
/** How often to tell other windows that a conversation is shown, so that retention spares it. */
const MARK_MS = 3_600_000;

/** Knows how far one listener has got. */
interface Reader {
  /** It needs no event up to this one. */
  readonly seq: number;
  /** Of `events`, those up to `stored` are in the store. */
  catchUp(events: readonly Event[], stored: number): void;
  rewindTo?(seq: number): void;
}

interface Follower extends Owned {
  key: string;
  store: Store;
  reader: Reader;
  /** False until the caller has had the page that the events follow. */
  begun: boolean;
  markedAt: number;
}

/** Feeds listeners from the journal while a turn runs here, and from the store otherwise. */
export class Followers {
  readonly #overview: Overview;
  readonly #journalOf: (key: string) => Journal | undefined;
  readonly #log: Log;
  /** By `keyOf`. */
  readonly #all = new Map<string, Set<Follower>>();
  readonly #poll: Poll;

  constructor(overview: Overview, journalOf: (key: string) => Journal | undefined, log: Log) {
    this.#overview = overview;
    this.#journalOf = journalOf;
    this.#log = log;
    const feedAll = (): Promise<void> =>
      this.#feed([...this.#all.keys()].flatMap((key) => this.#of(key)));
    this.#poll = new Poll(POLL_MS, () => this.#all.size > 0, feedAll, log);
  }

  /** Returns the function that ends it. */
  add(store: Store, id: string, reader: Reader): () => void {
    const { owner } = store;
    const key = keyOf({ owner, id });
    const markedAt = reader.seq > 0 ? 0 : Date.now();
    const follower: Follower = { owner, id, key, store, reader, begun: false, markedAt };
    this.#all.set(key, (this.#all.get(key) ?? new Set<Follower>()).add(follower));
    this.#poll.update();
    setTimeout(() => {
      follower.begun = true;
      if (this.#has(follower)) this.#feed([follower]).catch((error) => this.#log.error(error));
    });
    return () => this.#remove(follower);
  }

  /** A listener's fault is not the turn's. */
  guarded<Args extends unknown[]>(listener: (...args: Args) => void): (...args: Args) => void {
    return (...args) => {
      try {
        listener(...args);
      } catch (error) {
        this.#log.error(error as Error);
      }
    };
  }

  isFollowed(key: string): boolean {
    return this.#all.has(key);
  }

  onChange(key: string, events: readonly Event[], stored: number): void {
    for (const { reader } of this.#of(key)) reader.catchUp(events, stored);
  }

  onEnd(key: string, journal: Journal): void {
    for (const { reader } of this.#of(key)) reader.rewindTo?.(journal.storedCount);
  }

  close(): Promise<void> {
    this.#all.clear();
    return this.#poll.end();
  }

  #of(key: string): Follower[] {
    return [...(this.#all.get(key) ?? [])].filter(({ begun }) => begun);
  }

  #has(follower: Follower): boolean {
    return this.#all.get(follower.key)?.has(follower) ?? false;
  }

  #remove(follower: Follower): void {
    const others = this.#all.get(follower.key);
    others?.delete(follower);
    if (others?.size === 0) this.#all.delete(follower.key);
    this.#poll.update();
  }

  async #feed(followers: Follower[]): Promise<void> {
    const wanted = followers
      .filter(({ key }) => !this.#journalOf(key))
      .map(({ owner, id, reader }) => ({ owner, id, seq: reader.seq }));
    const news = await this.#overview.news(wanted);
    for (const follower of followers) {
      if (!this.#has(follower)) continue;
      const { key, reader } = follower;
      const journal = this.#journalOf(key);
      if (journal) reader.catchUp(journal.events, journal.storedCount);
      else reader.catchUp(news.get(key) ?? [], Infinity);
    }
    for (const follower of followers) await this.#markOpened(follower);
  }

  async #markOpened(follower: Follower): Promise<void> {
    if (!this.#has(follower) || Date.now() - follower.markedAt < MARK_MS) return;
    follower.markedAt = Date.now();
    await follower.store.markOpened(follower.id);
  }
}
