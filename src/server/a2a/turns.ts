// A task is one turn of a conversation, read from its log.
import type { Event, EventOf } from '../../engine/conversation/events.ts';
import { WaitingApprovals } from '../../engine/conversation/waiting.ts';

/** Enough to tell the turns apart. */
export const OUTLINE: Event['type'][] = ['user', 'continue', 'done'];
export const WHOLE: Event['type'][] = [
  ...OUTLINE,
  'round',
  'retry',
  'text',
  'reply',
  'approval',
  'answer',
  'start',
  'result',
];

export class Turn {
  readonly conversation: string;
  /** The conversation, and the `seq` of the event that began the turn. */
  readonly id: string;
  /** That `seq`. */
  readonly first: number;
  readonly messages: EventOf<'user'>[] = [];
  /** What the model wrote, by the `seq` of each round. */
  readonly replies = new Map<number, string>();
  readonly waiting = new WaitingApprovals();
  /** The round whose text nothing has closed yet. */
  round?: number;
  ending?: EventOf<'done'>;
  /** The last event that it has taken. */
  seq: number;
  /** When its state last changed. */
  at: number;

  constructor(conversation: string, { seq, at }: Event) {
    this.conversation = conversation;
    this.id = `${conversation}.${seq}`;
    this.first = this.seq = seq;
    this.at = at;
  }

  get state(): string {
    const reason = this.ending?.reason;
    if (reason === 'finished') return 'TASK_STATE_COMPLETED';
    if (reason) return reason === 'stopped' ? 'TASK_STATE_CANCELED' : 'TASK_STATE_FAILED';
    return this.question ? 'TASK_STATE_INPUT_REQUIRED' : 'TASK_STATE_WORKING';
  }

  get question(): EventOf<'approval'> | undefined {
    return this.waiting.list()[0];
  }

  get isWorking(): boolean {
    return !this.ending && !this.question;
  }

  apply(event: Event): void {
    const { round, state } = this;
    this.seq = event.seq;
    this.waiting.apply(event);
    switch (event.type) {
      case 'user':
        this.messages.push(event);
        break;
      case 'round':
      case 'retry':
        if (round) this.replies.delete(round);
        if (event.type === 'round') this.round = event.seq;
        break;
      case 'text':
        if (round) this.replies.set(round, (this.replies.get(round) ?? '') + event.text);
        break;
      case 'reply':
        this.round = undefined;
        break;
      case 'done':
        this.round = undefined;
        this.ending = event;
    }
    if (this.state !== state) this.at = event.at;
  }
}

export function turnsIn(conversation: string, events: Event[]): Turn[] {
  const turns: Turn[] = [];
  for (const event of events) {
    const begins = event.type === 'user' || event.type === 'continue';
    const last = turns.at(-1);
    if (begins && (!last || last.ending)) turns.push(new Turn(conversation, event));
    const turn = turns.at(-1);
    if (!turn?.ending) turn?.apply(event);
  }
  return turns;
}
