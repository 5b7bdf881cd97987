// `session/request_permission`. Belay rates the request as a call of its own. That call lasts until
// the agent has done the thing, or has sent the same command or edit for Belay to carry out.
import { setTimeout as sleep } from 'node:timers/promises';
import type * as acp from '@agentclientprotocol/sdk';
import type { Outcome } from '../tools/outcome.ts';
import type { Desk, Settled } from './desk.ts';
import { damageBy, isSameText } from './edits.ts';
import { Grant, type Runner, runWhole } from './grant.ts';
import { objectionToMasks } from './masking.ts';
import type { OutsideAgent } from './presets.ts';
import { commandOf, diffsOf, inputOf, patched } from './reported.ts';
import type { Report, Reports } from './reports.ts';
import { submissionFor } from './submissions.ts';

/** A request can overtake the update with the rest of its arguments, such as a command's folder. */
const STRAGGLER_MS = 30;
const CANCELLED = { outcome: { outcome: 'cancelled' } } as const;
const ONLY_ALWAYS = 'The agent offers no way to allow this just once, so it was not allowed.';

type Options = acp.PermissionOption[];

function choose(options: Options, kind: acp.PermissionOptionKind): acp.RequestPermissionResponse {
  const option = options.find((each) => each.kind === kind);
  return option ? { outcome: { outcome: 'selected', optionId: option.optionId } } : CANCELLED;
}

/** A request may repeat only some of the arguments that the call was reported with. */
function joined(reported: acp.ToolCallUpdate, asked: acp.ToolCallUpdate): acp.ToolCallUpdate {
  const call = patched(reported, asked);
  const rawInput = { ...inputOf(reported), ...inputOf(asked) };
  return Object.keys(rawInput).length > 0 ? { ...call, rawInput } : call;
}

export class Permissions {
  readonly #agent: OutsideAgent;
  readonly #desk: Desk;
  readonly #reports: Reports;
  readonly #grants = new Map<Report, Grant>();
  /** What the user said or did in place of a yes. */
  readonly #answers: string[] = [];
  /** Why Belay said no, since the agent last spoke. */
  #refusals: string[] = [];

  constructor(agent: OutsideAgent, desk: Desk, reports: Reports) {
    this.#agent = agent;
    this.#desk = desk;
    this.#reports = reports;
  }

  /** What the agent has yet to be told. ACP's answers carry no words, so a further prompt does. */
  get untold(): string[] {
    return [...this.#refusals, ...this.#answers];
  }

  /** The agent has spoken since, so it has found its way without an explanation. */
  forgetRefusals(): void {
    this.#refusals = [];
  }

  /** Never `allow_always`, after which Belay would not see the next call. */
  async request({
    toolCall,
    options,
  }: acp.RequestPermissionRequest): Promise<acp.RequestPermissionResponse> {
    const report = this.#reports.of(toolCall);
    // One call may ask twice, such as for a folder and then for a command in it.
    this.#grants.get(report)?.end({ success: true, message: 'Allowed.' });
    const shownAs = report.claim();
    await sleep(STRAGGLER_MS);
    const call = joined(report.call, toolCall);
    const grant = new Grant(report);
    const submission = await submissionFor({ agent: this.#agent, desk: this.#desk, call, grant });
    const obstacle = await this.#obstacleTo(call, options);
    if (obstacle) submission.prepare = () => Promise.reject(new Error(obstacle));
    this.#grants.set(report, grant);
    const ended = this.#desk.submit({ ...submission, shownAs });
    void ended.then(() => {
      if (this.#grants.get(report) === grant) this.#grants.delete(report);
    });
    const denial = await Promise.race([grant.given, ended]);
    if (!denial) return choose(options, 'allow_once');

    report.handled = 'turned-down';
    if (this.#desk.pipeline.signal.aborted) return CANCELLED;
    this.#noteWhy(denial, grant);
    return choose(options, 'reject_once');
  }

  /** If this very edit was just allowed, the function that makes it. */
  takeEdit(path: string, content: string): (() => Promise<Outcome>) | undefined {
    // One of the two may have masks where the other has the real values.
    const { secrets } = this.#desk.pipeline.context;
    const grant = this.#openGrants().find(
      ({ edit }) =>
        edit?.path === path && isSameText(secrets.mask(edit.content), secrets.mask(content)),
    );
    return grant && (() => grant.redeem(runWhole));
  }

  /** If this very command was just allowed, the function that runs it under that call. */
  takeCommand(command: string, cwd: string): ((runner: Runner) => Promise<Outcome>) | undefined {
    const grant = this.#openGrants().find(
      ({ proposal }) =>
        proposal?.kind === 'command' && proposal.command === command && proposal.cwd === cwd,
    );
    return grant && ((runner) => grant.redeem(runner));
  }

  /** Why the user is not even asked. */
  async #obstacleTo(call: acp.ToolCallUpdate, options: Options): Promise<string | undefined> {
    if (!options.some(({ kind }) => kind === 'allow_once')) return ONLY_ALWAYS;
    const { context } = this.#desk.pipeline;
    const objection = objectionToMasks(commandOf(call)?.command ?? '', context.secrets);
    if (objection) return objection;
    const damages = diffsOf(call).map((diff) => damageBy(this.#agent, diff, context));
    return (await Promise.all(damages)).find(Boolean);
  }

  #openGrants(): Grant[] {
    return [...this.#grants.values()].filter(({ proposal }) => proposal);
  }

  #noteWhy({ call, cut, message }: Settled, { isReplaced }: Grant): void {
    const { events } = this.#desk.pipeline.journal;
    const hasNote = events.some(
      (each) => each.type === 'answer' && each.call === call && each.note,
    );
    if (isReplaced) {
      this.#answers.push(
        `The user's version was carried out in place of your last request. ${message}`,
      );
    } else if (hasNote) this.#answers.push(message);
    else if (cut !== 'rejected') this.#refusals.push(`Your request was turned down. ${message}`);
  }
}
