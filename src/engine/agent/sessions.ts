import { setTimeout as sleep } from 'node:timers/promises';
import { type Event, isInTurn } from '../conversation/events.ts';
import { ProblemError } from '../conversation/messages.ts';
import type { Log } from '../ports.ts';
import { Attachments } from '../store/attachments.ts';
import type { Journal } from '../store/journal.ts';
import { RecentLogs } from '../store/recent-logs.ts';
import type { Store } from '../store/store.ts';
import type { Followers } from './followers.ts';
import { type Input, Session, type TurnRunner } from './session.ts';

const RETRY_MS = 100;

export interface SessionsParts {
  home: string;
  store: Store;
  runTurn: TurnRunner;
  /** A turn has ended here. Its `done` is the last of `events`. */
  afterTurn(conversation: string, events: readonly Event[]): void;
  log: Log;
  followers: Followers;
}

/** Gets input to whoever runs a conversation: a session here, a new one, or another window. */
export class Sessions {
  readonly #parts: SessionsParts;
  readonly #running = new Map<string, { session: Session; ended: Promise<void> }>();
  /** One conversation's inputs are handled one at a time, in order. */
  readonly #queues = new Map<string, Promise<unknown>>();
  readonly logs: RecentLogs;
  #closed = false;

  constructor(parts: SessionsParts) {
    this.#parts = parts;
    this.logs = new RecentLogs(parts.store);
  }

  journalOf(id: string): Journal | undefined {
    return this.#running.get(id)?.session.journal;
  }

  /** Resolves once the input is in the log. It keeps its place in line while it is being made. */
  deliver(id: string, makeInput: () => Input | Promise<Input>): Promise<void> {
    return this.#inOrder(id, async () => {
      const input = await makeInput();
      if (await this.#tryHere(id, (session) => session.accept(input))) return;
      await this.#post(id, input);
    });
  }

  /** False if another window runs the conversation. */
  deliverHere(id: string, input: Input): Promise<boolean> {
    return this.#inOrder(id, () => this.#tryHere(id, (session) => session.accept(input)));
  }

  /** Resolves when this conversation's turn here, if any, has ended and is stored. */
  async idle(id: string): Promise<void> {
    await this.#running.get(id)?.ended;
  }

  async turnsEnded(): Promise<void> {
    const ending = [...this.#running.values()].filter(
      ({ session }) => !session.journal.progress.open,
    );
    await Promise.all(ending.map(({ ended }) => ended));
  }

  /** Ends a turn that nobody runs any more. Rejects if one runs, here or in another window. */
  settle(id: string): Promise<void> {
    return this.#inOrder(id, async () => {
      const session = this.#running.get(id)?.session;
      // One that has just been stopped is waited for.
      if (session?.takesInput && session.journal.progress.open) {
        throw new ProblemError({ code: 'busy' });
      }
      await this.idle(id);
      const last = await this.#parts.store.lastEvent(id);
      if (!last || !isInTurn(last)) return;
      const isOurs = await this.#start(id, (session) => session.accept({ type: 'stop' }));
      if (!isOurs) throw new ProblemError({ code: 'busy' });
      await this.idle(id);
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all(this.#queues.values());
    for (const { session } of this.#running.values()) session.shutDown();
    await Promise.all([...this.#running.values()].map(({ ended }) => ended));
  }

  #inOrder<Result>(id: string, work: () => Promise<Result>): Promise<Result> {
    if (this.#closed) return Promise.reject(new Error('Belay is closed.'));
    const result = (this.#queues.get(id) ?? Promise.resolve()).then(work);
    const queue = Promise.allSettled([result]).then(() => {
      if (this.#queues.get(id) === queue) this.#queues.delete(id);
    });
    this.#queues.set(id, queue);
    return result;
  }

  async #tryHere(id: string, use: (session: Session) => Promise<void>): Promise<boolean> {
    const running = this.#running.get(id);
    if (running?.session.takesInput) {
      await use(running.session);
      return true;
    }
    await running?.ended;
    return this.#start(id, use);
  }

  /** The holder may finish or die before it reads its inbox, and then the turn is ours to run. */
  async #post(id: string, input: Input): Promise<void> {
    const { store } = this.#parts;
    const letter = await store.inbox.post(id, JSON.stringify(input));
    while (!this.#closed && (await store.inbox.letters(id)).some((each) => each.id === letter)) {
      await sleep(RETRY_MS);
      await this.#tryHere(id, (session) => session.readInbox());
    }
  }

  async #start(id: string, use: (session: Session) => Promise<void>): Promise<boolean> {
    const { home, store, runTurn, afterTurn, log, followers } = this.#parts;
    const lease = await store.takeLease(id);
    if (!lease) return false;
    const session: Session = new Session({
      store,
      lease,
      lineage: (await store.get(id))?.lineage ?? id,
      runTurn,
      log,
      events: await this.logs.take(id),
      attachments: new Attachments(home, id),
      onAppend: () => followers.onAppend(id, session.journal),
    });
    const { events } = session.journal;
    const before = events.length;
    const used = use(session);
    const ended = used
      .catch((error) => session.fail(error))
      .then(() => session.run())
      .then(() => {
        this.#running.delete(id);
        this.logs.keep(id, events.slice(0, session.journal.storedCount));
        followers.onEnd(id, session.journal);
        if (events.length > before && events.at(-1)?.type === 'done') afterTurn(id, events);
      });
    this.#running.set(id, { session, ended });
    await used;
    return true;
  }
}
