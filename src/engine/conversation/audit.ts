import { realCall } from './calls.ts';
import type { Cut, Event, EventOf, RiskLevel, Ruling, ToolCall } from './events.ts';
import type { Message } from './messages.ts';
import { type Step, taskOf } from './nested.ts';

const TARGET_CHARACTERS = 200;

export interface AuditEntry {
  at: number;
  tool: string;
  /** The command or path. For a call that was never rated, the start of its arguments. */
  target: string;
  /** With spaces between. Absent on this machine. */
  hosts?: string;
  /** Absent, with `reason` and `decidedBy`, for a call that ended before it was rated. */
  level?: RiskLevel;
  reason?: Message;
  /**
   * `nobody` means that it needed approval and had no answer, and `agent` that an outside agent did
   * it by itself, unrated.
   */
  decidedBy?: Ruling['by'] | 'user' | 'nobody' | 'agent';
  rule?: string;
  outcome: 'succeeded' | 'failed' | 'waiting' | 'running' | 'edited' | Cut;
  /** If a sub-agent made the call: the start of its task. */
  subAgent?: string;
}

export const AUDITED: Event['type'][] = [
  'reply',
  'rated',
  'answer',
  'start',
  'unchecked',
  'paused',
  'result',
  'nested',
];

function rated(
  entry: AuditEntry,
  { at, target, hosts, rating, decision, by, rule }: Omit<EventOf<'rated'>, 'seq'>,
): AuditEntry {
  const decidedBy = decision === 'ask' ? 'nobody' : by;
  const call = { at, tool: entry.tool, target, hosts: hosts?.join(' ') };
  return { ...call, ...rating, decidedBy, rule, outcome: 'waiting' };
}

export interface AuditedCall {
  /** The same in every copy of the conversation. */
  key: string;
  /** It was made in another conversation, of which this one is a fork or a later version. */
  copied: boolean;
  /**
   * In order. A command that the user edited has two, and so has one that was tried on one host
   * before the others.
   */
  entries: AuditEntry[];
}

type Versions = [latest: AuditEntry, ...earlier: AuditEntry[]];

interface Trace {
  call: ToolCall;
  origin?: string;
  versions: Versions;
  /** The call that it was made for, by a sub-agent. */
  parent?: Trace;
}

function traceOf(call: ToolCall, at: number): Trace {
  const target = call.arguments.slice(0, TARGET_CHARACTERS);
  return { call, versions: [{ at, tool: call.name, target, outcome: 'waiting' }] };
}

function advance(versions: Versions, event: (Event | Step) & { at: number }): void {
  const [entry] = versions;
  switch (event.type) {
    case 'rated':
      versions[0] = rated(entry, event);
      if (entry.decidedBy !== 'user') break;
      // Rated again after an answer: the user has rewritten it, or it was taken up after a reload.
      if (event.decision === 'ask') versions[0].decidedBy = 'user';
      if (event.target !== entry.target) versions.splice(1, 0, { ...entry, outcome: 'edited' });
      break;
    case 'answer':
      // While it runs, an answer is to a form.
      if (entry.outcome === 'waiting') entry.decidedBy = event.unattended ? 'nobody' : 'user';
      break;
    case 'start':
      entry.outcome = 'running';
      break;
    case 'unchecked':
      Object.assign(entry, { target: event.target, decidedBy: 'agent', outcome: 'running' });
      entry.reason = { code: 'agent-alone' };
      break;
    case 'paused':
      versions.unshift({
        at: event.at,
        tool: entry.tool,
        target: entry.target,
        outcome: 'waiting',
      });
      Object.assign(entry, { outcome: 'succeeded', hosts: entry.hosts?.split(' ')[0] });
      break;
    case 'result':
      if (!entry.level) entry.at = event.at;
      entry.outcome = event.cut ?? (event.success ? 'succeeded' : 'failed');
      break;
  }
}

/** What a sub-agent had not finished has ended with it. */
function entriesOf({ versions, parent }: Trace): AuditEntry[] {
  if (!parent) return versions.toReversed();
  const subAgent = taskOf(parent.call).slice(0, TARGET_CHARACTERS);
  const end = parent.versions[0].outcome;
  return versions.toReversed().map((entry) => {
    const isCutOff = end !== 'running' && ['waiting', 'running'].includes(entry.outcome);
    return { ...entry, subAgent, outcome: isCutOff ? end : entry.outcome };
  });
}

/** Every call of one conversation and of its sub-agents, in order. */
export function auditOf(conversation: string, events: Event[]): AuditedCall[] {
  const traces = new Map<string, Trace>();
  for (const stored of events) {
    const { at } = stored;
    const parent = stored.type === 'nested' ? traces.get(stored.call) : undefined;
    const event = stored.type === 'nested' ? stored.step : stored;
    const keyOf = (id: string): string => (parent ? `${parent.call.id}/${id}` : id);
    if (event.type === 'reply' || event.type === 'calls') {
      const origin = event.type === 'reply' ? event.origin : parent?.origin;
      for (const call of event.calls.map(realCall)) {
        traces.set(keyOf(call.id), { ...traceOf(call, at), origin, parent });
      }
    }
    const trace = 'call' in event && traces.get(keyOf(event.call));
    if (trace) advance(trace.versions, { ...event, at });
  }
  return [...traces].map(([id, trace]) => ({
    key: `${trace.origin ?? conversation} ${id}`,
    copied: trace.origin !== undefined,
    entries: entriesOf(trace),
  }));
}
