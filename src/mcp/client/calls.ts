// The running calls of one connection: their time limits, progress and forms.
import type {
  ElicitRequest,
  ElicitResult,
  Progress,
  RequestOptions,
} from '@modelcontextprotocol/client';
import { anySignal } from '../../engine/signals.ts';
import type { Run } from '../../engine/tools/tool.ts';
import { LONGEST_TIMER_MS } from '../../engine/waiting.ts';

/** Progress stays in the result, where a flood of it would crowd out the rest. */
const PROGRESS_MS = 500;
/** The SDK reports its own steps as progress. */
const SDK_STEP = /^Fulfilling input required by /;

interface Call {
  source: string;
  run: Run;
  timer: NodeJS.Timeout;
  /** Settles when the last form on its card has. */
  form?: Promise<unknown>;
}

function progressLine({ progress, total, message }: Progress): string {
  const count = total === undefined ? progress : `${progress}/${total}`;
  return `[${[count, message].filter((part) => part !== undefined).join(' ')}]\n`;
}

export class Calls {
  readonly #timeout: number;
  readonly #running = new Set<Call>();
  /** By owner: until when the server may still be at a call that was stopped or timed out. */
  readonly #givenUp = new Map<Run['owner'], number>();
  #openForms = 0;

  constructor(timeout: number) {
    this.#timeout = timeout;
  }

  async run<Result>(
    source: string,
    run: Run,
    send: (options: RequestOptions) => Promise<Result>,
  ): Promise<Result> {
    const silence = new AbortController();
    const timer = setTimeout(() => {
      if (this.#openForms > 0) return;
      silence.abort(new Error(`It said nothing for ${this.#timeout / 1000} s.`));
    }, this.#timeout);
    let shownAt = -Infinity;
    function onprogress(progress: Progress): void {
      timer.refresh();
      if (performance.now() - shownAt < PROGRESS_MS || SDK_STEP.test(progress.message ?? '')) {
        return;
      }
      shownAt = performance.now();
      run.output(progressLine(progress));
    }

    const call: Call = { source, run, timer };
    const signal = anySignal([run.signal, silence.signal]);
    this.#running.add(call);
    try {
      const result = await send({ signal, onprogress, timeout: LONGEST_TIMER_MS });
      this.#running.delete(call);
      // The form on its card may be another call's, and would go when this one ends.
      if (this.#running.size > 0) await call.form;
      return result;
    } catch (error) {
      if (signal.aborted) this.#givenUp.set(run.owner, Date.now() + this.#timeout);
      throw silence.signal.aborted ? silence.signal.reason : error;
    } finally {
      clearTimeout(timer);
      this.#running.delete(call);
    }
  }

  /** A request does not say which call it is for, so it goes to the oldest that shows no form. */
  async elicit(params: ElicitRequest['params']): Promise<ElicitResult> {
    const calls = [...this.#running];
    const call = calls.find(({ form }) => !form) ?? calls[0];
    if (!call || !('requestedSchema' in params)) return { action: 'cancel' };
    // Among the calls of several users, a guess could show one of them what is another's.
    if (this.#servedOwners().size > 1) return { action: 'cancel' };

    const { message, requestedSchema: schema } = params;
    const ask = (): ReturnType<Run['form']> =>
      call.run.form({ source: call.source, message, schema });
    const form = Promise.resolve(call.form)
      .then(ask)
      .catch(() => undefined);
    call.form = form;
    this.#openForms++;
    const content = await form;
    this.#openForms--;
    if (call.form === form) call.form = undefined;
    for (const { timer } of this.#running) timer.refresh();
    return content
      ? { action: 'accept', content: content as ElicitResult['content'] }
      : { action: 'decline' };
  }

  #servedOwners(): Set<Run['owner']> {
    for (const [owner, until] of this.#givenUp) {
      if (until <= Date.now()) this.#givenUp.delete(owner);
    }
    return new Set([...this.#givenUp.keys(), ...[...this.#running].map(({ run }) => run.owner)]);
  }
}
