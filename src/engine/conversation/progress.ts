import { realCall } from './calls.ts';
import {
  type Answer,
  type Event,
  type EventOf,
  hostsIn,
  type Sighting,
  type SourceStatus,
  type ToolCall,
} from './events.ts';
import type { Guidance } from './guidance.ts';
import type { HostState, Target } from './hosts.ts';
import type { ProblemCode } from './messages.ts';
import type { ModelChoice } from './model-choice.ts';
import { NO_USAGE } from './usage.ts';
import type { Mode } from './user-message.ts';
import { WaitingApprovals } from './waiting.ts';

export interface PendingCall extends ToolCall {
  /** Its reply was cut off at the output limit. */
  truncated: boolean;
  started: boolean;
  /** How it has fared on each host so far. */
  hosts: Map<string, HostState>;
}

export interface FinishedCall {
  call: ToolCall;
  result: EventOf<'result'>;
  round: number;
}

/** Where a conversation stands: all that the loop needs to go on from any point of the log. */
export class Progress {
  /** A turn has begun and has no `done` yet. */
  open = false;
  /** Replies, and the calls that they made, since the user last spoke. */
  rounds = 0;
  finished: FinishedCall[] = [];
  /** Calls of the last reply that have no result yet, in order. */
  readonly pending = new Map<string, PendingCall>();
  readonly waiting = new WaitingApprovals();
  readonly callIds = new Set<string>();
  readonly seen = new Map<string, Sighting>();
  applyEdits: Answer['applyEdits'];
  /** The hosts on which the user lets safe commands run as root. */
  readonly rootHosts = new Set<string>();
  /** The web hosts that the user has let Belay fetch from. */
  readonly fetchHosts = new Set<string>();
  /** The ids of the background commands that the model takes to be running. */
  readonly background = new Set<string>();
  /** As the model was last told. */
  sources: SourceStatus[] = [];
  ownChanges?: string;
  /** The active skills and rules, by id. */
  readonly guidance = new Map<string, Guidance>();
  /** Messages whose mentions have not been looked up yet. */
  unexpanded: string[] = [];
  /** In this turn, a call was declined because nobody was there to ask. */
  declined = false;
  /** The kinds of warning given in this turn. */
  readonly warnings = new Set<ProblemCode>();
  usage = NO_USAGE;
  choice: ModelChoice = {};
  lastMessage?: EventOf<'user'>;
  lastReply?: EventOf<'reply'>;
  /** The user's `/compact`, until it is done. */
  compactionAsked?: EventOf<'user'>;
  /** The `seq` of the last compaction. The model may no longer have the results before it. */
  compactedAt = 0;
  /** By model. */
  readonly windows = new Map<string, EventOf<'window'>>();
  #unreadInput = false;
  #replyDue = false;

