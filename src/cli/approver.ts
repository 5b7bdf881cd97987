import type { Conversations } from '../engine/agent/conversations.ts';
import type { Answer, Event, EventOf, FileChange } from '../engine/conversation/events.ts';
import { askOnTerminal, hasTerminal } from './terminal-prompt.ts';

const UNATTENDED: Answer = { approved: false, unattended: true };

/** Answers a conversation's approvals: on the terminal or, without one, with a no. */
export class Approver {
  readonly #conversations: Conversations;
  readonly #id: string;
  #asking?: AbortController;

  constructor(conversations: Conversations, id: string) {
    this.#conversations = conversations;
    this.#id = id;
  }

  async apply(event: Event): Promise<void> {
    // Another window may answer first.
    if (event.type === 'answer' || event.type === 'done') this.#asking?.abort();
    if (event.type !== 'approval') return;
    const answer = hasTerminal() ? await this.#ask(event) : UNATTENDED;
    if (answer) await this.#conversations.answer(this.#id, event.seq, answer);
  }

  async #ask(approval: EventOf<'approval'>): Promise<Answer | undefined> {
    const { signal } = (this.#asking = new AbortController());
    const { proposal } = approval;
    const patch = proposal.kind === 'edit' ? await this.#wholePatch(proposal) : undefined;
    const answer = await askOnTerminal(approval, patch, signal);
    return signal.aborted ? undefined : answer;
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
