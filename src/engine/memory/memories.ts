// The way into memory. All else of it loads on use.
import type { LoadedConfig } from '../config/load.ts';
import type { Event } from '../conversation/events.ts';
import { hostsOf } from '../conversation/hosts.ts';
import type { MemoryScope } from '../conversation/memories.ts';
import { errorText } from '../conversation/messages.ts';
import type { Journal } from '../store/journal.ts';
import type { StoredMemory } from '../store/memory-rows.ts';
import type { Finder } from './finder.ts';
import { MAY_STATE, mayTeach } from './last-turn.ts';
import type { Learner } from './learner.ts';
import type { MemoryParts } from './parts.ts';
import type { MemoryBook } from './types.ts';

/** The index is renewed this long after a change. `belay run` has ended by then, and skips it. */
const REFRESH_MS = 200;

export class Memories {
  readonly #parts: MemoryParts;
  readonly #listeners = new Set<() => void>();
  readonly #running = new Set<Promise<unknown>>();
  /** By a running turn's log. */
  readonly #turnConfigs = new WeakMap<readonly Event[], LoadedConfig>();
  #writers?: Promise<{ book: MemoryBook; learner: Learner }>;
  #finder?: Finder;
  #refreshing?: NodeJS.Timeout;
  #givingWay = new AbortController();
  #prepared = false;
  #closed = false;

  constructor(parts: MemoryParts) {
    this.#parts = parts;
  }

  async book(): Promise<MemoryBook> {
    return (await this.#load()).book;
  }

  /** After this process has learned, edited or forgotten something. Returns how to stop. */
  onChange(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** A turn begins. It ends the request for learning, as a local server may take one at a time. */
  giveWay(): void {
    this.#givingWay.abort();
  }

  /** A turn's lesson goes to the service that it ran on, whatever the default is by its end. */
  learnWith(config: LoadedConfig, { events }: Journal): void {
    this.#turnConfigs.set(events, config);
  }

  /** While the user types, so that the first message does not wait for the index. */
  prepare(): void {
    if (this.#prepared || this.#closed) return;
    this.#prepared = true;
    const index = async (): Promise<void> => {
      if (this.#parts.config().memory.enabled) await this.#find('', []);
    };
    // If it fails, the first recall says why.
    this.#track(index().catch(() => {}));
  }

  /** Before each round. It adds to the log once for a message at most, and never rejects. */
  async recall(config: LoadedConfig, journal: Journal, conversation: string): Promise<void> {
    const last = journal.events.findLast(
      ({ type }) => type === 'user' || type === 'round' || type === 'recall',
    );
    if (!config.memory.enabled || last?.type !== 'user' || last.compact) return;
    const { ports, secrets } = this.#parts;
    try {
      if (MAY_STATE.test(last.text)) {
        const text = (await import('./statements.ts')).noteOn(last.text, secrets);
        if (text) journal.append({ type: 'note', text });
      }
      const found = await this.#find(last.text, hostsOf(last.targets ?? []));
      if (found.length === 0) return;
      const { itemsFor } = await import('./recall.ts');
      const items = itemsFor(found, journal, conversation, secrets);
      if (items.length > 0 && journal.progress.lastMessage === last) {
        journal.append({ type: 'recall', items });
      }
    } catch (error) {
      ports.log.warn(`Nothing was recalled: ${errorText(error)}`);
    }
  }

  /** Starts to learn in the background, if the last turn of `events` did real work. */
  afterTurn(conversation: string, log: readonly Event[]): void {
    const events = mayTeach(log) ? [...log] : undefined;
    if (!events && !this.#writers) return;
    if (this.#givingWay.signal.aborted && !this.#closed) this.#givingWay = new AbortController();
    const { signal } = this.#givingWay;
    const config = this.#turnConfigs.get(log);
    this.#inBackground(async (learner) => {
      if (events) await learner.learnFromLog(conversation, events, config);
      await learner.askModel(signal);
    });
  }

  /** The changes of some turns were undone. */
  afterUndo(conversation: string): void {
    this.#inBackground((learner) => learner.afterUndo(conversation));
  }

  /** Resolves once nothing is being learned. */
  async idle(): Promise<void> {
    await this.#parts.turnsEnded();
    while (this.#running.size > 0) await Promise.all(this.#running);
  }

  /** Waits for what is being written, but not for the model. */
  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#refreshing);
    this.giveWay();
    await Promise.all(this.#running);
  }

  async #find(message: string, hosts: string[]): Promise<StoredMemory[]> {
    const { store, ports } = this.#parts;
    const [folder] = ports.folders();
    const scopes: MemoryScope[] = [
      { kind: 'user' },
      ...(folder ? [{ kind: 'workspace', folder } as const] : []),
      ...hosts.map((host) => ({ kind: 'host', host }) as const),
    ];
    const checksum = await store.memories.checksum(scopes);
    if (checksum === 0) return [];
    this.#prepared = true;
    const [{ Finder }, rows] = await Promise.all([import('./finder.ts'), store.memories.rows()]);
    return (this.#finder ??= new Finder(rows)).find(message, scopes, checksum);
  }

  #inBackground(work: (learner: Learner) => Promise<void>): void {
    const learn = async (): Promise<void> => {
      if (!this.#closed && this.#parts.config().memory.enabled) {
        await work((await this.#load()).learner);
      }
    };
    const { log } = this.#parts.ports;
    this.#track(learn().catch((error) => log.info(`Nothing was learned: ${errorText(error)}`)));
  }

  #track(work: Promise<void>): void {
    const running = work.finally(() => this.#running.delete(running));
    this.#running.add(running);
  }

  #changed(): void {
    for (const listener of this.#listeners) listener();
    // If it fails, the next recall says why.
    const refresh = (): void => void this.#finder?.refresh().catch(() => {});
    clearTimeout(this.#refreshing);
    if (!this.#closed) this.#refreshing = setTimeout(refresh, REFRESH_MS).unref();
  }

  #load(): Promise<{ book: MemoryBook; learner: Learner }> {
    return (this.#writers ??= import('./writers.ts').then(({ openWriters }) =>
      openWriters(this.#parts, () => this.#changed()),
    ));
  }
}
