// What a person sees of one call, and how its events move that on.
import { realCall } from './calls.ts';
import type { EventOf, ToolCall } from './events.ts';
import type { Form } from './forms.ts';
import type { HostReport } from './hosts.ts';

/** How much of a running call's output is kept, in characters from its end. */
const LIVE_OUTPUT = 8000;

export type CallState =
  | { phase: 'queued' }
  | { phase: 'waiting'; approval: EventOf<'approval'> }
  | { phase: 'running'; output: string }
  | { phase: 'ended'; result: EventOf<'result'> };

/** A form that no longer waits. It is `dropped` if its call ended first, as by Stop. */
export interface PastForm extends Form {
  outcome: 'submitted' | 'declined' | 'expired' | 'dropped';
}

export interface CallRow {
  kind: 'call';
  key: string;
  call: ToolCall;
  /** No model has made the call. */
  own?: EventOf<'reply'>['own'];
  /** An outside agent has begun it by itself. That holds unless it is `rated` after all. */
  unchecked?: true;
  state: CallState;
  /** The last rating, which is of the user's version if they changed the command. */
  rated?: EventOf<'rated'>;
  /** The latest of each host that the call has got to. `rated` names all that are to come. */
  hosts?: HostReport[];
  /** The user's words with a rejection. */
  note?: string;
  /** The last that it asked. */
  form?: PastForm;
  /** The calls of its sub-agent, once that has begun. */
  steps?: CallRow[];
}

export type CallEvent = EventOf<
  'approval' | 'answer' | 'start' | 'unchecked' | 'output' | 'host' | 'result'
>;

export function advance(row: CallRow, event: CallEvent): CallRow {
  switch (event.type) {
    case 'approval':
      return { ...row, state: { phase: 'waiting', approval: event } };
    case 'answer': {
      const outcome = event.approved ? 'submitted' : event.expired ? 'expired' : 'declined';
      const form = closeForm(row, outcome);
      const goesOn = form ?? row.steps;
      const state: CallState = goesOn ? { phase: 'running', output: '' } : { phase: 'queued' };
      return { ...row, state, note: event.note, form: form ?? row.form };
    }
    case 'start':
      return { ...row, state: { phase: 'running', output: '' } };
    case 'unchecked':
      return { ...row, unchecked: true, state: { phase: 'running', output: '' } };
    case 'output': {
      if (row.state.phase !== 'running') return row;
      const output = (row.state.output + event.text).slice(-LIVE_OUTPUT);
      return { ...row, state: { phase: 'running', output } };
    }
    case 'host':
      return { ...row, hosts: withReport(row.hosts ?? [], event) };
    case 'result': {
      const form = closeForm(row, 'dropped') ?? row.form;
      const steps = row.steps?.map((step) => cutOff(step, event));
      return { ...row, state: { phase: 'ended', result: event }, form, ...(steps && { steps }) };
    }
  }
}

/** The row of a `delegate` call, after a step of its sub-agent. */
export function withStep(row: CallRow, { step, seq, at }: EventOf<'nested'>): CallRow {
  const { steps = [] } = row;
  if (step.type === 'begin' || step.type === 'paused') return { ...row, steps };
  if (step.type === 'calls') {
    const state = { phase: 'queued' } as const;
    const added = step.calls
      .map(realCall)
      .map((call): CallRow => ({ kind: 'call', key: `${row.key}/${call.id}`, call, state }));
    return { ...row, steps: [...steps, ...added] };
  }
  const event = { ...step, seq, at };
  const moved = (each: CallRow): CallRow =>
    event.type === 'rated' ? { ...each, rated: event } : advance(each, event);
  return { ...row, steps: steps.map((each) => (each.call.id === step.call ? moved(each) : each)) };
}

/** A step that is still open when its sub-agent ends, ends in the same way. */
function cutOff(step: CallRow, result: EventOf<'result'>): CallRow {
  if (step.state.phase === 'ended') return step;
  return advance(step, { ...result, success: false, cut: result.cut ?? 'stopped' });
}

/** Undefined unless the call waits for a form. */
function closeForm({ state }: CallRow, outcome: PastForm['outcome']): PastForm | undefined {
  const proposal = state.phase === 'waiting' ? state.approval.proposal : undefined;
  return proposal?.kind === 'form' ? { ...proposal, outcome } : undefined;
}

function withReport(reports: HostReport[], report: HostReport): HostReport[] {
  const index = reports.findIndex(({ host }) => host === report.host);
  if (index < 0) return [...reports, report];
  if (report.state !== 'running') return reports.with(index, report);
  const output = ((reports[index]?.output ?? '') + (report.output ?? '')).slice(-LIVE_OUTPUT);
  return reports.with(index, { ...report, output });
}
