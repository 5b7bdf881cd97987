// What an editor shows of one call.
import type { ToolCall as AcpCall, ToolKind } from '@agentclientprotocol/sdk';
import { TOOLS_OF_KIND } from '../../engine/acp/kinds.ts';
import type { CallRow } from '../../engine/conversation/call-row.ts';
import type { ToolCall } from '../../engine/conversation/events.ts';
import { visible } from '../../engine/conversation/visible.ts';
import { isObject } from '../../engine/is-object.ts';
import { clip } from '../../engine/sources/files/lines.ts';

const TITLE_CHARACTERS = 200;

export function kindOf({ name }: ToolCall): ToolKind {
  const [kind] = Object.entries(TOOLS_OF_KIND).find(([, names]) => names.includes(name)) ?? [];
  return (kind as ToolKind | undefined) ?? 'other';
}

/** Line breaks stay in view, or a second command would read as the arguments of the first. */
export function asTitle(text: string): string {
  const lines = text.split('\n').map((line) => line.replace(/\s+/g, ' ').trim());
  return visible(clip(lines.filter(Boolean).join(' ⏎ '), TITLE_CHARACTERS));
}

function inputOf(call: ToolCall): unknown {
  try {
    return JSON.parse(call.arguments);
  } catch {
    return call.arguments;
  }
}

/** Such as `Read src/a.ts`. A tool of another source goes by its name. */
export function titleOf(call: ToolCall): string {
  const input = inputOf(call);
  const fields = isObject(input) ? input : {};
  const subject = [fields.command, fields.pattern, fields.path, ...Object.values(fields)].find(
    (value) => typeof value === 'string',
  );
  const [word = ''] = call.name.split('_');
  const verb = word === 'ssh' ? 'SSH' : word.replace(/^./, (first) => first.toUpperCase());
  return asTitle(`${kindOf(call) === 'other' ? call.name : verb} ${subject ?? ''}`);
}

export function announcementOf(call: ToolCall): AcpCall {
  const rawInput = inputOf(call);
  return {
    toolCallId: call.id,
    title: titleOf(call),
    kind: kindOf(call),
    status: 'pending',
    rawInput,
  };
}

/** What there is to see while it runs: its output, its hosts, or the calls of its sub-agent. */
export function progressOf({ state, hosts = [], steps = [] }: CallRow): string {
  const lines = [
    ...hosts.flatMap(({ host, state, output }) => [`${host}: ${state}`, output]),
    ...steps.map(({ call }) => titleOf(call)),
    state.phase === 'running' && state.output,
  ];
  return lines.filter(Boolean).join('\n');
}
