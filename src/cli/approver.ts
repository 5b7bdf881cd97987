import type { Conversations } from '../engine/agent/conversations.ts';
import type { Event, EventOf, FileChange } from '../engine/conversation/events.ts';
import { askOnTerminal, type Reply } from './question.ts';
import { hasTerminal, inTurn } from './terminal.ts';

const UNATTENDED: Reply = { answer: { approved: false, unattended: true } };

/** Answers a conversation's approvals: on the terminal or, without one, with a no. */
export class Approver {
  readonly #conversations: Conversations;
  readonly #id: string;
  #asking?: { call: string; controller: AbortController };

  constructor(conversations: Conversations, id: string) {
    this.#conversations = conversations;
    this.#id = id;
  }

  async apply(event: Event): Promise<void> {
    // Another window may answer first.
    const settled = event.type === 'answer' || event.type === 'result';
    if (event.type === 'done' || (settled && event.call === this.#asking?.call)) {
      this.#asking?.controller.abort();
    }
    if (event.type !== 'approval') return;
    const reply = hasTerminal() ? await this.#ask(event) : UNATTENDED;
    if (reply) await this.#conversations.answer(this.#id, event.seq, reply.answer, reply.edited);
  }

  async #ask(approval: EventOf<'approval'>): Promise<Reply | undefined> {
    this.#asking = { call: approval.call, controller: new AbortController() };
    const { signal } = this.#asking.controller;
    const { proposal } = approval;
    const patch = proposal.kind === 'edit' ? await this.#wholePatch(proposal) : undefined;
    const reply = await inTurn(signal, () => askOnTerminal(approval, patch, signal)).catch(
      () => undefined,
    );
    return signal.aborted ? undefined : reply;
  }

  /** The event has only the start of it, and the user must see all that they accept. */
  async #wholePatch({ before, after }: FileChange): Promise<string> {
    const read = async (name?: string): Promise<string> =>
      name ? this.#conversations.attachment(this.#id, name) : '';
    const { createPatch, OMIT_HEADERS } = await import('diff');
    const options = { context: 3, headerOptions: OMIT_HEADERS };
    return createPatch('', await read(before), await read(after), undefined, undefined, options);
  }
}
