import { setTimeout as sleep } from 'node:timers/promises';
import { type Event, isInTurn } from '../conversation/events.ts';
import { ProblemError } from '../conversation/messages.ts';
import type { Log } from '../ports.ts';
import { Attachments } from '../store/attachments.ts';
import type { Journal } from '../store/journal.ts';
import { keyOf, type Overview } from '../store/overview.ts';
import { RecentLogs } from '../store/recent-logs.ts';
import { Followers } from './followers.ts';
import { Poll } from './poll.ts';
import { type Input, letterOf, Session, type SessionParts } from './session.ts';

const INBOX_POLL_MS = 250;
/** The wait for a letter to be read grows, since a dead holder's lease may take minutes to end. */
const LETTER_WAIT_MS = { first: 100, longest: 1000 };
const TEAM_WAIT_MS = 1500;
const RESUME_TRIES_PER_LEASE = 40;

/** Who acts, and what their turns run with. */
export interface Actor extends Pick<SessionParts, 'store' | 'caller' | 'runTurn'> {
  /** Where this owner's attachments lie. */
  home: string;
  /** A turn has ended here. Its `done` is the last of `events`. */
  afterTurn(conversation: string, events: readonly Event[]): void;
}

/** The last letter that was left for a conversation's holder. */
interface Posted {
  actor: Actor;
  letter: string;
  /** Resolves when it has been read, and all before it. */
  read: Promise<void>;
}

type Use = (session: Session) => Promise<void>;

function keyFor({ store }: Actor, id: string): string {
  return keyOf({ owner: store.owner, id });
}

/**
 * Gets input to whoever runs a conversation: a session here, a new one, or another window. There
 * is one for all owners, and it keeps nothing for an owner who is idle.
 */
export class Sessions {
  readonly followers: Followers;
  readonly logs = new RecentLogs();
  readonly #overview: Overview;
  readonly #log: Log;
  readonly #running = new Map<string, { id: string; session: Session; ended: Promise<void> }>();
  /** One conversation's inputs are handled one at a time, in order. */
  readonly #queues = new Map<string, Promise<unknown>>();
  readonly #posted = new Map<string, Posted>();
  /** For open turns that another window held when they were to be resumed. */
  readonly #resumeTimers = new Map<string, NodeJS.Timeout>();
  readonly #inboxPoll: Poll;
  #closed = false;

