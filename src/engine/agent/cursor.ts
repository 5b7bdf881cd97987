import { type Event, isDelta } from '../conversation/events.ts';

/** Hands one listener each part of a log once, whether it comes from memory or from the store. */
export class Cursor {
  readonly #listener: (event: Event) => void;
  /** The last event passed on and, as a delta may still grow, how much of its text. */
  #seq = 0;
  #characters = 0;

  constructor(listener: (event: Event) => void, last?: Event) {
    this.#listener = listener;
    if (last) this.#moveTo(last);
  }

  get seq(): number {
    return this.#seq;
  }

  /** `events` are consecutive, and start no later than the one after the last passed on. */
  catchUp(events: readonly Event[]): void {
    const first = events[0]?.seq ?? 0;
    for (const event of events.slice(Math.max(0, this.#seq - first))) {
      const news = this.#newsIn(event);
      if (!news) continue;
      this.#moveTo(event);
      this.#listener(news);
    }
  }

  /** Forgets events after `seq`, which were never stored, so that their numbers can be reused. */
  rewindTo(seq: number): void {
    if (seq >= this.#seq) return;
    this.#seq = seq;
    this.#characters = Infinity;
  }

  #newsIn(event: Event): Event | undefined {
    if (event.seq > this.#seq) return { ...event };
    const grew = event.seq === this.#seq && isDelta(event) && event.text.length > this.#characters;
    return grew ? { ...event, text: event.text.slice(this.#characters) } : undefined;
  }

  #moveTo(event: Event): void {
    this.#seq = event.seq;
    this.#characters = isDelta(event) ? event.text.length : 0;
  }
}
