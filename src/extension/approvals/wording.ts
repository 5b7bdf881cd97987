// How a waiting approval is put in notifications, lists and dialogs.
import type { Proposal, Question, Rating } from '../../engine/conversation/events.ts';
import { visible } from '../../engine/conversation/visible.ts';
import { clip } from '../../webview/text/format.ts';
import { LEVEL_NAMES, splitReason } from '../../webview/text/risk.ts';

export const VERBS = {
  command: 'Run',
  read: 'Allow',
  edit: 'Accept',
  call: 'Run',
  fetch: 'Allow',
  form: 'Submit',
};

/** A notification cuts its text at 1,000 characters, links included. */
const MAX_LENGTH = 300;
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

function sentence(proposal: Proposal, gap = ' '): string {
  switch (proposal.kind) {
    case 'command':
      return `Run in ${proposal.cwd}:${gap}${proposal.command}`;
    case 'read':
      return `Read ${proposal.path}`;
    case 'call':
      return `Call ${proposal.tool} of ${proposal.source} with${gap}${proposal.arguments}`;
    case 'fetch':
      return `Fetch ${proposal.url}`;
    case 'form':
      return `${proposal.source} asks:${gap}${proposal.message}`;
    case 'edit': {
      const verb = proposal.before === undefined ? 'Create' : 'Edit';
      return `${verb} ${proposal.label} (+${proposal.added} −${proposal.removed})`;
    }
  }
}

/** The level and the reason, in one short line. */
export function riskLine({ level, reason }: Rating): string {
  const [before, code, after] = splitReason(reason);
  const why = code ? `${before}\`${clip(code, MAX_PART)}\`${after}` : before;
  return clip(`${LEVEL_NAMES[level]}: ${why}`, MAX_REASON).replaceAll('\n', ' ');
}

/** What the user confirms of a critical call. `command` is their own version, if they have one. */
export function secondQuestion({ rating, proposal }: Question, command?: string): string {
  const changed = proposal.kind === 'command' && command && command !== proposal.command;
  const full = visible(sentence(changed ? { ...proposal, command } : proposal, '\n'));
  const shown = DIALOG_LINES.exec(full)?.[0];
  const what = shown === full ? full : `${shown}… (the card has the rest)`;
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
  const full = visible(sentence(proposal).trimEnd());
  const shown = full.slice(0, MAX_LENGTH).replace(/\n.*/s, '');
  const whole = shown === full;
  return { text: plainText(whole ? shown : `${shown} …`), whole };
}
