import { randomUUID } from 'node:crypto';
import { type AuditFilter, type AuditRow, auditTrail } from '../audit/trail.ts';
import { asksToCompact } from '../conversation/compaction.ts';
import type { Translate } from '../conversation/translate.ts';
import {
  type Answer,
  type Event,
  type EventOf,
  isInTurn,
  type Page,
  type PlanStep,
} from '../conversation/events.ts';
import type { Guidance } from '../conversation/guidance.ts';
import type { Target } from '../conversation/hosts.ts';
import { describe, ProblemError } from '../conversation/messages.ts';
import type { ModelChoice } from '../conversation/model-choice.ts';
import type { Attached, Mode } from '../conversation/user-message.ts';
import type { History } from '../history/history.ts';
import type { HistoryParts, Mask } from '../history/parts.ts';
import { type Ports, workspaceOf } from '../ports.ts';
import { Attachments } from '../store/attachments.ts';
import type { ListEntry, ListOptions } from '../store/listing.ts';
import type { Span, Store } from '../store/store.ts';
import { assertMayChoose, beyondRole } from '../team/role.ts';
import { Cursor } from './cursor.ts';
import { HistoryOnUse } from './history-on-use.ts';
import { checkSize } from './message-limits.ts';
import type { Input, SendOptions } from './session.ts';
import type { Actor, Sessions } from './sessions.ts';
import { parsePosition, StoredCursor, type StreamListener } from './stored-cursor.ts';
import { chosenTitle, titleOf } from './title.ts';

export { MAX_MESSAGE_CHARACTERS } from './message-limits.ts';

export interface ConversationsParts extends Pick<HistoryParts, 'closing' | 'masker' | 'retention'> {
  actor: Actor;
  sessions: Sessions;
  ports: Pick<Ports, 'folders' | 'log'>;
  /** Rejects a message that the caller's role may not send. */
  admit?(options: SendOptions): Promise<void>;
  /** Ends what still runs for a conversation whose last version is being deleted. */
  release(lineage: string): Promise<void>;
  /** Ends the process of its outside agent, which each version has for itself. */
  endAgent(id: string): Promise<void>;
}

/** What holds in a conversation now, though its events may lie on an earlier page. */
export interface Standing {
  /** Of the last message. */
  mode: Mode;
  choice: ModelChoice;
  targets: Target[];
  /** The active skills and rules. */
  guidance: Guidance[];
  plan?: PlanStep[];
}

function masked(each: Attached, mask: Mask): Attached {
  const label = mask(each.label);
  return 'text' in each ? { ...each, label, text: mask(each.text) } : { ...each, label };
}

/** What a host can do with one owner's conversations. It works alike whichever window runs the turn. */
export class Conversations {
  readonly #parts: ConversationsParts;
  readonly #actor: Actor;
  readonly #store: Store;
  readonly #sessions: Sessions;
  readonly #history: HistoryOnUse;

