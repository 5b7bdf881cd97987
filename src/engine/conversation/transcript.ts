// What a person sees of a conversation. An event costs the same however long the conversation is,
// and a row that changes is replaced, so a view can skip every row that it has drawn before.
import { advance, type CallEvent, type CallRow, withStep } from './call-row.ts';
import { realCall } from './calls.ts';
import {
  type Change,
  changesIn,
  idsIn,
  type LastingCall,
  lastingCallsIn,
} from './changed-files.ts';
import { type ContextFill, fillAfter } from './context-fill.ts';
import type { Ending, Event, EventOf, Page, PlanStep, Usage } from './events.ts';
import type { Guidance } from './guidance.ts';
import type { Recalled } from './memories.ts';
import type { Problem } from './messages.ts';
import type { UserMessage } from './user-message.ts';

export type { CallRow, CallState } from './call-row.ts';

export interface StreamRow {
  kind: 'text' | 'reasoning';
  key: string;
  text: string;
  streaming: boolean;
  /** It answers a message in JSON mode, so it is no prose. */
  json?: true;
}

export interface UserRow extends UserMessage {
  kind: 'user';
  key: string;
  seq: number;
}

export interface EndingRow {
  kind: 'ending';
  key: string;
  /** Names the turn for undo. */
  seq: number;
  ending: Ending;
  /** All that the turn did to files, in order. */
  changes: Change[];
  lasting: LastingCall[];
  /** The turn began on an earlier page, which may hold more changes. */
  partial: boolean;
  /** The user tried a tool, with no model. */
  byHand?: boolean;
}

export type Row =
  | StreamRow
  | CallRow
  | EndingRow
  | UserRow
  | { kind: 'context'; key: string; label: string; text: string; isNode: boolean }
  | { kind: 'recall'; key: string; items: Recalled[] }
  /** Without `compaction`, it is under way. */
  | { kind: 'compaction'; key: string; compaction?: EventOf<'compaction'> }
  | { kind: 'retry'; key: string; retry: EventOf<'retry'> }
  | { kind: 'warning'; key: string; problem: Problem };

export type Activity = 'idle' | 'working' | 'waiting';

interface Turn {
  events: Event[];
  partial: boolean;
}

const OF_CALLS = new Set<Event['type']>(['reply', 'rated', 'start', 'unchecked', 'result']);

export class Transcript {
  rows: Row[] = [];
  usage: Usage | undefined;
  fill: ContextFill = {};
  /** The `seq` before which there is an earlier page, if there is one. */
  earlier: number | undefined;
  /** The checklist. Undefined if these events do not tell, and empty once it has served. */
  plan: PlanStep[] | undefined;
  /** The skills and rules that these events bring. Replaced when it changes. */
  guidance: Guidance[] = [];

  #running = false;
  #inJsonMode = false;
  /** The keys of the rows that the current request streams into. */
  #streams = new Map<StreamRow['kind'], string>();
  /** The key of the row that says a summary is being written. */
  #compacting?: string;
  #waiting = new Set<string>();
  /** What the calls of the open turn have done. */
  #turn: Turn;
  /** The ids of undone changes, which may be on pages that have yet to come. */
  readonly #undone = new Set<string>();

  constructor(page: Page) {
    this.earlier = page.hasEarlier ? page.events[0]?.seq : undefined;
    this.#turn = { events: [], partial: page.hasEarlier };
    this.append(page.events);
  }

