import type { Event } from '../conversation/events.ts';
import type { Log } from '../ports.ts';
import type { Journal } from '../store/journal.ts';
import { keyOf, NEWS_PER_LOG, type Overview, type Owned } from '../store/overview.ts';
import type { Store } from '../store/store.ts';
import { Poll } from './poll.ts';

/** How often to look at what other windows have written. */
const POLL_MS = 500;
/** How often to look for turns that another instance has left. */
const TAKE_UP_MS = 1000;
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

/** Runs the conversation's open turn here, unless somebody holds it. */
type TakeUp = () => Promise<unknown>;

interface Follower extends Owned {
  key: string;
  store: Store;
  reader: Reader;
  takeUp?: TakeUp;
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
  readonly #polls: Poll[];

  constructor(overview: Overview, journalOf: (key: string) => Journal | undefined, log: Log) {
    this.#overview = overview;
    this.#journalOf = journalOf;
    this.#log = log;
    const isNeeded = (): boolean => this.#all.size > 0;
    this.#polls = [
      new Poll(POLL_MS, isNeeded, () => this.#feed(this.#everyone()), log),
      new Poll(TAKE_UP_MS, isNeeded, () => this.#takeUpLeftTurns(), log),
    ];
  }

  /** Returns the function that ends it. `takeUp` is called now, and whenever a turn is left open. */
  add(store: Store, id: string, reader: Reader, takeUp?: TakeUp): () => void {
    const { owner } = store;
    const key = keyOf({ owner, id });
    const markedAt = reader.seq > 0 ? 0 : Date.now();
    const follower: Follower = { owner, id, key, store, reader, takeUp, begun: false, markedAt };
    this.#all.set(key, (this.#all.get(key) ?? new Set<Follower>()).add(follower));
    for (const poll of this.#polls) poll.update();
    void this.#takeUp(follower);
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

  async close(): Promise<void> {
    this.#all.clear();
    await Promise.all(this.#polls.map((poll) => poll.end()));
  }

  #everyone(): Follower[] {
    return [...this.#all.keys()].flatMap((key) => this.#of(key));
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
    for (const poll of this.#polls) poll.update();
  }

  async #feed(followers: Follower[]): Promise<void> {
    let behind = followers;
    while (behind.length > 0) behind = await this.#feedOnce(behind);
    for (const follower of followers) await this.#markOpened(follower);
  }

  /** Returns those for whom the store may have more. */
  async #feedOnce(followers: Follower[]): Promise<Follower[]> {
    const wanted = new Map(
      followers
        .filter(({ key }) => !this.#journalOf(key))
        .map((follower) => [follower, { ...follower, seq: follower.reader.seq }]),
    );
    const news = await this.#overview.news([...wanted.values()]);
    const behind: Follower[] = [];
    for (const follower of followers) {
      if (!this.#has(follower)) continue;
      const { key, reader } = follower;
      const journal = this.#journalOf(key);
      const after = wanted.get(follower)?.seq;
      if (journal) {
        reader.catchUp(journal.events, journal.storedCount);
      } else if (after !== undefined) {
        // What was read for another follower of this log may lie beyond a gap.
        const own = news.get(key)?.filter(({ seq }) => seq > after && seq <= after + NEWS_PER_LOG);
        reader.catchUp(own ?? [], Infinity);
        if (own?.length === NEWS_PER_LOG) behind.push(follower);
      }
    }
    return behind;
  }

  /** One query finds them, however many wait for a lease to end. */
  async #takeUpLeftTurns(): Promise<void> {
    const willing = this.#everyone().filter(({ takeUp }) => takeUp);
    if (willing.length === 0) return;
    const left = new Set((await this.#overview.leftOpen(0)).map(keyOf));
    const due = willing.filter((follower) => left.has(follower.key) && this.#has(follower));
    await Promise.all(due.map((follower) => this.#takeUp(follower)));
  }

  async #takeUp({ takeUp }: Follower): Promise<void> {
    await takeUp?.().catch((error: Error) => this.#log.error(error));
  }

  async #markOpened(follower: Follower): Promise<void> {
    if (!this.#has(follower) || Date.now() - follower.markedAt < MARK_MS) return;
    follower.markedAt = Date.now();
    await follower.store.markOpened(follower.id);
  }
}
