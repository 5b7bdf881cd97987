// What learning costs goes into the log of the conversation that it learns from, and so counts in
// its cost and its budget.
import { errorText } from '../conversation/messages.ts';
import { addUsage, NO_USAGE, tokensOf, type Usage } from '../conversation/usage.ts';
import type { Log } from '../ports.ts';
import type { Store } from '../store/store.ts';
import { betweenTurns } from '../undo/between-turns.ts';

const WITH_TOTAL = ['reply', 'spent', 'learned'] as const;

export class Bills {
  readonly #store: Store;
  readonly #log: Log;
  /** By conversation. */
  readonly #open = new Map<string, Usage>();

  constructor(store: Store, log: Log) {
    this.#store = store;
    this.#log = log;
  }

  add(conversation: string, usage?: Usage): void {
    if (!usage || tokensOf(usage) === 0) return;
    this.#open.set(conversation, addUsage(this.#open.get(conversation) ?? NO_USAGE, usage));
  }

  /** The bill of a conversation in which a turn runs stays open until the next call. */
  async settle(): Promise<void> {
    for (const [conversation, usage] of this.#open) {
      try {
        if (await this.#store.get(conversation)) await this.#append(conversation, usage);
        this.#open.delete(conversation);
      } catch (error) {
        this.#log.info(`The cost of learning is not counted yet: ${errorText(error)}`);
      }
    }
  }

  #append(conversation: string, usage: Usage): Promise<void> {
    return betweenTurns(this.#store, conversation, async (note) => {
      const total = addUsage(await this.#totalOf(conversation), usage);
      await note({ type: 'learned', usage, total });
    });
  }

  async #totalOf(conversation: string): Promise<Usage> {
    const lastOfEach = await Promise.all(
      WITH_TOTAL.map((type) => this.#store.lastEvent(conversation, type)),
    );
    const counted = lastOfEach.filter((event) => event !== undefined && 'total' in event);
    return counted.sort((one, other) => one.seq - other.seq).at(-1)?.total ?? NO_USAGE;
  }
}