  get activity(): Activity {
    if (!this.#running) return 'idle';
    return this.#waiting.size > 0 ? 'waiting' : 'working';
  }

  append(events: Event[]): void {
    for (const event of events) this.#apply(event);
  }

  /** Ignores a page that does not end where the known events begin, such as a repeated one. */
  prepend(page: Page): void {
    const last = page.events.at(-1);
    if (!last || last.seq + 1 !== this.earlier) return;
    const before = new Transcript(page);
    // What follows a page is a `round`.
    before.#voidStreams();

    const index = this.rows.findIndex((row) => row.kind === 'ending');
    const ending = this.rows[index] as EndingRow | undefined;
    if (ending) this.rows[index] = withStart(ending, before.#turn);
    else this.#turn = { ...before.#turn, events: before.#turn.events.concat(this.#turn.events) };

    this.rows = before.rows.concat(this.rows);
    this.#markUndone(before.#undone);
    this.usage ??= before.usage;
    this.fill = { ...before.fill, ...this.fill };
    this.earlier = before.earlier;
  }

  #apply(event: Event): void {
    const key = `${event.type}-${event.seq}`;
    this.fill = fillAfter(this.fill, event);
    if (OF_CALLS.has(event.type)) this.#turn.events.push(event);
    switch (event.type) {
      case 'user':
        this.#running = true;
        this.#inJsonMode = event.json !== undefined;
        if (this.plan?.every(({ done }) => done)) this.plan = [];
        this.rows.push({ ...event, kind: 'user', key });
        break;
      case 'context': {
        const { label, text, version } = event;
        this.rows.push({ kind: 'context', key, label, text, isNode: version !== undefined });
        break;
      }
      case 'guidance':
        this.guidance = [...this.guidance.filter(({ id }) => id !== event.id), event];
        break;
      case 'recall':
        this.rows.push({ kind: 'recall', key, items: event.items });
        break;
      case 'compacting':
        this.#endCompacting();
        this.#compacting = key;
        this.rows.push({ kind: 'compaction', key });
        break;
      case 'compaction':
        this.#endCompacting();
        this.rows.push({ kind: 'compaction', key, compaction: event });
        break;
      case 'spent':
      case 'learned':
        this.usage = event.total;
        break;
      case 'continue':
      case 'round':
        this.#running = true;
        this.#voidStreams();
        break;
      case 'text':
      case 'reasoning':
        this.#stream(event.type, key, event.text);
        break;
      case 'retry':
        this.#voidStreams();
        this.rows.push({ kind: 'retry', key, retry: event });
        break;
      case 'reply':
        this.#closeStreams();
        this.usage = event.total;
        for (const call of event.calls.map(realCall)) {
          const state = { phase: 'queued' } as const;
          this.rows.push({ kind: 'call', key: callKey(call.id), call, own: event.own, state });
        }
        break;
      case 'rated':
        this.#replace<CallRow>(callKey(event.call), (row) => ({ ...row, rated: event }));
        break;
      case 'nested':
        this.#replace<CallRow>(callKey(event.call), (row) => withStep(row, event));
        break;
      case 'approval':
      case 'answer':
      case 'start':
      case 'unchecked':
      case 'output':
      case 'host':
      case 'result':
        this.#advance(event);
        break;
      case 'warning':
        this.rows.push({ kind: 'warning', key, problem: event.problem });
        break;
      case 'done':
        this.#end(key, event);
        break;
      case 'undone':
        this.#markUndone(idsIn(event));
        break;
    }
  }

  #endCompacting(): void {
    if (this.#compacting) this.rows.splice(this.#indexOf(this.#compacting), 1);
    this.#compacting = undefined;
  }

  #end(key: string, ending: EventOf<'done'>): void {
    this.#endCompacting();
    this.#closeStreams();
    this.#running = false;
    const empty = { changes: [], lasting: [], partial: false };
    this.rows.push(
      withStart({ kind: 'ending', key, seq: ending.seq, ending, ...empty }, this.#turn),
    );
    this.#turn = { events: [], partial: false };
  }

  #markUndone(ids: Iterable<string>): void {
    for (const id of ids) this.#undone.add(id);
    if (this.#undone.size === 0) return;
    const isNews = ({ id, undone }: Change): boolean => !undone && this.#undone.has(id);
    const marked = (change: Change): Change =>
      isNews(change) ? { ...change, undone: true } : change;
    this.rows.forEach((row, index) => {
      if (row.kind !== 'ending' || !row.changes.some(isNews)) return;
      this.rows[index] = { ...row, changes: row.changes.map(marked) };
    });
  }

  #stream(kind: StreamRow['kind'], key: string, text: string): void {
    const open = this.#streams.get(kind);
    if (open) {
      this.#replace<StreamRow>(open, (row) => ({ ...row, text: row.text + text }));
    } else if (text.trim()) {
      // Models often send a bare newline before a call, which deserves no row.
      this.#closeStream('reasoning');
      this.#streams.set(kind, key);
      const json = this.#inJsonMode || undefined;
      this.rows.push({ kind, key, text: text.trimStart(), streaming: true, json });
    }
  }

  #closeStream(kind: StreamRow['kind']): void {
    const key = this.#streams.get(kind);
    if (key) this.#replace<StreamRow>(key, (row) => ({ ...row, streaming: false }));
  }

  #closeStreams(): void {
    for (const kind of this.#streams.keys()) this.#closeStream(kind);
    this.#streams.clear();
  }

  #voidStreams(): void {
    this.#endCompacting();
    for (const key of this.#streams.values()) this.rows.splice(this.#indexOf(key), 1);
    this.#streams.clear();
  }

  #advance(event: CallEvent): void {
    if (event.type === 'approval') this.#waiting.add(event.call);
    else if (event.type !== 'output') this.#waiting.delete(event.call);
    if (event.type === 'result' && event.data?.kind === 'plan') this.plan = event.data.steps;
    this.#replace<CallRow>(callKey(event.call), (row) => advance(row, event));
  }

  #replace<Kind extends Row>(key: string, change: (row: Kind) => Kind): void {
    const index = this.#indexOf(key);
    if (index >= 0) this.rows[index] = change(this.rows[index] as Kind);
  }

  /** Rows that still change are among the last. */
  #indexOf(key: string): number {
    return this.rows.findLastIndex((row) => row.key === key);
  }
}

/** The row, with an earlier part of its turn. */
function withStart(row: EndingRow, { events, partial }: Turn): EndingRow {
  const changes = [...changesIn(events), ...row.changes];
  const lasting = [...lastingCallsIn(events), ...row.lasting];
  const byHand = events.some((event) => event.type === 'reply' && event.own === 'hand');
  return { ...row, changes, lasting, partial, byHand: row.byHand || byHand };
}

function callKey(id: string): string {
  return `call-${id}`;
}
