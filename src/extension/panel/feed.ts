import { setTimeout as sleep } from 'node:timers/promises';
import type { Conversations } from '../../engine/agent/conversations.ts';
import type { Event, Page } from '../../engine/conversation/events.ts';

const FRAME_MS = 16;

/** Resolves once the batch has arrived, and never rejects. */
type Deliver = (events: Event[]) => Promise<void>;

/**
 * One conversation's live events, handed on in at most one batch a frame. A window that is slow to
 * take them gets fewer and larger ones, so that it never falls behind.
 */
export class Feed {
  /** The newest event so far, apart from what learning adds in the background. */
  last: Event | undefined;
  readonly #deliver: Deliver;
  #batch: Event[] = [];
  #isFlowing = false;
  #unfollow: (() => void) | undefined;
  #disposed = false;

  constructor(deliver: Deliver) {
    this.#deliver = deliver;
  }

  /** Resolves to the page that the events follow on, or to nothing if disposed of meanwhile. */
  async start(conversations: Conversations, id: string): Promise<Page | undefined> {
    const { unfollow, ...page } = await conversations.follow(id, (event) => this.#add(event));
    if (this.#disposed) {
      unfollow();
      return undefined;
    }
    this.#unfollow = unfollow;
    this.last = page.events.findLast(({ type }) => type !== 'learned');
    return page;
  }

  #add(event: Event): void {
    if (event.type !== 'learned') this.last = event;
    this.#batch.push(event);
    if (!this.#isFlowing) void this.#flow();
  }

  async #flow(): Promise<void> {
    this.#isFlowing = true;
    // Events come in bursts, and the page that they follow on may not have been sent yet.
    await sleep(0);
    while (this.#batch.length > 0 && !this.#disposed) {
      await Promise.all([this.#deliver(this.#batch.splice(0)), sleep(FRAME_MS)]);
    }
    this.#isFlowing = false;
  }

  dispose(): void {
    this.#disposed = true;
    this.#unfollow?.();
  }
}
