// The log as clients see it. Each field is picked by name, so what an event gains stays private.
import { realCall } from '../../engine/conversation/calls.ts';
import { listOf } from '../../engine/conversation/changes.ts';
import type { Event, EventOf, Proposal } from '../../engine/conversation/events.ts';
import { expiryOf } from '../../engine/conversation/forms.ts';
import { hostsOf } from '../../engine/conversation/hosts.ts';
import { describe } from '../../engine/conversation/messages.ts';
import { needsConfirming } from '../../engine/tools/approvals.ts';
import { publicProblem } from '../errors.ts';
import { type HidePlaces, withPlacesHidden } from './places.ts';
import type { DataOf, Frame } from './schemas.ts';

function status(data: DataOf<'status'>): Frame {
  return { event: 'status', data };
}

function update(data: DataOf<'tool_update'>): Frame {
  return { event: 'tool_update', data };
}

function proposalOf(
  asked: Exclude<Proposal, { kind: 'form' }>,
  hide: HidePlaces,
): DataOf<'approval'>['proposal'] {
  const proposal = withPlacesHidden(asked, hide);
  switch (proposal.kind) {
    case 'command': {
      const { kind, command, cwd, hosts, triedOn, background } = proposal;
      return { kind, command, cwd, hosts, triedOn, background };
    }
    case 'read': {
      const { kind, path, host } = proposal;
      return { kind, path, host };
    }
    case 'edit': {
      const { kind, label, host, patch, abridged, added, removed } = proposal;
      return { kind, path: label, host, patch, abridged, added, removed };
    }
    case 'move':
    case 'delete':
      return { kind: proposal.kind, paths: hide(listOf(proposal)) };
    case 'call': {
      const { kind, source, tool, request } = proposal;
      return { kind, source, tool, arguments: proposal.arguments, request };
    }
    case 'fetch':
      return { kind: proposal.kind, url: proposal.url };
  }
}

function questionOf(event: EventOf<'approval'>, hide: HidePlaces): Frame {
  const { seq: approval, call, rating, proposal, patterns } = event;
  if (proposal.kind === 'form') {
    const { message, source, schema } = proposal;
    const expiresAt = expiryOf(event);
    return { event: 'form', data: { approval, call, message, source, schema, expiresAt } };
  }
  const data = {
    approval,
    call,
    level: rating.level,
    reason: hide(describe(rating.reason)),
    proposal: proposalOf(proposal, hide),
    confirm: needsConfirming(event),
    patterns: patterns?.map(hide),
  };
  return { event: 'approval', data };
}

function replyOf({ calls, usage }: EventOf<'reply'>): Frame[] {
  const tokens = usage && { input: usage.input, output: usage.output };
  const made = calls.map(realCall).map(({ id, name, arguments: given }): Frame => {
    return { event: 'tool_call', data: { call: id, name, arguments: given } };
  });
  return [status({ state: 'replied', tokens }), ...made];
}

function resultOf(event: EventOf<'result'>, hide: HidePlaces): Frame {
  const { call, cut, success, message, output, data } = event;
  return update({
    call,
    state: cut ?? (success ? 'succeeded' : 'failed'),
    result: hide(message),
    handle: output,
    plan: data?.kind === 'plan' ? data.steps : undefined,
  });
}

function endingOf(event: EventOf<'done'>): Frame[] {
  const done: Frame = { event: 'done', data: { reason: event.reason } };
  if (event.reason !== 'failed') return [done];
  return [{ event: 'error', data: publicProblem(event.problem) }, done];
}

/** None for what is the model's or the operator's alone, such as the system prompt. */
export function framesOf(event: Event, hide: HidePlaces): Frame[] {
  switch (event.type) {
    case 'user': {
      const { text, attached = [], targets = [] } = event;
      const labels = attached.map(({ label }) => label);
      return [{ event: 'user', data: { text, attached: labels, hosts: hostsOf(targets) } }];
    }
    case 'text':
    case 'reasoning':
      return [{ event: event.type, data: { text: event.text } }];
    case 'round':
      return [status({ state: 'thinking', void: true })];
    case 'retry': {
      const problem = publicProblem(event.problem);
      return [status({ state: 'retrying', void: true, problem, waitMs: event.waitMs })];
    }
    case 'compacting':
      return [status({ state: 'compacting' })];
    case 'warning':
      return [status({ state: 'warning', problem: publicProblem(event.problem) })];
    case 'reply':
      return replyOf(event);
    case 'approval':
      return [questionOf(event, hide)];
    case 'answer':
      return [update({ call: event.call, state: event.approved ? 'approved' : 'declined' })];
    case 'start':
      return [update({ call: event.call, state: 'running' })];
    case 'output':
      return [update({ call: event.call, state: 'running', output: hide(event.text) })];
    case 'host': {
      const { call, host: name, state, exitCode, output, handle } = event;
      return [update({ call, state: 'running', host: { name, state, exitCode }, output, handle })];
    }
    case 'result':
      return [resultOf(event, hide)];
    case 'done':
      return endingOf(event);
    default:
      return [];
  }
}
