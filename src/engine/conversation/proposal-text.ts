// What an approval asks, in plain English, for hosts that have no cards.
import { listOf } from './changes.ts';
import { type Proposal, type Rating, targetOf } from './events.ts';
import { describe } from './messages.ts';
import { visibleLine } from './visible.ts';

function whereOf({ cwd, hosts, triedOn, background }: Proposal & { kind: 'command' }): string {
  if (background) return `Keep running in the background, in ${visibleLine(cwd)}`;
  if (!hosts) return `Run in ${visibleLine(cwd)}`;
  return `${triedOn ? `It succeeded on ${triedOn}. Continue` : 'Run'} on ${hosts.join(', ')}`;
}

function fileOf({ path, host }: { path: string; host?: string }): string {
  return visibleLine(host ? `${path} on ${host}` : path);
}

function toolOf({ tool, source }: Proposal & { kind: 'call' }): string {
  return visibleLine(`${tool} of ${source}`);
}

/** `patch` is the diff of an edit. */
export function proposalText(
  proposal: Exclude<Proposal, { kind: 'form' }>,
  patch?: string,
): string {
  switch (proposal.kind) {
    case 'command':
      return `${whereOf(proposal)}:\n  ${proposal.command.replaceAll('\n', '\n  ')}`;
    case 'read':
      return `Read ${fileOf(proposal)}`;
    case 'call':
      return `Call ${toolOf(proposal)} with:\n  ${targetOf(proposal)}`;
    case 'move':
      return `Move ${listOf(proposal)}`;
    case 'delete':
      return `Delete ${listOf(proposal)}`;
    case 'fetch':
      return `Fetch ${proposal.url}`;
    case 'edit':
      if (patch === undefined) return `Edit ${fileOf(proposal)}`;
      return `Edit ${fileOf(proposal)}:\n${patch.replaceAll('\r\n', '\n').trimEnd()}`;
  }
}

export function ratingText({ level, reason }: Rating): string {
  return `Risk: ${level}. ${visibleLine(describe(reason))}`;
}
