import type { Answer, EventOf, Question } from '../conversation/events.ts';
import { expiryOf, type Form, type FormValues } from '../conversation/forms.ts';
import type { Journal } from '../store/journal.ts';

export interface Verdict extends Answer {
  /** The file's text or the command that the user accepted instead, or a form's values. */
  edited?: string;
}

interface Answered {
  approval: EventOf<'approval'>;
  verdict: Verdict;
}

const EXPIRED = { approved: false, expired: true };

function isSame(one: Question, other: Question): boolean {
  const text = ({ rating, proposal, patterns, offersRoot }: Question): string =>
    JSON.stringify([rating, proposal, patterns, offersRoot]);
  return text(one) === text(other);
}

/** A command that the user has rewritten does not run as it was rated, but is judged anew. */
export function needsConfirming({ rating, proposal }: Question, edited?: string): boolean {
  const isRewritten =
    proposal.kind === 'command' && edited !== undefined && edited !== proposal.command;
  return rating.level === 'critical' && !isRewritten;
}

function questionOf(form: Form): Question {
  const reason = { code: 'asks-user', args: { source: form.source ?? 'Belay' } } as const;
  return { rating: { level: 'safe', reason }, proposal: { kind: 'form', ...form } };
}

/** Puts questions into the log, and hands each answer to the call that waits for it. */
export class Approvals {
  readonly #journal: Journal;
  readonly #waiters = new Map<string, (verdict: Verdict) => void>();
  /** After a reload, an answer can come before its call has been prepared again. */
  readonly #early = new Map<string, Answered>();
  /** The forms that were filled in for calls that a reload had cut off. */
  readonly #filled = new Map<string, Answered>();
  #lastForm: Promise<unknown> = Promise.resolve();

  constructor(journal: Journal) {
    this.#journal = journal;
  }

  /** The user was asked before a reload, and their answer counts whatever the policy says now. */
  wasAsked(call: string): boolean {
    return this.#askedOf(call) !== undefined;
  }

  /** Rejects when `signal` aborts, and leaves the question in the log. */
  async ask(call: string, question: Question, signal: AbortSignal): Promise<Verdict> {
    signal.throwIfAborted();
    const early = this.#early.get(call);
    this.#early.delete(call);
    if (early && (!early.verdict.approved || isSame(early.approval, question))) {
      return early.verdict;
    }

    const { promise, resolve, reject } = Promise.withResolvers<Verdict>();
    const abort = (): void => reject(signal.reason);
    signal.addEventListener('abort', abort);
    this.#waiters.set(call, resolve);
    const asked = this.#journal.progress.waiting.of(call);
    if (!asked || !isSame(asked, question)) {
      this.#journal.append({ type: 'approval', call, ...question });
    }
    const expiry = this.#expireInTime(call);
    return promise.finally(() => {
      clearTimeout(expiry);
      signal.removeEventListener('abort', abort);
      this.#waiters.delete(call);
    });
  }

  /** The values go to the call alone, and not into the log. */
  async fill(call: string, form: Form, signal: AbortSignal): Promise<FormValues | undefined> {
    const question = questionOf(form);
    const filled = this.#filled.get(call);
    const isFilled = filled && isSame(filled.approval, question) && this.#filled.delete(call);
    const verdict = isFilled ? filled.verdict : await this.#inTurn(call, question, signal);
    return verdict.approved ? (JSON.parse(verdict.edited ?? '{}') as FormValues) : undefined;
  }

  /**
   * For a call that a reload cut off while its form waited: the form waits on. True once it is
   * submitted, and then `fill` has the values when the call runs again and asks the same.
   */
  async finishLeftForm(call: string, signal: AbortSignal): Promise<boolean> {
    const approval = this.#askedOf(call);
    if (approval?.proposal.kind !== 'form') return false;
    const verdict = await this.ask(call, approval, signal);
    this.#filled.set(call, { approval, verdict });
    return verdict.approved;
  }

  /** A call that has ended no longer waits for its form. */
  withdraw(call: string): void {
    this.#waiters.get(call)?.({ approved: false });
  }

  /** The first answer settles an approval. Any other does nothing. */
  answer(seq: number, answer: Answer, edited?: string): void {
    const approval = this.#journal.progress.waiting.list().find((each) => each.seq === seq);
    if (!approval) return;
    if (Date.now() >= expiryOf(approval)) return this.#settle(approval, EXPIRED);
    const { approved, note, applyEdits, allow, readAsRoot, confirmed, unattended } = answer;
    if (approved && !confirmed && needsConfirming(approval, edited)) return;
    const known = { approved, note, applyEdits, allow, readAsRoot, confirmed, unattended };
    this.#settle(approval, known, edited);
  }

  #settle(approval: EventOf<'approval'>, answer: Answer, edited?: string): void {
    const { call } = approval;
    this.#journal.append({ type: 'answer', call, ...answer });
    const verdict = { ...answer, edited };
    const waiter = this.#waiters.get(call);
    if (waiter) waiter(verdict);
    else this.#early.set(call, { approval, verdict });
  }

  #askedOf(call: string): EventOf<'approval'> | undefined {
    return this.#early.get(call)?.approval ?? this.#journal.progress.waiting.of(call);
  }

  /** The time counts from when the form was first shown, however often it is taken up again. */
  #expireInTime(call: string): NodeJS.Timeout | undefined {
    const approval = this.#journal.progress.waiting.of(call);
    if (!approval || expiryOf(approval) === Infinity) return undefined;
    return setTimeout(() => this.#settle(approval, EXPIRED), expiryOf(approval) - Date.now());
  }

  /** Calls that only read run side by side, and a person fills in one form at a time. */
  #inTurn(call: string, question: Question, signal: AbortSignal): Promise<Verdict> {
    const verdict = this.#lastForm.then((): Verdict | Promise<Verdict> =>
      this.#journal.progress.pending.has(call)
        ? this.ask(call, question, signal)
        : { approved: false },
    );
    this.#lastForm = Promise.allSettled([verdict]);
    return verdict;
  }
}
