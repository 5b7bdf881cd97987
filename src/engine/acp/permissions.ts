// `session/request_permission`. Belay rates what the request says, and its call then lasts until the
// agent has done the thing, or has brought the very same back for Belay to do.
import { setTimeout as sleep } from 'node:timers/promises';
import type * as acp from '@agentclientprotocol/sdk';
import { holdsMask } from '../safety/secrets/masks.ts';
import { locate } from '../sources/files/locate.ts';
import { failed, type Outcome } from '../tools/outcome.ts';
import type { Action, Run } from '../tools/tool.ts';
import { objectionToMasks } from './command-secrets.ts';
import { AGENT_TOOL, type Desk, type Submission } from './desk.ts';
import {
  contentAfter,
  damageBy,
  draftOf,
  isSameText,
  proposalOf,
  type Subject,
  subjectAt,
  watch,
} from './edits.ts';
import { Grant, type Runner } from './grant.ts';
import type { OutsideAgent } from './presets.ts';
import { commandOf, diffsOf, inputOf, isPlainCommand, pathsOf } from './reported.ts';
import { patched, type Report, type Reports } from './reports.ts';
import { preparingCommand } from './terminals.ts';
import { detailsOf, rateUnclear } from './unclear.ts';

/** A request can overtake the update with the rest of its arguments, such as a command's folder. */
const STRAGGLER_MS = 30;
const CANCELLED = { outcome: { outcome: 'cancelled' } } as const;
const ONLY_ALWAYS = 'The agent offers no way to allow this just once, so it was not allowed.';

type Options = acp.PermissionOption[];

function choose(options: Options, kind: acp.PermissionOptionKind): acp.RequestPermissionResponse {
  const option = options.find((each) => each.kind === kind);
  return option ? { outcome: { outcome: 'selected', optionId: option.optionId } } : CANCELLED;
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

  /** An answer to a request cannot carry words, so these are for a further prompt. */
  get untold(): string[] {
    return [...this.#refusals, ...this.#answers];
  }

  hasGoneOn(): void {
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
    const rawInput = { ...inputOf(report.call), ...inputOf(toolCall) };
    const call = {
      ...patched(report.call, toolCall),
      ...(Object.keys(rawInput).length > 0 && { rawInput }),
    };
    const grant = new Grant(report);
    const submission = await this.#submissionFor(call, grant);
    const obstacle = await this.#obstacleTo(call, options);
    if (obstacle) submission.prepare = () => Promise.reject(new Error(obstacle));
    this.#grants.set(report, grant);
    const ended = this.#desk.submit({ ...submission, shownAs });
    void ended.then(() => this.#grants.get(report) === grant && this.#grants.delete(report));
    const unallowed = await Promise.race([grant.given, ended]);
    if (!unallowed) return choose(options, 'allow_once');

    report.handled = 'turned-down';
    if (this.#desk.pipeline.signal.aborted) return CANCELLED;
    this.#noteWhy(unallowed, grant);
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
    return grant && (() => grant.redeem((action, run) => action.run(run) as Promise<Outcome>));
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

  #noteWhy({ call, cut, message }: Outcome & { call?: string }, { isReplaced }: Grant): void {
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

  async #submissionFor(call: acp.ToolCallUpdate, grant: Grant): Promise<Submission> {
    const command = commandOf(call);
    const diffs = diffsOf(call);
    if (command && isPlainCommand(call) && diffs.length === 0) return this.#command(command, grant);
    const [diff, ...more] = diffs;
    // A tool for files may have a one-word `command`, such as "create".
    const runsNothing = /^\w*$/.test(command?.command ?? '');
    const isOneEdit = diff && more.length === 0 && call.kind === 'edit' && runsNothing;
    const edit = isOneEdit && (await this.#edit(call, diff, grant).catch(() => undefined));
    return edit || this.#unclear(call, grant);
  }

  #command(args: { command: string; cwd?: string }, grant: Grant): Submission {
    const prepare: Submission['prepare'] = async (...given) => {
      const action = await preparingCommand(this.#desk)(...given);
      const { proposal } = action;
      const isRewritten = proposal.kind === 'command' && proposal.command !== args.command;
      return {
        ...action,
        run: (run) => (isRewritten ? grant.replace(action, run) : grant.give(action, run)),
      };
    };
    return { name: 'run_command', args, prepare };
  }

  /** Undefined unless the diff says what the one file that the call names is to become. */
  async #edit(
    call: acp.ToolCallUpdate,
    diff: acp.Diff,
    grant: Grant,
  ): Promise<Submission | undefined> {
    const { context } = this.#desk.pipeline;
    const first = await subjectAt(diff.path, context);
    const { path, label } = first.ref;
    const namesOthers = pathsOf(call).some((each) => locate(each, context).path !== path);
    const content = contentAfter(first, diff);
    // A deletion looks like a diff to nothing.
    if (namesOthers || content === undefined || (content === '' && first.file)) return undefined;
    grant.edit = { path, content };
    const prepare = async (): Promise<Action> => {
      const action = await proposalOf(first, content, context);
      return { ...action, run: (run) => this.#allowEdit(first, content, grant, action, run) };
    };
    return { name: 'edit_file', args: { path: label }, prepare };
  }

  async #allowEdit(
    subject: Subject,
    content: string,
    grant: Grant,
    action: Action,
    run: Run,
  ): Promise<Outcome> {
    const { context } = this.#desk.pipeline;
    const isRewritten =
      run.edited !== undefined && !isSameText(run.edited, draftOf(subject, content).text);
    if (isRewritten) return grant.replace(action, run);
    const whatBecame = await watch(subject, context);
    const outcome = await grant.give(action, run);
    return (
      (await whatBecame()) ?? failed(outcome.success ? 'The file is as it was.' : outcome.message)
    );
  }

  #unclear(call: acp.ToolCallUpdate, grant: Grant): Submission {
    const { pipeline } = this.#desk;
    const args = detailsOf(call, pipeline.context);
    const prepare = async (): Promise<Action> => {
      const action: Action = {
        rating: await rateUnclear(this.#agent.title, call, pipeline),
        proposal: {
          kind: 'call',
          source: this.#agent.title,
          tool: call.kind ?? 'other',
          arguments: JSON.stringify(args),
        },
        // Its masks may be those that Belay has just put in.
        ...(!holdsMask(JSON.stringify(call)) && { keepsSecrets: true }),
        run: (run) => grant.give(action, run),
      };
      return action;
    };
    return { name: AGENT_TOOL, args, prepare };
  }
}
