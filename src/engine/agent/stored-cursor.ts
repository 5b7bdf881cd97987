import { type Event, isDelta } from '../conversation/events.ts';
import { ProblemError } from '../conversation/messages.ts';

/** After the stored event `seq`, and so many characters into the deltas that follow it. */
export interface Position {
  seq: number;
  characters: number;
}

export type StreamListener = (event: Event, position: string) => void;

/** Takes `12` or `12.340`. */
export function parsePosition(text: string | number): Position {
  const [, seq, characters = 0] = /^(\d{1,9})(?:\.(\d{1,9}))?$/.exec(String(text)) ?? [];
  if (seq === undefined) throw new ProblemError({ code: 'bad-position' });
  return { seq: Number(seq), characters: Number(characters) };
}

/**
 * Gives positions that hold on any instance, also after a crash. Deltas go out at once, and all
 * else only when it is stored. So a crash can lose nothing that was passed on but deltas, and
 * whoever takes the turn up writes another event first, from which the count starts anew.
 */
export class StoredCursor {
  readonly #listener: StreamListener;
  #passed: Position;
  /** The last stored event that has been read, and the characters between `#passed.seq` and its end. */
  #read: Position;

  constructor(listener: StreamListener, after: Position) {
    this.#listener = listener;
    this.#passed = after;
    this.#read = { seq: after.seq, characters: 0 };
  }

  get seq(): number {
    return this.#read.seq;
  }

  /** `events` are consecutive, and start no later than the one after `seq`. */
  catchUp(events: readonly Event[], stored: number): void {
    let { characters } = this.#read;
    for (const event of events.slice(Math.max(0, this.seq + 1 - (events[0]?.seq ?? 0)))) {
      if (isDelta(event)) {
        const text = event.text.slice(Math.max(0, this.#passed.characters - characters));
        characters += event.text.length;
        if (text) this.#pass({ ...event, text }, { seq: this.#passed.seq, characters });
      } else {
        if (event.seq > stored) return;
        characters = 0;
        this.#pass({ ...event }, { seq: event.seq, characters });
      }
      if (event.seq <= stored) this.#read = { seq: event.seq, characters };
    }
  }

  #pass(event: Event, position: Position): void {
    this.#passed = position;
    const { seq, characters } = position;
    this.#listener(event, characters > 0 ? `${seq}.${characters}` : String(seq));
  }
}
