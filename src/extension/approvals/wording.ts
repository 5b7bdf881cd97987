// How a waiting approval is put in notifications, lists and dialogs.
import type { Proposal, Question, Rating } from '../../engine/conversation/events.ts';
import { visible } from '../../engine/conversation/visible.ts';
import { clip } from '../../webview/text/format.ts';
import { placeOf } from '../../webview/text/proposals.ts';
import { LEVEL_NAMES, splitReason } from '../../webview/text/risk.ts';

/** A notification cuts its text at 1,000 characters, links included. */
const MAX_LENGTH = 300;
const MAX_LEAD = 120;
const MAX_PART = 50;
const MAX_REASON = 140;
/** A system's dialog does not scroll. */
const DIALOG_LINES = /^(?:.{0,80}\n?){0,12}/u;
const ZERO_WIDTH_SPACE = '\u200B';

/**
 * Keeps VS Code from acting on text: it would turn `[a](command:b)` into a link and drop `$(name)`
 * as an icon. An unclosed `[` would draw what follows it into the label of our own next link.
 */
export function plainText(text: string): string {
  const shown = visible(text).replace(/[\]$](?=\()/g, `$&${ZERO_WIDTH_SPACE}`);
  const closed = shown.lastIndexOf(']') + 1;
  return shown.slice(0, closed) + shown.slice(closed).replaceAll('[', '［');
}

/** In two parts, so that a long list of hosts cannot crowd out the command. */
function sentence(proposal: Proposal): [lead: string, body?: string] {
  switch (proposal.kind) {
    case 'command': {
      const verb = proposal.triedOn ? `It succeeded on ${proposal.triedOn}. Continue` : 'Run';
      return [`${verb} ${placeOf(proposal)}:`, proposal.command];
    }
    case 'read':
      return [`Read ${proposal.path}${proposal.host ? ` on ${proposal.host}` : ''}`];
    case 'call':
      return [`Call ${proposal.tool} of ${proposal.source} with`, proposal.arguments];
    case 'fetch':
      return ['Fetch', proposal.url];
    case 'form':
      return [`${proposal.source} asks:`, proposal.message];
    case 'edit': {
      const verb = proposal.before === undefined ? 'Create' : 'Edit';
      return [`${verb} ${proposal.label} (+${proposal.added} −${proposal.removed})`];
    }
  }
}

/** The level and the reason, in one short line. */
export function riskLine({ level, reason }: Rating): string {
  const [before, code, after] = splitReason(reason);
  const why = code ? `${before}\`${clip(code, MAX_PART)}\`${after}` : before;
  return clip(`${LEVEL_NAMES[level]}: ${why}`, MAX_REASON).replaceAll('\n', ' ');
}

function fitDialog(text = ''): string {
  const full = visible(text);
  const shown = DIALOG_LINES.exec(full)?.[0];
  return shown === full ? full : `${shown}… (the card has the rest)`;
}

/** What the user confirms of a critical call. `command` is their own version, if they have one. */
export function secondQuestion({ rating, proposal }: Question, command?: string): string {
  const changed = proposal.kind === 'command' && command && command !== proposal.command;
  const what = sentence(changed ? { ...proposal, command } : proposal)
    .map(fitDialog)
    .join('\n');
  const why = changed
    ? `Before you changed it: ${riskLine(rating)} Your version is rated again.`
    : riskLine(rating);
  return `${what}\n\n${why}`;
}

export interface Summary {
  text: string;
  /** False when `text` leaves something out, so that it must not be approved from this alone. */
  whole: boolean;
}

export function summarize(proposal: Proposal): Summary {
  const [lead, body = ''] = sentence(proposal);
  const join = (start: string): string => visible(`${start} ${body}`.trimEnd());
  const fit = (text: string): string => text.slice(0, MAX_LENGTH).replace(/\n.*/s, '');
  const whole = fit(join(lead)) === join(lead);
  const text = whole ? join(lead) : `${fit(join(body ? clip(lead, MAX_LEAD) : lead))} …`;
  return { text: plainText(text), whole: whole && proposal.kind !== 'form' };
}
