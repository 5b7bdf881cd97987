// Every call goes this way: validate, rate, approve, run, mask, cap, record.
import { hostsIn, type Question, targetOf } from '../conversation/events.ts';
import { errorText } from '../conversation/messages.ts';
import type { PendingCall } from '../conversation/progress.ts';
import { isAbove } from '../safety/levels.ts';
import type { Journal } from '../store/journal.ts';
import type { Approvals } from './approvals.ts';
import { parseArguments } from './arguments.ts';
import type { Gate } from './gate.ts';
import { guardingCode } from './loaded-code.ts';
import {
  failed,
  interrupted,
  type Outcome,
  refusal,
  rejection,
  SHUTDOWN,
  unlessAbandoned,
} from './outcome.ts';
import { Recorder } from './recorder.ts';
import type { Action, Pause, Run, Tool, ToolContext } from './tool.ts';

const MAX_PARALLEL = 16;
const RULES_FIRST =
  'Not done yet: this file has rules, which follow. Send the edit again, in keeping with them.';

export interface Pipeline {
  journal: Journal;
  approvals: Approvals;
  gate: Gate;
  tools: Tool[];
  /** A script tool loads the file at this path. */
  isCode(path: string): boolean;
  context: ToolContext;
  signal: AbortSignal;
  /** Why this call must not run, if there is a reason. */
  objection(call: PendingCall): string | undefined;
  /** The model has yet to get the rules for the file at this path. */
  hasUnreadRules(path: string): Promise<boolean>;
  /** The same action, which may be answered from the cache, or clear it. */
  cached(action: Action, tool: Tool, call: PendingCall): Action;
  /** Runs a sub-agent for this call. Absent within one. */
  delegate?(call: string, task: string): Promise<Outcome>;
}

/** A call that may run, at once or when the user agrees. */
interface Step {
  call: PendingCall;
  action: Action;
  /** As it may stand in the log. */
  question: Question;
  asks: boolean;
  /** The user has rewritten the model's command. */
  rewritten: boolean;
}

/** Gives each pending call its result. Once the signal aborts, it starts no more and rejects. */
export async function runCalls(pipeline: Pipeline): Promise<void> {
  const { progress } = pipeline.journal;
  const reading: Promise<void>[] = [];
  const finishReading = (): Promise<unknown> => Promise.all(reading.splice(0));
  try {
    for (const call of Array.from(progress.pending.values())) {
      const { mode } = progress;
      const step = await (call.started ? takeUp(call, pipeline) : admit(call, pipeline));
      if (!step) continue;
      const onlyReads = !step.asks && step.action.rating.level === 'safe';
      if (!onlyReads || reading.length === MAX_PARALLEL) await finishReading();
      // Reads can take minutes, and the user may have turned to plan mode meanwhile.
      if (progress.mode !== mode && !(await admit(call, pipeline))) continue;
      if (onlyReads) reading.push(execute(step, pipeline));
      else await (step.asks ? askFirst(step, pipeline) : execute(step, pipeline));
    }
  } finally {
    await finishReading();
  }
  pipeline.signal.throwIfAborted();
}

/** For a runner whose calls come one by one. Once the signal aborts, it may give no result. */
export async function runCall(call: PendingCall, pipeline: Pipeline): Promise<void> {
  const step = await admit(call, pipeline);
  if (step) await (step.asks ? askFirst(step, pipeline) : execute(step, pipeline));
}

/** A call that a reload cut off. It runs again only if it had a form waiting, and never unasked. */
async function takeUp(call: PendingCall, pipeline: Pipeline): Promise<Step | void> {
  const isWanted = await pipeline.approvals.finishLeftForm(call.id, pipeline.signal);
  if (!isWanted) return record(call, interrupted(call), pipeline);
  const step = await admit(call, pipeline);
  if (!step || step.question.rating.level === 'safe') return step;
  const { rating, proposal } = step.question;
  const question = { proposal, rating: { ...rating, reason: { code: 'form-again' } } } as const;
  return { ...step, question, asks: true };
}

/** Validates and rates a call, with the user's `command` if given. If it ends here, says why. */
async function admit(
  call: PendingCall,
  pipeline: Pipeline,
  command?: string,
): Promise<Step | void> {
  const { journal, approvals, gate, context, signal } = pipeline;
  const action = await prepare(call, pipeline, command);
  signal.throwIfAborted();
  if ('success' in action) return record(call, action, pipeline);

  const { ruling, ...offers } = await gate.judge(call.name, command ?? call.arguments, action);
  const given = { rating: ruling.rating, proposal: action.proposal };
  const rewritten = command !== undefined;
  const question =
    rewritten || action.holdsSecret ? masked(given, context) : { ...given, ...offers };
  const { rating, proposal } = question;
  const subject = { target: targetOf(proposal), hosts: hostsIn(proposal) };
  journal.append({ type: 'rated', call: call.id, ...subject, ...ruling, rating });

  if (ruling.decision === 'refuse') return record(call, refusal(rating), pipeline);
  const isNewEdit = proposal.kind === 'edit' && !proposal.host && !approvals.wasAsked(call.id);
  if (isNewEdit && (await pipeline.hasUnreadRules(proposal.path))) {
    return record(call, failed(RULES_FIRST, 'refused'), pipeline);
  }
  return {
    call,
    action,
    question,
    rewritten,
    asks: ruling.decision === 'ask' || approvals.wasAsked(call.id),
  };
}

