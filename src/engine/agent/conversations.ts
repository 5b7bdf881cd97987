import { randomUUID } from 'node:crypto';
import { type AuditFilter, type AuditRow, auditTrail } from '../audit/trail.ts';
import { asksToCompact } from '../conversation/compaction.ts';
import type { Translate } from '../conversation/translate.ts';
import {
  type Answer,
  type Event,
  isInTurn,
  type Page,
  type PlanStep,
} from '../conversation/events.ts';
import type { Guidance } from '../conversation/guidance.ts';
import type { Target } from '../conversation/hosts.ts';
import { ProblemError } from '../conversation/messages.ts';
import type { ModelChoice } from '../conversation/model-choice.ts';
import type { Attached, Mode } from '../conversation/user-message.ts';
import type { History } from '../history/history.ts';
import type { HistoryParts, Mask } from '../history/parts.ts';
import { type Ports, workspaceOf } from '../ports.ts';
import { Attachments } from '../store/attachments.ts';
import type { ListEntry, ListOptions } from '../store/listing.ts';
import { Followers } from './followers.ts';
import { HistoryOnUse } from './history-on-use.ts';
import { checkSize } from './message-limits.ts';
import type { SendOptions, TurnRunner } from './session.ts';
import { Sessions, type SessionsParts } from './sessions.ts';
import { chosenTitle, titleOf } from './title.ts';

export { MAX_MESSAGE_CHARACTERS } from './message-limits.ts';

const RESUME_RETRY_MS = 500;

interface Parts extends Pick<HistoryParts, 'home' | 'store' | 'masker' | 'retention'> {
  ports: Pick<Ports, 'folders' | 'log'>;
  runTurn: TurnRunner;
  afterTurn: SessionsParts['afterTurn'];
  /** Ends what still runs for a conversation whose last version is being deleted. */
  release(lineage: string): Promise<void>;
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

/** What a host can do with conversations. It works alike whichever window runs the turn. */
export class Conversations {
  readonly #parts: Parts;
  readonly #sessions: Sessions;
  readonly #followers: Followers;
  readonly #history: HistoryOnUse;
  /** For open turns that another window held when they were to be resumed. */
  readonly #resumeTimers = new Map<string, NodeJS.Timeout>();

