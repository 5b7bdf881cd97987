// One permission, from the moment that it is given until the agent has used it.
import type { Proposal } from '../conversation/events.ts';
import { errorText } from '../conversation/messages.ts';
import { failed, type Outcome } from '../tools/outcome.ts';
import type { Action, Run } from '../tools/tool.ts';
import { outcomeOf } from './reported.ts';
import type { Report } from './reports.ts';

export type Runner = (action: Action, run: Run) => Promise<Outcome>;

/** A command or an edit on this machine never pauses. */
export const runWhole: Runner = (action, run) => action.run(run) as Promise<Outcome>;

export class Grant {
  /** For an edit: the file, and its new text as the agent has put it. */
  edit?: { path: string; content: string };
  /** The user changed what was asked, and Belay has done that instead. */
  isReplaced = false;
  readonly #report: Report;
  readonly #given = Promise.withResolvers<undefined>();
  readonly #used = Promise.withResolvers<Outcome>();
  #open?: { action: Action; run: Run };
  /** Each update of a command repeats all its output so far. */
  #shown = '';

  constructor(report: Report) {
    this.#report = report;
  }

  /** Resolves when the agent may go ahead. */
  get given(): Promise<undefined> {
    return this.#given.promise;
  }

  /** What the agent may do, from when it is given until it is used. */
  get proposal(): Proposal | undefined {
    return this.#open?.action.proposal;
  }

  /** Takes the place of the action's own `run`. */
  async give(action: Action, run: Run): Promise<Outcome> {
    const report = this.#report;
    const { signal } = run;
    signal.throwIfAborted();
    if (report.hasEnded) return failed('The agent did not wait for the answer.', 'interrupted');
    const cutOff = (): void => this.end(failed('The agent did not say how it ended.'));
    this.#open = { action, run };
    signal.addEventListener('abort', cutOff);
    report.onChange = () => this.#follow();
    this.#given.resolve(undefined);
    return this.#used.promise.finally(() => signal.removeEventListener('abort', cutOff));
  }

  /** Belay carries out the user's version. The agent is told no, or it would do its own. */
  replace(action: Action, run: Run): Promise<Outcome> {
    this.isReplaced = true;
    return runWhole(action, run);
  }

  /** Belay does what was allowed, once. */
  redeem(runner: Runner): Promise<Outcome> {
    const open = this.#open;
    this.#open = undefined;
    if (open) {
      const outcome = runner(open.action, open.run).catch((error) => failed(errorText(error)));
      this.#used.resolve(outcome);
    }
    return this.#used.promise;
  }

  end(outcome: Outcome): void {
    if (this.#open) this.#used.resolve(outcome);
    this.#open = undefined;
  }

  #follow(): void {
    const outcome = outcomeOf(this.#report.call);
    const { message } = outcome;
    if (this.proposal?.kind === 'command' && message.startsWith(this.#shown)) {
      this.#open?.run.output(message.slice(this.#shown.length));
      this.#shown = message;
      outcome.message = '';
    }
    if (this.#report.hasEnded) this.end(outcome);
  }
}