async function prepare(
  call: PendingCall,
  pipeline: Pipeline,
  command?: string,
): Promise<Action | Outcome> {
  const objection = command === undefined && pipeline.objection(call);
  if (objection) return failed(objection, 'refused');

  const tool = pipeline.tools.find(({ name }) => name === call.name);
  if (!tool) {
    const names = pipeline.tools.flatMap(({ name, source }) => (source ? [] : name)).join(', ');
    return failed(
      `There is no tool named "${call.name}", or it is switched off. Belay's own are: ${names}.`,
    );
  }
  try {
    const parsed = parseArguments(tool, call.arguments);
    const args = command === undefined ? parsed : { ...(parsed as object), command };
    const preparing = tool.prepare(args, pipeline.context, call);
    const action = await unlessAbandoned(preparing, pipeline.signal);
    return pipeline.cached(guardingCode(action, pipeline.isCode), tool, call);
  } catch (error) {
    return failed(errorText(error));
  }
}

/** Never for the model's words, where a mask could hide what is being approved. */
export function masked<Data>(data: Data, { secrets }: ToolContext): Data {
  const mask = (_: string, value: unknown): unknown =>
    typeof value === 'string' ? secrets.mask(value) : value;
  return JSON.parse(JSON.stringify(data, mask)) as Data;
}

async function askFirst(step: Step, pipeline: Pipeline): Promise<void> {
  const { call, action, question } = step;
  const verdict = await pipeline.approvals.ask(call.id, question, pipeline.signal);
  if (!verdict.approved) return record(call, rejection(verdict, call, question.proposal), pipeline);

  const { allow, edited } = verdict;
  const { proposal, patterns } = question;
  if (proposal.kind !== 'command' || edited === undefined || edited === proposal.command) {
    if (allow && patterns) await pipeline.gate.allowAlways(call.name, patterns, allow);
    return execute(step, pipeline, edited);
  }

  const rewritten = await admit(call, pipeline, edited);
  if (!rewritten) return;
  // The user has just said yes to these words. They hear again only of a danger that is new.
  const { level } = rewritten.action.rating;
  const isNewDanger =
    level === 'critical' || (level === 'high' && isAbove(level, action.rating.level));
  return rewritten.asks && isNewDanger
    ? askFirst(rewritten, pipeline)
    : execute({ ...rewritten, asks: true }, pipeline);
}

async function execute(step: Step, pipeline: Pipeline, edited?: string): Promise<void> {
  const { journal, approvals, context, signal } = pipeline;
  const { call, action } = step;
  const { rating, proposal } = step.question;
  if (signal.aborted) return;
  journal.append({ type: 'start', call: call.id, rating });
  // On disk before anything changes, so that a crash cannot make it run twice.
  if (rating.level !== 'safe') await journal.flush();

  const recorder = new Recorder(call.id, journal, context);
  if (step.rewritten && proposal.kind === 'command') {
    recorder.output(`[The user changed the command to: ${proposal.command}]\n`);
  }
  const startedAt = performance.now();
  const { output, report } = recorder;
  const form: Run['form'] = (asked) => approvals.fill(call.id, masked(asked, context), signal);
  const delegate = pipeline.delegate?.bind(pipeline, call.id);
  const outcome = await outcomeOf(async () => {
    // Among a team's instances even a read starts once at most, and only under the lease.
    if (context.caller?.role) await journal.flush();
    signal.throwIfAborted();
    const owner = context.caller?.owner;
    return action.run({ signal, output, report, form, delegate, owner, edited });
  }, signal);
  // The form outlives the call, for whoever takes the turn up.
  if (signal.reason === SHUTDOWN && journal.progress.waiting.of(call.id)) return recorder.leave();
  approvals.withdraw(call.id);
  if ('rest' in outcome) return pause(step, outcome, recorder, pipeline);
  recorder.end({ ...outcome, ms: Math.round(performance.now() - startedAt) });
}

async function pause(
  { call, action: { proposal }, asks, rewritten }: Step,
  { message, rest, waits }: Pause,
  recorder: Recorder,
  pipeline: Pipeline,
): Promise<void> {
  recorder.pause({ message, rest: rewritten ? masked(rest, pipeline.context) : rest });
  const command = rewritten && proposal.kind === 'command' ? proposal.command : undefined;
  const next = await admit(call, pipeline, command);
  if (next) {
    await ((waits && asks) || next.asks ? askFirst(next, pipeline) : execute(next, pipeline));
  }
}

async function outcomeOf(
  run: () => Promise<Outcome | Pause>,
  signal: AbortSignal,
): Promise<Outcome | Pause> {
  let result: Outcome | Pause;
  try {
    signal.throwIfAborted();
    result = await unlessAbandoned(run(), signal);
  } catch (error) {
    result = failed(errorText(error));
  }
  if ('rest' in result || result.success || result.cut || !signal.aborted) return result;
  return failed('Stopped before it finished. It may have done part of its work.', 'stopped');
}

function record(call: PendingCall, outcome: Outcome, { journal, context }: Pipeline): void {
  new Recorder(call.id, journal, context).end(outcome);
}