  constructor(parts: Parts) {
    this.#parts = parts;
    const { log } = parts.ports;
    this.#followers = new Followers(parts.store, (id) => this.#sessions.journalOf(id), log);
    this.#sessions = new Sessions({ ...parts, log, followers: this.#followers });
    this.#history = new HistoryOnUse({
      ...parts,
      log,
      workspaces: () => this.#workspaces(),
      isOpen: (id) => this.#followers.has(id) || this.#sessions.journalOf(id) !== undefined,
      flush: (id) => this.#flush(id),
      settle: (id) => this.#sessions.settle(id),
      send: (id, text, options) => this.send(id, text, options),
      delete: (id) => this.delete(id),
    });
  }

  /** Nothing is stored under it before the first message. */
  newId(): string {
    return randomUUID();
  }

  /** Starts a turn, or joins the next round of the running one. Resolves once it is stored. */
  async send(id: string, written: string, options?: SendOptions): Promise<void> {
    const given = options?.attached ?? [];
    const isBlank = !written.trim();
    const compact = options?.compact ?? asksToCompact(written);
    if (isBlank && given.length === 0 && !compact) return;
    checkSize(written, given);
    const { store, ports, masker } = this.#parts;
    if (compact && !(await this.get(id))) throw new ProblemError({ code: 'nothing-to-compact' });
    const at = Date.now();
    await this.#sessions.deliver(id, async () => {
      const mask = await masker();
      const text = isBlank ? '' : mask(written);
      const attached = given.map((each) => masked(each, mask));
      await store.create(id, workspaceOf(ports.folders()), titleOf({ text, attached }));
      const kind = compact && { compact, json: undefined };
      return { ...options, ...kind, type: 'message', text, at, attached };
    });
  }

  /** Goes on after a limit or Stop, or tries again after a failure. */
  continue(id: string, choice?: ModelChoice): Promise<void> {
    return this.#sessions.deliver(id, () => ({ type: 'continue', choice }));
  }

  /** Switches the model of a running turn. Between turns, the next message brings the choice. */
  choose(id: string, choice: ModelChoice): Promise<void> {
    return this.#sessions.deliver(id, () => ({ type: 'choose', choice }));
  }

  stop(id: string): Promise<void> {
    return this.#sessions.deliver(id, () => ({ type: 'stop' }));
  }

  /** `approval` is the event's `seq`, and `edited` the text accepted in place of the proposed. */
  answer(id: string, approval: number, answer: Answer, edited?: string): Promise<void> {
    return this.#sessions.deliver(id, async () => {
      const note = answer.note && (await this.#parts.masker())(answer.note);
      return { type: 'answer', approval, answer: { ...answer, note }, edited };
    });
  }

  /** All of these types, in order. */
  async events(id: string, types: Event['type'][]): Promise<Event[]> {
    await this.#flush(id);
    return this.#parts.store.eventsOfTypes(id, types);
  }

  /** Picks up a turn that a reload or a crash left open, now or once its holder is gone. */
  async resume(id: string): Promise<void> {
    const last = await this.#parts.store.lastEvent(id);
    if (!last || !isInTurn(last)) return;
    if (await this.#sessions.deliverHere(id, { type: 'resume' })) return;
    const again = (): unknown =>
      this.resume(id).catch((error: Error) => this.#parts.ports.log.error(error));
    clearTimeout(this.#resumeTimers.get(id));
    this.#resumeTimers.set(id, setTimeout(again, RESUME_RETRY_MS).unref());
  }

  /** Resolves to the last page. Every later event then goes to `listener`. */
  async follow(id: string, listener: (event: Event) => void): Promise<Page & { unfollow(): void }> {
    const last = await this.#parts.store.lastEvent(id);
    const page = await this.earlier(id, (last?.seq ?? 0) + 1);
    return { ...page, unfollow: this.#followers.add(id, page.events.at(-1), listener) };
  }

  earlier(id: string, before: number): Promise<Page> {
    return this.#parts.store.pageBefore(id, before);
  }

  get(id: string): Promise<ListEntry | undefined> {
    return this.#parts.store.get(id);
  }

  async standing(id: string): Promise<Standing> {
    const { store } = this.#parts;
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
    return this.#parts.store.list(all ? undefined : this.#workspaces(), page);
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
    return auditTrail(this.#parts.store, this.#workspaces(), filter, t);
  }

  async rename(id: string, typed: string): Promise<void> {
    const { store, masker } = this.#parts;
    const title = chosenTitle((await masker())(typed));
    if (!title) return;
    for (const version of await store.listing.versions(id)) await store.rename(version.id, title);
  }

  /** With `versions`, also all others that rewinds have made, so that it leaves the list. */
  async delete(id: string, { versions = false } = {}): Promise<void> {
    const { home, store } = this.#parts;
    for (const { id: each } of versions ? await store.listing.versions(id) : [{ id }]) {
      if (this.#sessions.journalOf(each)) await this.stop(each);
      await this.#sessions.idle(each);
      const [only, ...others] = await store.listing.versions(each);
      if (others.length === 0) await this.#parts.release(only?.lineage ?? each);
      this.#sessions.logs.forget(each);
      await store.delete(each);
      await new Attachments(home, each).removeAll();
    }
  }

  /** The text behind a `FileChange`'s `before` or `after`. */
  attachment(id: string, name: string): Promise<string> {
    return new Attachments(this.#parts.home, id).read(name);
  }

  /** The file with the whole of a long output. Undefined once it has been removed to make room. */
  outputPath(id: string, handle: string): string | undefined {
    return new Attachments(this.#parts.home, id).outputs.pathOf(handle);
  }

  /** Resolves once each turn here that has shown its `done` is stored and handed on. */
  turnsEnded(): Promise<void> {
    return this.#sessions.turnsEnded();
  }

  async close(): Promise<void> {
    for (const timer of this.#resumeTimers.values()) clearTimeout(timer);
    await Promise.all([this.#history.close(), this.#sessions.close()]);
    this.#followers.close();
  }

  async #flush(id: string): Promise<void> {
    await this.#sessions.journalOf(id)?.flush();
  }

  #workspaces(): string[] {
    const folders = this.#parts.ports.folders();
    return [workspaceOf(folders), ...folders.slice(1)];
  }
}
