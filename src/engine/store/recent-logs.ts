import type { Event } from '../conversation/events.ts';
import { keyOf } from './overview.ts';
import type { Store } from './store.ts';

const KEPT = 3;

/** The logs of the last few turns' conversations, so that the next turn reads only what is new. */
export class RecentLogs {
  readonly #logs = new Map<string, Event[]>();

  /** The whole log, which the caller then owns. */
  async take(store: Store, id: string): Promise<Event[]> {
    const known = this.#logs.get(keyOf({ owner: store.owner, id })) ?? [];
    this.forget(store, id);
    const last = known.at(-1);
    if (last) {
      const [same, ...news] = await store.eventsAfter(id, last.seq - 1);
      // Another window may have deleted the conversation, and begun it again.
      if (JSON.stringify(same) === JSON.stringify(last)) return known.concat(news);
    }
    return store.eventsAfter(id, 0);
  }

  keep({ owner }: Store, id: string, stored: Event[]): void {
    this.#logs.set(keyOf({ owner, id }), stored);
    for (const oldest of [...this.#logs.keys()].slice(0, -KEPT)) this.#logs.delete(oldest);
  }

  forget({ owner }: Store, id: string): void {
    this.#logs.delete(keyOf({ owner, id }));
  }
}
