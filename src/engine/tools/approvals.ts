import type { Answer, EventOf, Proposal, Rating } from '../conversation/events.ts';
import type { Journal } from '../store/journal.ts';

export interface Verdict extends Answer {
  /** The text that the user accepted in place of the proposed one. */
  edited?: string;
}

function asksTheSame(approval: EventOf<'approval'>, rating: Rating, proposal: Proposal): boolean {
  return (
    JSON.stringify([approval.rating, approval.proposal]) === JSON.stringify([rating, proposal])
  );
}

/** Puts questions into the log, and hands each answer to the call that waits for it. */
export class Approvals {
  readonly #journal: Journal;
  readonly #waiters = new Map<string, (verdict: Verdict) => void>();
  /** After a reload, an answer can come before its call has been prepared again. */
  readonly #early = new Map<string, { approval: EventOf<'approval'>; verdict: Verdict }>();

  constructor(journal: Journal) {
    this.#journal = journal;
  }

  /** Rejects when `signal` aborts, and leaves the question in the log. */
  async ask(
    call: string,
    rating: Rating,
    proposal: Proposal,
    signal: AbortSignal,
  ): Promise<Verdict> {
    signal.throwIfAborted();
    const early = this.#early.get(call);
    if (early && (!early.verdict.approved || asksTheSame(early.approval, rating, proposal))) {
      return early.verdict;
    }

    const { promise, resolve, reject } = Promise.withResolvers<Verdict>();
    const abort = (): void => reject(signal.reason);
    signal.addEventListener('abort', abort);
    this.#waiters.set(call, resolve);
    const asked = this.#journal.progress.waiting.list().find((each) => each.call === call);
    if (!asked || !asksTheSame(asked, rating, proposal)) {
      this.#journal.append({ type: 'approval', call, rating, proposal });
    }
    return promise.finally(() => {
      signal.removeEventListener('abort', abort);
      this.#waiters.delete(call);
    });
  }

  /** The first answer settles an approval. Any other does nothing. */
  answer(seq: number, answer: Answer, edited?: string): void {
    const approval = this.#journal.progress.waiting.list().find((each) => each.seq === seq);
    if (!approval) return;
    const { approved, note, applyEdits, unattended } = answer;
    const { call } = approval;
    this.#journal.append({ type: 'answer', call, approved, note, applyEdits, unattended });
    const verdict = { ...answer, edited };
    const waiter = this.#waiters.get(call);
    if (waiter) waiter(verdict);
    else this.#early.set(call, { approval, verdict });
  }
}