  get awaitsModel(): boolean {
    if (this.runner === 'compact') return true;
    return this.runner !== 'hand' && (this.#unreadInput || this.#replyDue);
  }

  /** Calls are finished by the runner that made them, whatever the user has sent since. */
  get runner(): 'loop' | 'json' | 'hand' | 'compact' | 'agent' {
    if (this.pending.size > 0) return this.lastReply?.own ?? 'loop';
    if (this.compactionAsked) return 'compact';
    if (this.lastMessage?.byHand !== undefined) return 'hand';
    if (this.lastMessage?.json) return 'json';
    return this.choice.agent ? 'agent' : 'loop';
  }

  get targets(): Target[] {
    return this.lastMessage?.targets ?? [];
  }

  get mode(): Mode {
    return this.lastMessage?.mode ?? 'agent';
  }

  apply(event: Event): void {
    if (event.type === 'answer') this.#onAnswer(event);
    if (event.type === 'user' || event.type === 'choice') this.choice = event.choice ?? {};
    this.waiting.apply(event);
    switch (event.type) {
      case 'user':
        if (event.compact) return this.#onCompactionAsked(event);
        if (!this.open) this.compactionAsked = undefined;
        this.lastMessage = event;
        this.unexpanded = this.open ? [...this.unexpanded, event.text] : [event.text];
        return this.#onInput();
      case 'continue':
        if (this.#onlyCompacts) this.open = true;
        else this.#onInput();
        return;
      case 'compaction':
        return this.#onCompaction(event);
      case 'window':
        this.windows.set(event.model, event);
        return;
      case 'context':
        this.unexpanded = [];
        return;
      case 'note':
        for (const id of event.running ?? []) this.background.add(id);
        for (const id of event.ended ?? []) this.background.delete(id);
        return;
      case 'guidance':
        this.guidance.set(event.id, event);
        return;
      case 'sources':
        this.sources = event.sources;
        this.ownChanges = event.ownChanges;
        return;
      case 'round':
        this.unexpanded = [];
        this.#unreadInput = false;
        this.#replyDue = true;
        return;
      case 'reply':
        return this.#onReply(event);
      case 'spent':
      case 'learned':
        this.usage = event.total;
        return;
      case 'start':
      case 'unchecked':
        return this.#update(event.call, { started: true });
      case 'host':
        this.pending.get(event.call)?.hosts.set(event.host, event.state);
        return;
      case 'paused':
        return this.#update(event.call, { started: false, arguments: event.arguments });
      case 'result':
        return this.#onResult(event);
      case 'warning':
        this.warnings.add(event.problem.code);
        return;
      case 'done':
        return this.#onDone();
      case 'undone':
        for (const file of event.files ?? []) this.seen.delete(file);
        return;
    }
  }

  get #onlyCompacts(): boolean {
    return this.compactionAsked !== undefined && !this.#unreadInput && !this.#replyDue;
  }

  /** It wants no answer. A turn that it comes into goes on afterwards. */
  #onCompactionAsked(message: EventOf<'user'>): void {
    if (!this.open || this.runner === 'loop') this.lastMessage = message;
    this.compactionAsked = message;
    if (this.open) return;
    this.#onInput();
    this.#unreadInput = this.#replyDue = false;
  }

  #onCompaction({ seq, unseen = [] }: EventOf<'compaction'>): void {
    this.compactionAsked = undefined;
    this.compactedAt = seq;
    for (const path of unseen) {
      const sighting = this.seen.get(path);
      if (sighting) this.seen.set(path, { ...sighting, lines: 0, whole: false });
    }
  }

  #onInput(): void {
    this.open = true;
    this.#unreadInput = true;
    this.rounds = 0;
    this.finished = [];
  }

  #onReply(reply: EventOf<'reply'>): void {
    this.lastReply = reply;
    this.usage = reply.total;
    this.rounds++;
    this.#replyDue = reply.calls.length > 0 && !reply.own;
    const truncated = reply.truncated === true;
    for (const call of reply.calls.map(realCall)) {
      this.callIds.add(call.id);
      this.pending.set(call.id, { ...call, truncated, started: false, hosts: new Map() });
    }
  }

  #onAnswer({ call, approved, note, applyEdits, readAsRoot, unattended }: EventOf<'answer'>): void {
    // In JSON mode, only a rejection with a note gets another round.
    if (!approved && note) this.#replyDue = true;
    if (unattended) this.declined = true;
    if (!approved) return;
    if (applyEdits) this.applyEdits = applyEdits;
    const asked = this.waiting.of(call);
    if (asked?.proposal.kind === 'fetch') this.fetchHosts.add(new URL(asked.proposal.url).host);
    if (!readAsRoot || !asked?.offersRoot) return;
    for (const host of hostsIn(asked.proposal) ?? []) this.rootHosts.add(host);
  }

  #update(id: string, changes: Partial<PendingCall>): void {
    Object.assign(this.pending.get(id) ?? {}, changes);
  }

  #onResult(result: EventOf<'result'>): void {
    const call = this.pending.get(result.call);
    this.pending.delete(result.call);
    if (call) this.finished.push({ call, result, round: this.rounds });
    if (result.saw) this.seen.set(result.saw.path, result.saw);
    if (result.data?.kind !== 'background') return;
    if (result.data.running) this.background.add(result.data.id);
    else this.background.delete(result.data.id);
  }

  #onDone(): void {
    this.open = false;
    this.declined = false;
    this.pending.clear();
    this.warnings.clear();
    for (const [model, { forTurn }] of this.windows) if (forTurn) this.windows.delete(model);
    if (this.applyEdits === 'turn') this.applyEdits = undefined;
  }
}
