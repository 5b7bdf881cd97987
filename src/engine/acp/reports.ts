// The calls that an agent reports. Those that it carries out without asking are logged as unchecked.
import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import type { Outcome } from '../tools/outcome.ts';
import { Recorder } from '../tools/recorder.ts';
import type { Desk, Submission } from './desk.ts';
import { maskedCall } from './masking.ts';
import { cardOf, outcomeOf, patched } from './reported.ts';

/** Agents report a call as running, and then ask for it. Its card waits this long for that. */
const ASKS_WITHIN_MS = 1000;
const MAX_TARGET_CHARACTERS = 2000;

export class Report {
  call: ToolCallUpdate;
  /** Belay has a call of its own for it. If the agent was turned down, it must not complete. */
  handled?: 'served' | 'turned-down';
  /** The id of the card that shows it as the agent's own doing. */
  shownAs?: string;
  timer?: NodeJS.Timeout;
  /** Called after each update. */
  onChange?: () => void;

  constructor(call: ToolCallUpdate) {
    this.call = call;
  }

  get hasEnded(): boolean {
    return this.call.status === 'completed' || this.call.status === 'failed';
  }

  /** Belay takes it over. Returns the card that it has so far. */
  claim(): string | undefined {
    const { shownAs } = this;
    clearTimeout(this.timer);
    this.handled = 'served';
    this.shownAs = undefined;
    return shownAs;
  }
}

export class Reports {
  count = 0;
  readonly #desk: Desk;
  readonly #byId = new Map<string, Report>();
  readonly #open = new Set<Report>();

  constructor(desk: Desk) {
    this.#desk = desk;
  }

  get isBusy(): boolean {
    return [...this.#open].some(
      ({ call, handled }) => call.status === 'in_progress' && handled !== 'turned-down',
    );
  }

  /** Some agents use an id again once its call has ended. */
  of(call: ToolCallUpdate): Report {
    const known = this.#byId.get(call.toolCallId);
    if (known && !known.hasEnded) return known;
    const report = new Report(call);
    this.count++;
    this.#byId.set(call.toolCallId, report);
    this.#open.add(report);
    return report;
  }

  /** Submits a request for a file or a terminal, in place of the open call that it is a part of. */
  async serve(
    submission: Submission,
    matches: (call: ToolCallUpdate) => boolean,
  ): Promise<Outcome> {
    const report = [...this.#open].find(({ handled, call }) => !handled && matches(call));
    const outcome = await this.#desk.submit({ ...submission, shownAs: report?.claim() });
    const isTurnedDown = outcome.cut === 'refused' || outcome.cut === 'rejected';
    if (report && isTurnedDown) report.handled = 'turned-down';
    return outcome;
  }

  update(update: ToolCallUpdate & { sessionUpdate: string }): void {
    const isRepeat = update.sessionUpdate === 'tool_call_update';
    if (isRepeat && this.#byId.get(update.toolCallId)?.hasEnded) return;
    const report = this.of(update);
    report.call = patched(report.call, update);
    const { status, content } = report.call;
    // A terminal of Belay's has its own card.
    if (!report.shownAs && content?.some(({ type }) => type === 'terminal')) {
      report.handled ??= 'served';
    }
    report.onChange?.();
    if (report.hasEnded) this.#end(report);
    else if (status === 'in_progress' && !report.handled) {
      report.timer ??= setTimeout(() => {
        if (!report.handled) this.#show(report);
      }, ASKS_WITHIN_MS);
    }
  }

  /** What was only announced has not happened. What has begun is shown, with no known outcome. */
  close(): void {
    for (const report of this.#open) {
      clearTimeout(report.timer);
      if (!report.handled && report.call.status === 'in_progress') this.#show(report);
    }
  }

  #show(report: Report): string {
    if (report.shownAs) return report.shownAs;
    const { journal, context } = this.#desk.pipeline;
    const { name, args, target } = cardOf(maskedCall(report.call, context.secrets));
    const call = this.#desk.add(name, args);
    const shortened = target.slice(0, MAX_TARGET_CHARACTERS).toWellFormed();
    journal.append({ type: 'unchecked', call, target: shortened });
    report.shownAs = call;
    return call;
  }

  #end(report: Report): void {
    const { call, handled } = report;
    const { journal, context } = this.#desk.pipeline;
    clearTimeout(report.timer);
    this.#open.delete(report);
    const wentAhead = handled === 'turned-down' && call.status === 'completed';
    if (handled && !wentAhead) return;
    new Recorder(this.#show(report), journal, context).end(outcomeOf(call));
  }
}
