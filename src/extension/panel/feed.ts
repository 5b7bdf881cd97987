import type { Conversations } from '../../engine/agent/conversations.ts';
import type { Event, Page } from '../../engine/conversation/events.ts';

const FRAME_MS = 16;

/** One conversation's live events, handed on in at most one batch a frame. */
export class Feed {
  /** The newest event so far, apart from what learning adds in the background. */
  last: Event | undefined;
  readonly #deliver: (events: Event[]) => void;
  #batch: Event[] = [];
  #pause: NodeJS.Timeout | undefined;
  #unfollow: (() => void) | undefined;
  #disposed = false;

  constructor(deliver: (events: Event[]) => void) {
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
    this.#pause ??= setTimeout(() => this.#flush(), 0);
  }

  #flush(): void {
    const events = this.#batch.splice(0);
    this.#pause = events.length > 0 ? setTimeout(() => this.#flush(), FRAME_MS) : undefined;
    if (events.length > 0) this.#deliver(events);
  }

  dispose(): void {
    this.#disposed = true;
    this.#unfollow?.();
    clearTimeout(this.#pause);
  }
}
