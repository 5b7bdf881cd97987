import { titleOf } from '../agent/title.ts';
import type { Event, EventOf } from '../conversation/events.ts';
import { ProblemError } from '../conversation/messages.ts';
import { type Translate, untranslated } from '../conversation/translate.ts';
import type { ModelChoice } from '../conversation/model-choice.ts';
import type { UserMessage } from '../conversation/user-message.ts';
import type { ListEntry } from '../store/listing.ts';
import { markTidied } from '../store/tidied.ts';
import { branch, startOf } from './branch.ts';
import { toMarkdown } from './markdown.ts';
import type { HistoryParts } from './parts.ts';
import { deleteOld, limitUndo } from './retention.ts';
import { type Hit, Search } from './search.ts';

const PROMPTS = 100;

export interface Rewound {
  /** The new version, which ends just before the message. */
  id: string;
  /** To edit, and then to `send(id, text, rest)`. Its mode and hosts are spelled out. */
  message: UserMessage;
}

function noSuchPoint(): never {
  throw new ProblemError({ code: 'no-such-point' });
}

/** What a host can do with the past of conversations. A `seq` is that of an event. */
export class History {
  readonly #parts: HistoryParts;
  readonly #search: Search;

  constructor(parts: HistoryParts) {
    this.#parts = parts;
    this.#search = new Search(parts);
  }

  /** Newest first. Of each conversation it gives one version, the newest that has every word. */
  search(query: string, { all, limit }: { all?: boolean; limit: number }): Promise<Hit[]> {
    return this.#search.find(query, all ? undefined : this.#parts.workspaces(), limit);
  }

  /** Indexes what has changed, so that a search that follows need not. */
  async prepareSearch({ all }: { all?: boolean } = {}): Promise<void> {
    await this.#search.catchUp(all ? undefined : this.#parts.workspaces());
  }

  /** What the user has sent, newest first: in this conversation, then in the workspace's others. */
  async prompts(id?: string): Promise<string[]> {
    const { store, workspaces } = this.#parts;
    const recent = await store.list(workspaces(), { limit: PROMPTS });
    const texts = new Set<string>();
    for (const each of new Set([id ?? '', ...recent.map((entry) => entry.id)])) {
      if (texts.size >= PROMPTS) break;
      for (const event of await store.lastEvents(each, PROMPTS, 'user')) {
        if (event.type === 'user' && event.text) texts.add(event.text);
      }
    }
    return [...texts].slice(0, PROMPTS);
  }

  /** Goes back to before the user's message `seq`, or the last. It changes no file. */
  async rewind(id: string, seq?: number): Promise<Rewound> {
    await this.#parts.settle(id);
    const [source, log] = await this.#read(id);
    const isWanted = (event: Event): event is EventOf<'user'> =>
      event.type === 'user' && (seq === undefined || event.seq === seq);
    const message = log.findLast(isWanted) ?? noSuchPoint();
    const events = startOf(id, log, message.seq - 1);
    const titleIsOpen = events.length === 0 && source.title === titleOf(message);
    const title = titleIsOpen ? undefined : source.title;
    const { text, attached = [], mode = 'agent', targets = [], choice, json, byHand } = message;
    const rarer = { ...(choice && { choice }), ...(json && { json }), ...(byHand && { byHand }) };
    return {
      id: await branch(this.#parts, { source, events, title, isVersion: true }),
      message: { text, attached, mode, targets, ...rarer },
    };
  }

  /** Rewinds, and sends the message again, perhaps to another model. Returns the new id. */
  async retry(id: string, seq?: number, other?: ModelChoice): Promise<string> {
    const { id: version, message } = await this.rewind(id, seq);
    const { text, ...options } = message;
    const choice = other ?? message.choice ?? {};
    await this.#parts.send(version, text, { ...options, choice, deliberate: true });
    return version;
  }

  /** A conversation of its own, up to the end of the turn of `seq`, or of the last ended turn. */
  async fork(id: string, seq?: number): Promise<string> {
    const [source, log] = await this.#read(id);
    const ends = log.filter(({ type }) => type === 'done');
    const end = seq === undefined ? ends.at(-1) : ends.find((done) => done.seq >= seq);
    if (!end && (seq ?? 1) <= log.length) throw new ProblemError({ code: 'busy' });
    const events = startOf(id, log, (end ?? noSuchPoint()).seq);
    const title = await this.#numbered(source);
    return branch(this.#parts, { source, events, title, isVersion: false });
  }

  /** All versions of the conversation, this one included, newest first. */
  versions(id: string): Promise<ListEntry[]> {
    return this.#parts.store.listing.versions(id);
  }

  async markdown(id: string, t: Translate = untranslated): Promise<string> {
    const [entry, log] = await this.#read(id);
    return toMarkdown(entry, log, { t, mask: await this.#parts.masker() });
  }

  /** Applies the limits, and readies the search. It runs hourly by itself. */
  async tidy(): Promise<void> {
    await this.applyLimits();
    await (await this.#search.catchUp(undefined))?.sweep();
  }

  /** Applies the retention and the undo limit. */
  async applyLimits(): Promise<void> {
    const parts = this.#parts;
    markTidied(parts.home);
    const { keepDays, undoMegabytes } = parts.retention();
    if (keepDays !== undefined) await deleteOld(parts, keepDays);
    await limitUndo(parts, undoMegabytes * 1e6);
  }

  async #read(id: string): Promise<[ListEntry, Event[]]> {
    const { store, flush } = this.#parts;
    await flush(id);
    return [(await store.get(id)) ?? noSuchPoint(), await store.eventsAfter(id, 0)];
  }

  async #numbered({ title, workspace }: ListEntry): Promise<string> {
    for (let number = 2; ; number++) {
      const numbered = `${title.replace(/ \(\d{1,2}\)$/, '')} (${number})`;
      if (!(await this.#parts.store.listing.hasTitle(workspace, numbered))) return numbered;
    }
  }
}
