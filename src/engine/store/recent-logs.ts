import type { Event } from '../conversation/events.ts';
import type { Journal, Views } from './journal.ts';
import { keyOf } from './overview.ts';
import type { Store } from './store.ts';

const KEPT = 3;

export interface KeptLog {
  events: Event[];
  views?: Views;
}

/** The logs of the last few turns' conversations, so that the next turn reads only what is new. */
export class RecentLogs {
  readonly #logs = new Map<string, KeptLog>();

  /** The whole log, which the caller then owns. */
  async take(store: Store, id: string): Promise<KeptLog> {
    const known = this.#logs.get(keyOf({ owner: store.owner, id }));
    this.forget(store, id);
    const last = known?.events.at(-1);
    if (known && last) {
      const [same, ...news] = await store.eventsAfter(id, last.seq - 1);
      // Another window may have deleted the conversation, and begun it again.
      const goesOn = JSON.stringify(same) === JSON.stringify(last);
      if (goesOn) return { ...known, events: known.events.concat(news) };
    }
    return { events: await store.eventsAfter(id, 0) };
  }

  keep({ owner }: Store, id: string, journal: Journal): void {
    const { events, progress, request, storedCount: count } = journal;
    // After a write that failed, the views know more than the store does.
    const views = count === events.length ? { progress, request, count } : undefined;
    this.#logs.set(keyOf({ owner, id }), { events: events.slice(0, count), views });
    for (const oldest of [...this.#logs.keys()].slice(0, -KEPT)) this.#logs.delete(oldest);
  }

  forget({ owner }: Store, id: string): void {
    this.#logs.delete(keyOf({ owner, id }));
  }
}
