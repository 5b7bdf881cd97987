import { Account, type Shared } from '../agent/account.ts';
import type { Store } from '../store/store.ts';

/** Long enough for what a turn teaches to be learned, and an ended command's output to be read. */
const IDLE_MS = 600_000;

/** The accounts of active users. One that nothing uses is left to the garbage collector. */
export class Accounts {
  readonly #shared: Shared;
  readonly #store: Store;
  /** A view, a turn or a listener may hold one for longer, and then there must be no second. */
  readonly #known = new Map<string, WeakRef<Account>>();
  /** With the time of their last use. */
  readonly #held = new Map<Account, number>();

  constructor(shared: Shared, store: Store) {
    this.#shared = shared;
    this.#store = store;
  }

  of(owner: string): Account {
    const account =
      this.#known.get(owner)?.deref() ?? new Account(this.#shared, this.#store.of(owner));
    this.#known.set(owner, new WeakRef(account));
    this.#held.set(account, Date.now());
    return account;
  }

  /** How many are held. */
  get size(): number {
    return this.#held.size;
  }

  dropIdle(): void {
    const running = new Set(this.#shared.sessions.list().map(({ caller }) => caller.owner));
    for (const [owner, reference] of this.#known) {
      const account = reference.deref();
      if (!account) this.#known.delete(owner);
      else if (running.has(owner) || account.agent.background.list().length > 0) this.of(owner);
    }
    for (const [account, usedAt] of this.#held) {
      if (Date.now() - usedAt > IDLE_MS) this.#held.delete(account);
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#known.values()].map((reference) => reference.deref()?.close()));
  }
}
