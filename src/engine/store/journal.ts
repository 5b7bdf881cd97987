import { type Delta, type Event, type EventBody, isDelta } from '../conversation/events.ts';
import { Progress } from '../conversation/progress.ts';
import { RequestView } from '../conversation/request.ts';
import { addUsage, type Usage } from '../conversation/usage.ts';

/** Events are stored in batches, off the path of a round. What must be on disk calls `flush`. */
const DELAY_MS = 50;
const DELTA_DELAY_MS = 1000;
/** Each delta costs a listener the length of what it is joined to. */
const MAX_JOINED_CHARACTERS = 8000;

export interface JournalHooks {
  write(batch: Event[]): Promise<void>;
  onAppend(): void;
  /** A write in the background failed. */
  onError(error: unknown): void;
}

/** What a log's first `count` events come to. */
export interface Views {
  progress: Progress;
  request: RequestView;
  count: number;
}

function continues(last: Delta, next: Delta): boolean {
  if (last.text.length > MAX_JOINED_CHARACTERS) return false;
  if (last.type === 'output' && next.type === 'output') return last.call === next.call;
  return last.type === next.type;
}

/** A conversation's log in the hands of its lease holder, with its views kept up to date. */
export class Journal {
  readonly progress: Progress;
  readonly request: RequestView;
  readonly events: Event[];
  readonly #hooks: JournalHooks;
  /** How many events are on disk, and how many are on their way and so can no longer grow. */
  #stored: number;
  #sealed: number;
  #writing = Promise.resolve();
  #timer?: NodeJS.Timeout;
  #dueAt = Infinity;

  /** With the `views` of an earlier journal, a long log is not gone through again. */
  constructor(events: Event[], hooks: JournalHooks, views?: Views) {
    this.progress = views?.progress ?? new Progress();
    this.request = views?.request ?? new RequestView();
    this.#hooks = hooks;
    this.events = events;
    this.#stored = this.#sealed = events.length;
    for (const event of events.slice(views?.count)) this.#updateViews(event);
  }

  get storedCount(): number {
    return this.#stored;
  }

  append(body: EventBody): void {
    const event: Event = { seq: this.events.length + 1, at: Date.now(), ...body };
    const last = this.events.length > this.#sealed ? this.events.at(-1) : undefined;
    if (last && isDelta(last) && isDelta(event) && continues(last, event)) last.text += event.text;
    else this.events.push(event);
    this.#updateViews(event);
    this.#flushWithin(isDelta(event) ? DELTA_DELAY_MS : DELAY_MS);
    this.#hooks.onAppend();
  }

  /** Counts a request that leaves no reply in this log. */
  spend(usage: Usage | undefined): void {
    if (usage) this.append({ type: 'spent', usage, total: addUsage(this.progress.usage, usage) });
  }

  flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#dueAt = Infinity;
    const write = (): Promise<void> => this.#write();
    this.#writing = this.#writing.then(write, write);
    return this.#writing;
  }

  async #write(): Promise<void> {
    const batch = this.events.slice(this.#stored);
    if (batch.length === 0) return;
    this.#sealed = this.events.length;
    await this.#hooks.write(batch);
    this.#stored += batch.length;
  }

  #flushWithin(ms: number): void {
    const dueAt = Date.now() + ms;
    if (dueAt >= this.#dueAt) return;
    this.#dueAt = dueAt;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.flush().catch(this.#hooks.onError), ms);
  }

  #updateViews(event: Event): void {
    this.progress.apply(event);
    this.request.apply(event);
  }
}
