// For a host that sends a message and waits for the end: the command line, the library and ACP.
import type { Answer, Ending, Event, EventOf } from '../conversation/events.ts';
import type { Usage } from '../conversation/usage.ts';
import { WaitingApprovals } from '../conversation/waiting.ts';
import type { Conversations } from './conversations.ts';
import type { SendOptions } from './session.ts';

export interface Reply {
  answer: Answer;
  /** The text accepted in place of the proposed, or a form's values as JSON. */
  edited?: string;
}

export const UNATTENDED: Reply = { answer: { approved: false, unattended: true } };

/** `total` is the conversation's usage, where there is any. */
export type TurnEnd = EventOf<'done'> & { total?: Usage };

export interface TurnHost {
  onEvent(event: Event | TurnEnd): void;
  /** `settled` aborts once no answer is needed any more. If it rejects, the call is declined. */
  ask(approval: EventOf<'approval'>, settled: AbortSignal): Promise<Reply>;
  /** Stops the turn. */
  signal: AbortSignal;
}

/** Puts each approval to the host, and withdraws it when another window answers first. */
class Asker {
  readonly #open = new Map<string, AbortController>();
  readonly #host: TurnHost;
  readonly #answer: (seq: number, reply: Reply) => Promise<void>;

  constructor(host: TurnHost, answer: (seq: number, reply: Reply) => Promise<void>) {
    this.#host = host;
    this.#answer = answer;
  }

  async apply(event: Event): Promise<void> {
    if (event.type === 'done') for (const asking of this.#open.values()) asking.abort();
    if (event.type !== 'approval' && event.type !== 'answer' && event.type !== 'result') return;
    this.#open.get(event.call)?.abort();
    this.#open.delete(event.call);
    if (event.type !== 'approval') return;

    const asking = new AbortController();
    this.#open.set(event.call, asking);
    const reply = await this.#host.ask(event, asking.signal).catch(() => UNATTENDED);
    if (asking.signal.aborted || this.#host.signal.aborted) return;
    this.#open.delete(event.call);
    await this.#answer(event.seq, reply);
  }
}

/** In another folder, its paths and what the user has granted would stand for other files. */
export async function whyNotHere(
  conversations: Conversations,
  id: string,
): Promise<string | undefined> {
  const entry = await conversations.get(id);
  if (!entry) return `There is no conversation ${id}.`;
  if (!entry.workspace || conversations.isHere(entry)) return undefined;
  return `That conversation is about ${entry.workspace}. Resume it there.`;
}

/** With no text and nothing attached, it goes on from where the conversation stopped. */
export async function runTurn(
  conversations: Conversations,
  id: string,
  { text, ...options }: { text: string } & SendOptions,
  host: TurnHost,
): Promise<Ending & { total?: Usage }> {
  const { promise: ended, resolve, reject } = Promise.withResolvers<TurnEnd>();
  const asker = new Asker(host, (seq, { answer, edited }) =>
    conversations.answer(id, seq, answer, edited),
  );
  let total: Usage | undefined;
  const { events, unfollow } = await conversations.follow(id, (event) => {
    if ('total' in event) total = event.total;
    host.onEvent(event.type === 'done' ? { ...event, total } : event);
    asker.apply(event).catch(reject);
    // `interrupted` closes an older turn, before this one begins.
    if (event.type === 'done' && event.reason !== 'interrupted') resolve({ ...event, total });
  });
  total ??= events.findLast((event) => 'total' in event)?.total;

  async function begin(): Promise<void> {
    if (text.trim() || options.attached?.length) {
      await conversations.send(id, text, { deliberate: true, ...options });
    } else {
      await conversations.continue(id, options.choice);
      const waiting = new WaitingApprovals();
      for (const event of events) waiting.apply(event);
      for (const approval of waiting.list()) asker.apply(approval).catch(reject);
    }
    // The turn may be running in another process, which may die before it ends.
    await conversations.resume(id);
  }

  // Inputs keep their order, so this never overtakes the message.
  const stop = (): void => void conversations.stop(id).catch(reject);
  try {
    if (host.signal.aborted) return { reason: 'stopped', total };
    host.signal.addEventListener('abort', stop);
    const [ending] = await Promise.all([ended, begin()]);
    // Until its end is stored, the next turn would take that for its own.
    await conversations.turnsEnded();
    return ending;
  } finally {
    host.signal.removeEventListener('abort', stop);
    unfollow();
  }
}
