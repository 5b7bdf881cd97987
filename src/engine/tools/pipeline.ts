// Every call goes this way: validate, rate, approve, run, cap, record.
import type { Cut, ToolResult } from '../conversation/events.ts';
import { errorText } from '../conversation/messages.ts';
import type { PendingCall } from '../conversation/progress.ts';
import type { Journal } from '../store/journal.ts';
import type { Approvals, Verdict } from './approvals.ts';
import { parseArguments } from './arguments.ts';
import { CappedOutput } from './capped-output.ts';
import { LiveOutput } from './live-output.ts';
import type { Action, Tool, ToolContext } from './tool.ts';

const MAX_PARALLEL = 16;
/** After Stop, a tool has this long to say how far it got. */
const GRACE_MS = 2_000;

export interface Pipeline {
  journal: Journal;
  approvals: Approvals;
  tools: Tool[];
  context: ToolContext;
  signal: AbortSignal;
  /** Why this call must not run, if there is a reason. */
  objection(call: PendingCall): string | undefined;
}

type Outcome = ToolResult & { cut?: Cut; ms?: number };

const failed = (message: string, cut?: Cut): Outcome => ({ success: false, message, cut });

export const INTERRUPTED = failed(
  'Interrupted while it ran, so its outcome is unknown. Check before you repeat it.',
  'interrupted',
);

/** Gives each pending call its result. Once the signal aborts, it starts no more and rejects. */
export async function runCalls(pipeline: Pipeline): Promise<void> {
  let reading: Promise<void>[] = [];
  const finishReading = async (): Promise<void> => {
    await Promise.all(reading);
    reading = [];
  };
  try {
    for (const call of Array.from(pipeline.journal.progress.pending.values())) {
      const action = await prepare(call, pipeline);
      pipeline.signal.throwIfAborted();
      if ('success' in action) {
        record(call, action, pipeline);
      } else if (action.rating.level === 'safe') {
        if (reading.length === MAX_PARALLEL) await finishReading();
        reading.push(execute(call, action, pipeline));
      } else {
        await finishReading();
        await approveAndExecute(call, action, pipeline);
      }
    }
  } finally {
    await finishReading();
  }
  pipeline.signal.throwIfAborted();
}

/** Resolves to an outcome if the call ends here. */
async function prepare(call: PendingCall, pipeline: Pipeline): Promise<Action | Outcome> {
  if (call.started) return INTERRUPTED;
  const objection = pipeline.objection(call);
  if (objection) return failed(objection, 'refused');

  const tool = pipeline.tools.find(({ name }) => name === call.name);
  if (!tool) {
    const names = pipeline.tools.map(({ name }) => name).join(', ');
    return failed(`There is no tool named "${call.name}". The tools are: ${names}.`);
  }
  try {
    const args = parseArguments(tool, call.arguments);
    return await unlessAbandoned(tool.prepare(args, pipeline.context), pipeline.signal);
  } catch (error) {
    return failed(errorText(error));
  }
}

function rejection({ note, unattended }: Verdict): Outcome {
  if (unattended) {
    return failed('Declined: this needs approval, and nobody is there to give it.', 'rejected');
  }
  const advice = note ? `They said: ${note}` : 'Do not try it another way. Ask what they want.';
  return failed(`The user rejected this, so nothing was done. ${advice}`, 'rejected');
}

async function approveAndExecute(
  call: PendingCall,
  action: Action,
  pipeline: Pipeline,
): Promise<void> {
  const { journal, approvals, signal } = pipeline;
  const { rating, proposal } = action;
  const granted = rating.level === 'low' && journal.progress.applyEdits;
  const verdict = granted ? undefined : await approvals.ask(call.id, rating, proposal, signal);
  if (verdict?.approved === false) return record(call, rejection(verdict), pipeline);
  signal.throwIfAborted();
  await execute(call, action, pipeline, verdict?.edited);
}

async function execute(
  call: PendingCall,
  action: Action,
  pipeline: Pipeline,
  edited?: string,
): Promise<void> {
  const { journal, signal } = pipeline;
  journal.append({ type: 'start', call: call.id, rating: action.rating });
  // On disk before anything changes, so that a crash cannot make it run twice.
  if (action.rating.level !== 'safe') await journal.flush();

  const capped = cappedOutput(pipeline);
  const live = new LiveOutput((text) => journal.append({ type: 'output', call: call.id, text }));
  let running = true;
  const output = (text: string): void => {
    if (!running) return;
    capped.write(text);
    live.write(text);
  };
  const startedAt = performance.now();
  const outcome = await outcomeOf(() => action.run({ signal, output, edited }), signal);
  running = false;
  live.end();
  record(call, { ...outcome, ms: Math.round(performance.now() - startedAt) }, pipeline, capped);
}

async function outcomeOf(run: () => Promise<ToolResult>, signal: AbortSignal): Promise<Outcome> {
  let result: Outcome;
  try {
    signal.throwIfAborted();
    result = await unlessAbandoned(run(), signal);
  } catch (error) {
    result = failed(errorText(error));
  }
  if (result.success || !signal.aborted) return result;
  return failed('Stopped before it finished. It may have done part of its work.', 'stopped');
}

/** Keeps a tool that ignores Stop from holding up the turn. */
function unlessAbandoned<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abandon = (): unknown => setTimeout(reject, GRACE_MS, signal.reason).unref();
    signal.addEventListener('abort', abandon);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abandon));
  });
}

function cappedOutput({ context }: Pipeline): CappedOutput {
  return new CappedOutput(() => context.attachments.newOutputPath());
}

function record(
  call: PendingCall,
  outcome: Outcome,
  pipeline: Pipeline,
  output = cappedOutput(pipeline),
): void {
  const message = output.end(outcome.message) || '(no output)';
  pipeline.journal.append({ type: 'result', call: call.id, ...outcome, message });
}
