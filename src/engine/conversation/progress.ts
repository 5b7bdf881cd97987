import type { Answer, Event, EventOf, Sighting, ToolCall, Usage } from './events.ts';
import type { ProblemCode } from './messages.ts';
import { WaitingApprovals } from './waiting.ts';

export interface PendingCall extends ToolCall {
  /** Its reply was cut off at the output limit. */
  truncated: boolean;
  started: boolean;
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
  /** In this turn, a call was declined because nobody was there to ask. */
  declined = false;
  /** The kinds of warning given in this turn. */
  readonly warnings = new Set<ProblemCode>();
  lastMessage?: EventOf<'user'>;
  lastReply?: EventOf<'reply'>;
  #unreadInput = false;
  #replyDue = false;

  get awaitsModel(): boolean {
    return this.#unreadInput || this.#replyDue;
  }

  get usage(): Usage {
    return this.lastReply?.total ?? { input: 0, output: 0, cached: 0 };
  }

  apply(event: Event): void {
    this.waiting.apply(event);
    switch (event.type) {
      case 'user':
        this.lastMessage = event;
        return this.#onInput();
      case 'continue':
        return this.#onInput();
      case 'round':
        this.#unreadInput = false;
        this.#replyDue = true;
        return;
      case 'reply':
        return this.#onReply(event);
      case 'answer':
        return this.#onAnswer(event);
      case 'start':
        return this.#onStart(event);
      case 'result':
        return this.#onResult(event);
      case 'warning':
        this.warnings.add(event.problem.code);
        return;
      case 'done':
        return this.#onDone();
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
    this.rounds++;
    this.#replyDue = reply.calls.length > 0;
    for (const call of reply.calls) {
      this.callIds.add(call.id);
      this.pending.set(call.id, { ...call, truncated: reply.truncated === true, started: false });
    }
  }

  #onAnswer({ approved, applyEdits, unattended }: Answer): void {
    if (approved && applyEdits) this.applyEdits = applyEdits;
    if (unattended) this.declined = true;
  }

  #onStart(event: EventOf<'start'>): void {
    const call = this.pending.get(event.call);
    if (call) call.started = true;
  }

  #onResult(result: EventOf<'result'>): void {
    const call = this.pending.get(result.call);
    this.pending.delete(result.call);
    if (call) this.finished.push({ call, result, round: this.rounds });
    if (result.saw) this.seen.set(result.saw.path, result.saw);
  }

  #onDone(): void {
    this.open = false;
    this.declined = false;
    this.pending.clear();
    this.warnings.clear();
    if (this.applyEdits === 'turn') this.applyEdits = undefined;
  }
}