  constructor(parts: ConversationsParts) {
    const { actor, sessions } = parts;
    this.#parts = parts;
    this.#actor = actor;
    this.#store = actor.store;
    this.#sessions = sessions;
    this.#history = new HistoryOnUse({
      ...parts,
      home: actor.home,
      store: actor.store,
      log: parts.ports.log,
      workspaces: () => this.#workspaces(),
      isOpen: (id) => sessions.isOpen(actor, id),
      flush: (id) => this.#flush(id),
      settle: (id) => sessions.settle(actor, id),
      send: (id, text, options) => this.send(id, text, options),
      delete: (id) => this.delete(id),
    });
    // A team's views come and go, so the team tidies for them.
    if (!actor.caller.role && !actor.store.isScratch) this.#history.keepTidy();
  }

  /** Nothing is stored under it before the first message. A team's users need `create`. */
  newId(): string {
    return randomUUID();
  }

  /** Stores an empty conversation, and returns its id. Without a title, the first message gives one. */
  async create(title = ''): Promise<string> {
    const id = this.newId();
    await this.#store.create(id, workspaceOf(this.#parts.ports.folders()), '');
    await this.rename(id, title);
    return id;
  }

  /** Starts a turn, or joins the next round of the running one. Resolves once it is stored. */
  async send(id: string, written: string, options?: SendOptions): Promise<void> {
    const given = options?.attached ?? [];
    const isBlank = !written.trim();
    const compact = options?.compact ?? asksToCompact(written);
    if (isBlank && given.length === 0 && !compact) return;
    checkSize(written, given);
    const { ports, masker, admit } = this.#parts;
    if (compact && !(await this.get(id))) throw new ProblemError({ code: 'nothing-to-compact' });
    const at = Date.now();
    await this.#deliver(id, async () => {
      await admit?.(options ?? {});
      const mask = await masker();
      const text = isBlank ? '' : mask(written);
      const attached = given.map((each) => masked(each, mask));
      await this.#store.create(id, workspaceOf(ports.folders()), titleOf({ text, attached }));
      const kind = compact && { compact, json: undefined };
      return { ...options, ...kind, type: 'message', text, at, attached };
    });
  }

  /** Goes on after a limit or Stop, or tries again after a failure. */
  continue(id: string, choice?: ModelChoice): Promise<void> {
    return this.#deliver(id, () => ({ type: 'continue', choice }));
  }

  /** Switches the model of a running turn. Between turns, the next message brings the choice. */
  choose(id: string, choice: ModelChoice): Promise<void> {
    return this.#deliver(id, () => ({ type: 'choose', choice }));
  }

  stop(id: string): Promise<void> {
    return this.#deliver(id, () => ({ type: 'stop' }));
  }

  /** `approval` is the event's `seq`, and `edited` the text accepted in place of the proposed. */
  answer(id: string, approval: number, answer: Answer, edited?: string): Promise<void> {
    return this.#deliver(id, async () => {
      if (answer.approved) await this.#assertMayApprove(id, approval);
      const note = answer.note && (await this.#parts.masker())(answer.note);
      return { type: 'answer', approval, answer: { ...answer, note }, edited };
    });
  }

  /** All of these types, in order. */
  async events(id: string, types: Event['type'][], span?: Span): Promise<Event[]> {
    await this.#flush(id);
    return this.#store.eventsOfTypes(id, types, span);
  }

  async lastMessage(id: string): Promise<EventOf<'user'> | undefined> {
    await this.#flush(id);
    const last = await this.#store.lastEvent(id, 'user');
    return last?.type === 'user' ? last : undefined;
  }

  /** Picks up a turn that a reload or a crash left open, now or once its holder is gone. */
  resume(id: string): Promise<void> {
    return this.#sessions.resume(this.#actor, id);
  }

  /** Resolves to the last page. Every later event then goes to `listener`. */
  async follow(id: string, listener: (event: Event) => void): Promise<Page & { unfollow(): void }> {
    const last = await this.#store.lastEvent(id);
    const page = await this.earlier(id, (last?.seq ?? 0) + 1);
    const { followers } = this.#sessions;
    const cursor = new Cursor(followers.guarded(listener), page.events.at(-1));
    return { ...page, unfollow: followers.add(this.#store, id, cursor) };
  }

  /**
   * Hands `listener` all that comes after a position, with no gap or repeat on any instance. `after`
   * is 0, the `seq` of a stored event, or a position that a listener was given. Resolves, before
   * the first event, to the function that ends it. With `takesUp`, a turn that is left open
   * meanwhile goes on here.
   */
  async stream(
    id: string,
    after: string | number,
    listener: StreamListener,
    { takesUp = false } = {},
  ): Promise<() => void> {
    const position = parsePosition(after);
    if (position.seq > (await this.head(id)).seq) throw new ProblemError({ code: 'bad-position' });
    const { followers } = this.#sessions;
    const cursor = new StoredCursor(followers.guarded(listener), position);
    const takeUp = takesUp ? () => this.#sessions.takeUp(this.#actor, id) : undefined;
    return followers.add(this.#store, id, cursor, takeUp);
  }

  /** Where the stored log ends. Rejects if there is no such conversation. */
  async head(id: string): Promise<{ seq: number; inTurn: boolean; isFinished: boolean }> {
    const last = await this.#store.lastEvent(id);
    if (!last) await this.#assertExists(id);
    const end = last?.type === 'learned' ? await this.#store.lastEvent(id, 'done') : last;
    const isFinished = !end || (end.type === 'done' && end.reason === 'finished');
    return { seq: last?.seq ?? 0, inTurn: last !== undefined && isInTurn(last), isFinished };
  }

  /** The approvals and forms that have no answer yet. */
  async waiting(id: string): Promise<EventOf<'approval'>[]> {
    await this.#flush(id);
    return (await this.#store.waitingAt(id, (await this.head(id)).seq)).list();
  }

  /** The ids of those in which a turn runs or waits, on any instance. */
  openTurns(): Promise<string[]> {
    return this.#store.listing.idsInTurn();
  }

  earlier(id: string, before: number): Promise<Page> {
    return this.#store.pageBefore(id, before);
  }

  get(id: string): Promise<ListEntry | undefined> {
    return this.#store.get(id);
  }

  async standing(id: string): Promise<Standing> {
    const store = this.#store;
    const given = (await this.events(id, ['guidance'])).filter((each) => each.type === 'guidance');
    const [last, planned] = [await store.lastEvent(id, 'user'), await store.lastPlan(id)];
    const { mode = 'agent', targets = [], choice = {} } = last?.type === 'user' ? last : {};
    const switched = await store.lastEvent(id, 'choice');
    const isLater = switched?.type === 'choice' && switched.seq > (last?.seq ?? 0);
    const data = planned?.type === 'result' ? planned.data : undefined;
    return {
      mode,
      choice: isLater ? switched.choice : choice,
      targets,
      guidance: [...new Map(given.map((each) => [each.id, each])).values()],
      plan: data?.kind === 'plan' ? data.steps : undefined,
    };
  }

  /** Those begun in one of the open folders, or `all`, newest first, each in its latest version. */
  list({ all, ...page }: ListOptions & { all?: boolean }): Promise<ListEntry[]> {
    return this.#store.list(all ? undefined : this.#workspaces(), page);
  }

  /** It was begun in one of the open folders. */
  isHere({ workspace }: ListEntry): boolean {
    return this.#workspaces().includes(workspace);
  }

  /** For a host that ends too soon for the history to be tidied in the background. Never rejects. */
  applyLimitsIfDue(): Promise<void> {
    return this.#history.applyLimitsIfDue();
  }

  /** Search, rewind, retry, fork and export. */
  history(): Promise<History> {
    return this.#history.get();
  }

  /** Their calls, oldest first. */
  async audit(filter: AuditFilter, t?: Translate): Promise<AuditRow[]> {
    return auditTrail(this.#store, this.#workspaces(), filter, t);
  }

  async rename(id: string, typed: string): Promise<void> {
    const store = this.#store;
    const title = chosenTitle((await this.#parts.masker())(typed));
    if (!title) return;
    for (const version of await store.listing.versions(id)) await store.rename(version.id, title);
  }

  /** With `versions`, also all others that rewinds have made, so that it leaves the list. */
  async delete(id: string, { versions = false } = {}): Promise<void> {
    const { home, store } = this.#actor;
    for (const { id: each } of versions ? await store.listing.versions(id) : [{ id }]) {
      if (this.#sessions.journalOf(this.#actor, each)) await this.stop(each);
      await this.#sessions.idle(this.#actor, each);
      await this.#parts.endAgent(each);
      const [only, ...others] = await store.listing.versions(each);
      if (others.length === 0) await this.#parts.release(only?.lineage ?? each);
      this.#sessions.logs.forget(store, each);
      await store.delete(each);
      await new Attachments(home, each).removeAll();
    }
  }

  /** The text behind a `FileChange`'s `before` or `after`. */
  attachment(id: string, name: string): Promise<string> {
    return new Attachments(this.#actor.home, id).read(name);
  }

  /** The file with the whole of a long output. Undefined if it has been removed, or is on another machine. */
  outputPath(id: string, handle: string): string | undefined {
    return new Attachments(this.#actor.home, id).outputs.pathOf(handle);
  }

  /** Resolves once each turn here that has shown its `done` is stored and handed on. */
  turnsEnded(): Promise<void> {
    return this.#sessions.turnsEnded();
  }

  /** For Belay's own `close`. */
  close(): Promise<void> {
    return this.#history.close();
  }

  /** A team's user cannot choose an id, since one that is refused would give another's away. */
  #deliver(id: string, makeInput: () => Input | Promise<Input>): Promise<void> {
    return this.#sessions.deliver(this.#actor, id, async () => {
      if (this.#actor.caller.role) await this.#assertExists(id);
      const input = await makeInput();
      if ('choice' in input) assertMayChoose(this.#actor.caller.role, input.choice);
      return input;
    });
  }

  async #assertExists(id: string): Promise<void> {
    if (!(await this.get(id))) throw new ProblemError({ code: 'no-such-conversation' });
  }

  /** The session checks too, but can tell nobody on another instance why. */
  async #assertMayApprove(id: string, seq: number): Promise<void> {
    const { role } = this.#actor.caller;
    if (!role) return;
    const asked = (await this.events(id, ['approval'], { first: seq })).find(
      (event) => event.seq === seq,
    );
    const reason = asked?.type === 'approval' && beyondRole(role, asked);
    if (reason) throw new ProblemError({ code: 'role-cannot-approve', detail: describe(reason) });
  }

  async #flush(id: string): Promise<void> {
    await this.#sessions.journalOf(this.#actor, id)?.flush();
  }

  #workspaces(): string[] {
    const folders = this.#parts.ports.folders();
    return [workspaceOf(folders), ...folders.slice(1)];
  }
}
