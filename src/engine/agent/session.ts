import { setMaxListeners } from 'node:events';
import type { Answer, Ending, Event } from '../conversation/events.ts';
import { ProblemError, toProblem } from '../conversation/messages.ts';
import { isSameChoice, type ModelChoice } from '../conversation/model-choice.ts';
import type { Progress } from '../conversation/progress.ts';
import type { UserMessage } from '../conversation/user-message.ts';
import type { Log } from '../ports.ts';
import type { Attachments } from '../store/attachments.ts';
import { Journal, type JournalHooks } from '../store/journal.ts';
import type { KeptLog } from '../store/recent-logs.ts';
import type { Lease } from '../store/lease.ts';
import type { Store } from '../store/store.ts';
import { beyondRole, type Caller } from '../team/role.ts';
import { Approvals } from '../tools/approvals.ts';
import { interrupted, notRun, type Outcome, SHUTDOWN } from '../tools/outcome.ts';
import { removeLeftovers } from './leftovers.ts';

const DOUBLE_SEND_MS = 3_000;
/** A turn left open for longer than a reload takes does not start again by itself. */
const RESUME_WITHIN_MS = 120_000;

const STOP = new Error('Stopped by the user.');

/** Without `targets`, `mode` or `choice`, they stay as they are. */
export interface SendOptions extends Omit<UserMessage, 'text'> {
  /** The message is never taken for an accidental double send, as a script's must not be. */
  deliberate?: boolean;
}

interface MessageInput extends SendOptions {
  type: 'message';
  text: string;
  at: number;
}

/** All that can be done to a conversation's log from outside. */
export type Input =
  | MessageInput
  | { type: 'answer'; approval: number; answer: Answer; edited?: string }
  | { type: 'continue' | 'choose'; choice?: ModelChoice }
  | { type: 'stop' | 'resume' };

/** The role goes along, and the token never does. */
export function letterOf(input: Input, { role }: Caller): string {
  return JSON.stringify({ input, role });
}

export interface Turn {
  conversation: string;
  /** The same for all versions of the conversation. */
  lineage: string;
  journal: Journal;
  approvals: Approvals;
  attachments: Attachments;
  signal: AbortSignal;
  /** Runs a sub-agent for this call. */
  delegate?(call: string, task: string): Promise<Outcome>;
  /** In a sub-agent's turn: where the conversation stands that it works for. */
  parent?: Progress;
}

/** Carries an open turn to its end. It rejects when the signal aborts. */
export type TurnRunner = (turn: Turn) => Promise<Ending>;

export interface SessionParts extends KeptLog {
  store: Store;
  lease: Lease;
  lineage: string;
  attachments: Attachments;
  /** Who starts the turn, or takes it up. */
  caller: Caller;
  runTurn(turn: Turn, caller: Caller): Promise<Ending>;
  log: Log;
  /** The log has grown, or more of it is stored. */
  onChange(stored: number): void;
}

function contentOf({ text, attached, targets, mode, choice, json, compact }: UserMessage): string {
  return JSON.stringify([text, attached, targets, mode, choice, json, compact]);
}

export function messageWithKey(events: readonly Event[], key: string): Event | undefined {
  return events.find((event) => event.type === 'user' && event.idempotencyKey === key);
}

/** Holds a conversation's lease for the length of one turn, and is its only writer meanwhile. */
export class Session {
  readonly journal: Journal;
  /** Whoever last spoke or answered. The running turn sees each change. */
  readonly caller: Caller;
  readonly #parts: SessionParts;
  readonly #approvals: Approvals;
  readonly #tidied: Promise<void>;
  readonly #abort = new AbortController();
  #state: 'new' | 'running' | 'over' = 'new';
  #readingInbox = Promise.resolve();
  /** Those that have been acted on, and leave the inbox with the next write. */
  readonly #letters = new Set<string>();
  /** When this session last added to the log, if it has. */
  #appendedAt?: number;
  readonly #startedAt = performance.now();

  constructor(parts: SessionParts) {
    this.#parts = parts;
    this.caller = { ...parts.caller, owner: parts.store.owner };
    const hooks: JournalHooks = {
      write: (batch) => this.#write(batch),
      onAppend: () => {
        this.#appendedAt = performance.now();
        parts.onChange(this.journal.storedCount);
      },
      onError: (error) => this.#abort.abort(error),
    };
    this.journal = new Journal(parts.events, hooks, parts.views);
    this.#approvals = new Approvals(this.journal);
    this.#tidied = removeLeftovers(this.journal, parts.attachments).catch((error: Error) =>
      parts.log.error(error),
    );
    // Each call that runs in parallel listens.
    setMaxListeners(0, this.#abort.signal);
  }

