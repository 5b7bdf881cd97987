import { randomUUID } from 'node:crypto';
import type { Answer, ConversationSummary, Event, Page } from '../conversation/events.ts';
import { ProblemError } from '../conversation/messages.ts';
import type { Ports } from '../ports.ts';
import { Attachments } from '../store/attachments.ts';
import type { ListOptions, Store } from '../store/store.ts';
import { Follower } from './follower.ts';
import type { TurnRunner } from './session.ts';
import { Sessions } from './sessions.ts';

export const MAX_MESSAGE_CHARACTERS = 1_000_000;
const TITLE_CHARACTERS = 80;
/** How often to look at what other windows have written. */
const POLL_MS = 500;

interface Parts {
  home: string;
  store: Store;
  ports: Pick<Ports, 'folders' | 'log'>;
  runTurn: TurnRunner;
}

function toTitle(text: string): string {
  const line = text.trimStart().split('\n', 1)[0] ?? '';
  return line
    .slice(0, TITLE_CHARACTERS)
    .replace(/\p{Surrogate}$/u, '')
    .trim();
}

/** What a host can do with conversations. It works alike whichever window runs the turn. */
export class Conversations {
  readonly #parts: Parts;
  readonly #sessions: Sessions;
  readonly #followers = new Map<Follower, string>();
  /** Open turns that another window held when they were to be resumed. */
  readonly #toResume = new Set<string>();
  readonly #poll: NodeJS.Timeout;

  constructor(parts: Parts) {
    this.#parts = parts;
    const { log } = parts.ports;
    this.#sessions = new Sessions({
      ...parts,
      log,
      onAppend: (id, { events }) => this.#eachFollower(id, (each) => each.catchUp(events)),
      onEnd: (id, { storedCount }) => this.#eachFollower(id, (each) => each.rewindTo(storedCount)),
    });
    const poll = (): unknown => this.#watchOtherWindows().catch((error: Error) => log.error(error));
    this.#poll = setInterval(poll, POLL_MS).unref();
  }

  /** Nothing is stored under it before the first message. */
  newId(): string {
    return randomUUID();
  }

  /** Starts a turn, or joins the next round of the running one. Resolves once it is stored. */
  async send(id: string, text: string): Promise<void> {
    if (!text.trim()) return;
    if (text.length > MAX_MESSAGE_CHARACTERS) {
      throw new ProblemError({ code: 'too-long', args: { limit: MAX_MESSAGE_CHARACTERS } });
    }
    const { store, ports } = this.#parts;
    const create = (): Promise<void> => store.create(id, ports.folders()[0] ?? '', toTitle(text));
    await this.#sessions.deliver(id, { type: 'message', text, at: Date.now() }, create);
  }

  /** Goes on after a limit or Stop, or tries again after a failure. */
  continue(id: string): Promise<void> {
    return this.#sessions.deliver(id, { type: 'continue' });
  }

  stop(id: string): Promise<void> {
    return this.#sessions.deliver(id, { type: 'stop' });
  }

  /** `approval` is the event's `seq`, and `edited` the text accepted in place of the proposed. */
  answer(id: string, approval: number, answer: Answer, edited?: string): Promise<void> {
    return this.#sessions.deliver(id, { type: 'answer', approval, answer, edited });
  }

  /** Picks up a turn that a reload or a crash left open, now or once its holder is gone. */
  async resume(id: string): Promise<void> {
    this.#toResume.delete(id);
    const last = await this.#parts.store.lastEvent(id);
    if (!last || last.type === 'done') return;
    if (!(await this.#sessions.deliverHere(id, { type: 'resume' }))) this.#toResume.add(id);
  }

  /** Resolves to the last page. Every later event then goes to `listener`. */
  async follow(id: string, listener: (event: Event) => void): Promise<Page & { unfollow(): void }> {
    const last = await this.#parts.store.lastEvent(id);
    const page = await this.earlier(id, (last?.seq ?? 0) + 1);
    const follower = new Follower(listener, page.events.at(-1));
    // Not before the caller has had the page.
    const begin = setImmediate(() => {
      this.#followers.set(follower, id);
      follower.catchUp(this.#sessions.journalOf(id)?.events ?? []);
    });
    const unfollow = (): void => {
      clearImmediate(begin);
      this.#followers.delete(follower);
    };
    return { ...page, unfollow };
  }

  earlier(id: string, before: number): Promise<Page> {
    return this.#parts.store.pageBefore(id, before);
  }

  get(id: string): Promise<ConversationSummary | undefined> {
    return this.#parts.store.get(id);
  }

  /** Those begun in one of the open folders, newest first. */
  list(options: ListOptions): Promise<ConversationSummary[]> {
    const folders = this.#parts.ports.folders();
    return this.#parts.store.list(folders.length > 0 ? folders : [''], options);
  }

  async rename(id: string, title: string): Promise<void> {
    if (title.trim()) await this.#parts.store.rename(id, toTitle(title));
  }

  async delete(id: string): Promise<void> {
    if (this.#sessions.journalOf(id)) await this.stop(id);
    await this.#sessions.idle(id);
    await this.#parts.store.delete(id);
    await new Attachments(this.#parts.home, id).removeAll();
  }

  /** The text behind a `FileChange`'s `before` or `after`. */
  attachment(id: string, name: string): Promise<string> {
    return new Attachments(this.#parts.home, id).read(name);
  }

  async close(): Promise<void> {
    clearInterval(this.#poll);
    await this.#sessions.close();
  }

  #eachFollower(id: string, action: (follower: Follower) => void): void {
    for (const [follower, followed] of this.#followers) {
      try {
        if (followed === id) action(follower);
      } catch (error) {
        // A listener's fault is not the turn's.
        this.#parts.ports.log.error(error as Error);
      }
    }
  }

  async #watchOtherWindows(): Promise<void> {
    for (const [follower, id] of this.#followers) {
      if (this.#sessions.journalOf(id)) continue;
      const events = await this.#parts.store.eventsAfter(id, follower.seq);
      if (this.#followers.has(follower)) follower.catchUp(events);
    }
    for (const id of Array.from(this.#toResume)) await this.resume(id);
  }
}