  constructor(overview: Overview, log: Log) {
    this.#overview = overview;
    this.#log = log;
    this.followers = new Followers(overview, (key) => this.#running.get(key)?.session.journal, log);
    const isNeeded = (): boolean => this.#running.size > 0;
    this.#inboxPoll = new Poll(INBOX_POLL_MS, isNeeded, () => this.#readInboxes(), log);
  }

  /** Those that run here. */
  list(): Session[] {
    return [...this.#running.values()].map(({ session }) => session);
  }

  journalOf(actor: Actor, id: string): Journal | undefined {
    return this.#running.get(keyFor(actor, id))?.session.journal;
  }

  /** This window shows or runs it. */
  isOpen(actor: Actor, id: string): boolean {
    const key = keyFor(actor, id);
    return this.#running.has(key) || this.followers.isFollowed(key);
  }

  /**
   * Resolves once the input is in the log. It keeps its place in line while it is being made. A
   * team's request cannot wait for a dead holder's lease to end, so there the inbox will do.
   */
  async deliver(actor: Actor, id: string, makeInput: () => Input | Promise<Input>): Promise<void> {
    const posted = await this.#inOrder(actor, id, async () => {
      const input = await makeInput();
      const use: Use = (session) => session.accept(input, actor.caller);
      const isBehindLetters = this.#posted.has(keyFor(actor, id));
      if (!isBehindLetters && (await this.#tryHere(actor, id, use))) return undefined;
      return this.#post(actor, id, input);
    });
    if (!posted || !actor.caller.role) return posted?.read;
    const read = posted.read.catch((error: Error) => this.#log.error(error));
    await Promise.race([read, sleep(TEAM_WAIT_MS, undefined, { ref: false })]);
  }

  /** Picks up a turn that was left open, if there is one. False while somebody else holds it. */
  async takeUp(actor: Actor, id: string): Promise<boolean> {
    const last = await actor.store.lastEvent(id);
    if (!last || !isInTurn(last)) return true;
    const use: Use = (session) => session.accept({ type: 'resume' });
    return this.#inOrder(actor, id, () => this.#tryHere(actor, id, use));
  }

  /** The same, now or once its holder is gone. */
  async resume(actor: Actor, id: string): Promise<void> {
    if (await this.takeUp(actor, id)) return;
    const key = keyFor(actor, id);
    const again = (): void => {
      this.#resumeTimers.delete(key);
      if (!this.#closed) this.resume(actor, id).catch((error: Error) => this.#log.error(error));
    };
    clearTimeout(this.#resumeTimers.get(key));
    const ms = actor.store.leaseMs / RESUME_TRIES_PER_LEASE;
    this.#resumeTimers.set(key, setTimeout(again, ms).unref());
  }

  /** Resolves when this conversation's turn here, if any, has ended and is stored. */
  async idle(actor: Actor, id: string): Promise<void> {
    await this.#running.get(keyFor(actor, id))?.ended;
  }

  /** Resolves once each turn here that has shown its `done` is stored and handed on. */
  async turnsEnded(): Promise<void> {
    const ending = [...this.#running.values()].filter(
      ({ session }) => !session.journal.progress.open,
    );
    await Promise.all(ending.map(({ ended }) => ended));
  }

  /** Ends a turn that nobody runs any more. Rejects if one runs, here or in another window. */
  settle(actor: Actor, id: string): Promise<void> {
    return this.#inOrder(actor, id, async () => {
      const session = this.#running.get(keyFor(actor, id))?.session;
      // One that has just been stopped is waited for.
      if (session?.takesInput && session.journal.progress.open) {
        throw new ProblemError({ code: 'busy' });
      }
      await this.idle(actor, id);
      const last = await actor.store.lastEvent(id);
      if (!last || !isInTurn(last)) return;
      const isOurs = await this.#start(actor, id, (session) => session.accept({ type: 'stop' }));
      if (!isOurs) throw new ProblemError({ code: 'busy' });
      await this.idle(actor, id);
    });
  }

  /** Ends a turn with `error`, unless somebody holds it or its log has grown past `last`. */
  failIfLeft(actor: Actor, id: string, last: number, error: Error): Promise<void> {
    return this.#inOrder(actor, id, async () => {
      if (this.journalOf(actor, id)) return;
      await this.#start(actor, id, async (session) =>
        session.journal.events.length === last ? session.fail(error) : session.shutDown(),
      );
      await this.idle(actor, id);
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    for (const timer of this.#resumeTimers.values()) clearTimeout(timer);
    await Promise.all(this.#queues.values());
    for (const session of this.list()) session.shutDown();
    await Promise.all([...this.#running.values()].map(({ ended }) => ended));
    await Promise.all([this.#inboxPoll.end(), this.followers.close()]);
  }

  #inOrder<Result>(actor: Actor, id: string, work: () => Promise<Result>): Promise<Result> {
    if (this.#closed) return Promise.reject(new Error('Belay is closed.'));
    const key = keyFor(actor, id);
    const result = (this.#queues.get(key) ?? Promise.resolve()).then(work);
    const queue = Promise.allSettled([result]).then(() => {
      if (this.#queues.get(key) === queue) this.#queues.delete(key);
    });
    this.#queues.set(key, queue);
    return result;
  }

  async #tryHere(actor: Actor, id: string, use: Use): Promise<boolean> {
    const running = this.#running.get(keyFor(actor, id));
    if (running?.session.takesInput) {
      await use(running.session);
      return true;
    }
    await running?.ended;
    return this.#start(actor, id, use);
  }

  async #post(actor: Actor, id: string, input: Input): Promise<Posted | undefined> {
    const key = keyFor(actor, id);
    const letter = await actor.store.inbox.post(id, letterOf(input, actor.caller));
    if (!letter) return undefined;
    const read = this.#posted.get(key)?.read ?? this.#untilRead(actor, id);
    this.#posted.set(key, { actor, letter, read });
    return { actor, letter, read };
  }

  async #untilRead(actor: Actor, id: string): Promise<void> {
    const key = keyFor(actor, id);
    for (let ms = LETTER_WAIT_MS.first; ; ms *= 1.2) {
      await sleep(Math.min(ms, LETTER_WAIT_MS.longest));
      if (this.#closed || (await this.#inOrder(actor, id, () => this.#isRead(key, id)))) return;
    }
  }

  /** The holder may finish or die before it reads its inbox, and then the turn is ours to run. */
  async #isRead(key: string, id: string): Promise<boolean> {
    const posted = this.#posted.get(key) as Posted;
    const { actor, letter } = posted;
    this.#posted.delete(key);
    if (!(await actor.store.inbox.letters(id)).some((each) => each.id === letter)) return true;
    await this.#tryHere(actor, id, (session) => session.readInbox());
    this.#posted.set(key, posted);
    return false;
  }

  async #readInboxes(): Promise<void> {
    const waiting = await this.#overview.withLetters();
    for (const { id, session } of this.#running.values()) {
      if (waiting.has(id)) session.readInbox().catch((error) => session.fail(error));
    }
  }

  async #start(actor: Actor, id: string, use: Use): Promise<boolean> {
    const { home, store, caller, runTurn, afterTurn } = actor;
    const key = keyFor(actor, id);
    const lease = await store.takeLease(id);
    if (!lease) return false;
    const reading = Promise.all([store.get(id), this.logs.take(store, id)]);
    const [entry, { events, views }] = await reading.catch(async (error: unknown) => {
      await store.releaseLease(lease);
      throw error;
    });
    const session = new Session({
      store,
      lease,
      lineage: entry?.lineage ?? id,
      caller,
      runTurn,
      log: this.#log,
      events,
      views,
      attachments: new Attachments(home, id),
      onChange: (stored) => this.followers.onChange(key, events, stored),
    });
    const before = events.length;
    const used = use(session);
    const ended = used
      .catch((error) => session.fail(error))
      .then(() => session.run())
      .then(() => {
        this.#running.delete(key);
        this.#inboxPoll.update();
        this.logs.keep(store, id, session.journal);
        this.followers.onEnd(key, session.journal);
        if (events.length > before && events.at(-1)?.type === 'done') afterTurn(id, events);
      });
    this.#running.set(key, { id, session, ended });
    this.#inboxPoll.update();
    await used;
    return true;
  }
}