  get quietMs(): number {
    return performance.now() - (this.#appendedAt ?? this.#startedAt);
  }

  /** Once false, input must wait for the next session. */
  get takesInput(): boolean {
    return this.#state !== 'over' && !this.#abort.signal.aborted;
  }

  /** Acts at once, and resolves when the input is stored. */
  accept(input: Input, from = this.caller): Promise<void> {
    const { progress } = this.journal;
    if (input.type === 'answer' && !this.#mayAnswer(input, from)) return this.journal.flush();
    Object.assign(this.caller, { role: from.role, token: from.token ?? this.caller.token });
    switch (input.type) {
      case 'message':
        this.#addMessage(input);
        break;
      case 'continue':
        if (!progress.open) this.journal.append({ type: 'continue' });
        this.#choose(input.choice);
        break;
      case 'choose':
        this.#choose(input.choice);
        break;
      case 'answer':
        this.#approvals.answer(input.approval, input.answer, input.edited);
        break;
      case 'stop':
        this.#abort.abort(STOP);
        break;
      case 'resume':
        if (this.#isAbandoned() && !this.#isWorthResuming()) this.#end({ reason: 'interrupted' });
        break;
    }
    return this.journal.flush();
  }

  /** Takes in what other windows have left for this conversation. */
  readInbox(): Promise<void> {
    const { store, lease } = this.#parts;
    this.#readingInbox = this.#readingInbox.then(async () => {
      for (const { id, body } of await store.inbox.letters(lease.conversation)) {
        if (!this.takesInput) return;
        const { input, role } = JSON.parse(body) as Caller & { input: Input };
        this.#letters.add(id);
        await this.accept(input, { role });
        if (this.#letters.has(id)) await this.#write([]);
      }
    });
    return this.#readingInbox;
  }

  /** Runs the open turn, if there is one, and frees the lease. Never rejects. */
  async run(): Promise<void> {
    const { store, lease, log } = this.#parts;
    const renew = (): unknown => store.renewLease(lease).catch((error) => this.fail(error));
    const timer = setInterval(renew, store.leaseMs / 4);
    this.#state = 'running';
    await this.#tidied;
    await this.#finishTurn();
    clearInterval(timer);
    const report = (error: Error): void => log.error(error);
    await this.#readingInbox.catch(report);
    await this.journal.flush().catch(report);
    await store.releaseLease(lease).catch(report);
  }

  /** Ends what runs, but leaves the turn open for the next window to resume. */
  shutDown(): void {
    this.#abort.abort(SHUTDOWN);
  }

  /** Ends the turn with `error` as its problem. */
  fail(error: unknown): void {
    this.#abort.abort(error);
  }

  async #write(batch: Event[]): Promise<void> {
    const { store, lease, onChange } = this.#parts;
    const letters = [...this.#letters];
    await store.append(lease, batch, letters);
    for (const id of letters) this.#letters.delete(id);
    const last = batch.at(-1);
    if (last) onChange(last.seq);
  }

  #mayAnswer({ approval, answer }: Input & { type: 'answer' }, { role }: Caller): boolean {
    const asked = this.journal.progress.waiting.list().find(({ seq }) => seq === approval);
    return !asked || !answer.approved || !beyondRole(role, asked);
  }

  async #finishTurn(): Promise<void> {
    const { journal } = this;
    const { signal } = this.#abort;
    const { attachments, lineage, runTurn, lease } = this.#parts;
    const { conversation } = lease;
    const approvals = this.#approvals;
    let ending: Ending | undefined;
    try {
      // A message can arrive just as the runner returns.
      while (journal.progress.open && (!ending || journal.progress.awaitsModel)) {
        signal.throwIfAborted();
        const turn = { conversation, lineage, journal, approvals, attachments, signal };
        ending = await runTurn(turn, this.caller);
        if (ending.reason === 'budget') break;
      }
    } catch (error) {
      ending = this.#endingFor(signal.aborted ? signal.reason : error);
    }
    this.#state = 'over';
    if (ending) this.#end(ending);
  }

  #endingFor(error: unknown): Ending | undefined {
    if (error === SHUTDOWN) return undefined;
    if (error === STOP) return { reason: 'stopped' };
    if (!(error instanceof ProblemError)) this.#parts.log.error(error as Error);
    return { reason: 'failed', problem: toProblem(error) };
  }

  #end(ending: Ending): void {
    for (const call of this.journal.progress.pending.values()) {
      const outcome = call.started ? interrupted(call) : notRun(call);
      this.journal.append({ type: 'result', call: call.id, ...outcome });
    }
    this.journal.append({ type: 'done', ...ending });
  }

  #addMessage(message: MessageInput): void {
    const { progress } = this.journal;
    const {
      text,
      attached,
      json,
      byHand,
      compact,
      idempotencyKey,
      choice = progress.choice,
      targets = progress.targets,
      mode = progress.mode,
    } = message;
    const body: UserMessage = {
      text,
      ...(targets.length > 0 && { targets }),
      ...(mode !== 'agent' && { mode }),
      ...(Object.values(choice).some(Boolean) && { choice }),
      ...(attached?.length && { attached }),
      ...(json && { json }),
      ...(byHand && { byHand }),
      ...(compact && { compact }),
      ...(idempotencyKey && { idempotencyKey }),
    };
    if (idempotencyKey && messageWithKey(this.journal.events, idempotencyKey)) return;
    if (this.#isDoubleSend(body, message)) return;
    if (this.#isAbandoned()) this.#end({ reason: 'interrupted' });
    this.journal.append({ type: 'user', ...body });
  }

  #choose(choice?: ModelChoice): void {
    const { progress } = this.journal;
    if (!choice || !progress.open || isSameChoice(choice, progress.choice)) return;
    this.journal.append({ type: 'choice', choice });
  }

  #isDoubleSend(body: UserMessage, { at, deliberate }: MessageInput): boolean {
    const { lastMessage } = this.journal.progress;
    const last = this.journal.events.findLast(({ type }) => type !== 'learned');
    // After Stop or a failure, the same words again are meant.
    const cutShort = last?.type === 'done' && last.reason !== 'finished';
    if (deliberate || cutShort || !lastMessage) return false;
    return at - lastMessage.at < DOUBLE_SEND_MS && contentOf(lastMessage) === contentOf(body);
  }

  /** The turn is open, but whoever ran it is gone. */
  #isAbandoned(): boolean {
    return this.#state === 'new' && this.#appendedAt === undefined && this.journal.progress.open;
  }

  #isWorthResuming(): boolean {
    const idleMs = Date.now() - (this.journal.events.at(-1)?.at ?? 0);
    // A dead holder's lease has had to run out first.
    const withinMs = RESUME_WITHIN_MS + this.#parts.store.leaseMs;
    return this.journal.progress.waiting.list().length > 0 || idleMs < withinMs;
  }
}
