// How a waiting approval is put in notifications, lists and dialogs.
import { listOf } from '../../engine/conversation/changes.ts';
import {
  type Proposal,
  type Question,
  type Rating,
  targetOf,
} from '../../engine/conversation/events.ts';
import { visible } from '../../engine/conversation/visible.ts';
import { clip } from '../../webview/text/format.ts';
import { sentences, t } from '../../webview/text/language.ts';
import { nameHosts } from '../../webview/text/proposals.ts';
import { levelName, splitReason } from '../../webview/text/risk.ts';
import { plainText } from '../plain-text.ts';

/** A notification cuts its text at 1,000 characters, links included. */
const MAX_LENGTH = 300;
const MAX_LEAD = 120;
const MAX_PART = 50;
const MAX_TITLE = 40;
const MAX_REASON = 140;
/** A system's dialog does not scroll. */
const DIALOG_LINES = /^(?:.{0,80}\n?){0,12}/u;

/** In two parts, so that a long list of hosts cannot crowd out the command. */
function sentence(proposal: Proposal): [lead: string, body?: string] {
  switch (proposal.kind) {
    case 'command':
      return [commandLead(proposal), proposal.command];
    case 'read': {
      const { path, host } = proposal;
      return [host ? t('Read {0} on {1}', path, host) : t('Read {0}', path)];
    }
    case 'call':
      return [t('Call {0} of {1} with', proposal.tool, proposal.source), targetOf(proposal)];
    case 'move':
      return [t('Move'), listOf(proposal)];
    case 'delete':
      return [t('Delete'), listOf(proposal)];
    case 'fetch':
      return [t('Fetch'), proposal.url];
    case 'form':
      return [t('{0} asks:', proposal.source ?? 'Belay'), proposal.message];
    case 'edit': {
      const { before, label, added, removed } = proposal;
      const what = before === undefined ? t('Create {0}', label) : t('Edit {0}', label);
      return [`${what} (+${added} −${removed})`];
    }
  }
}

function commandLead({ cwd, hosts, triedOn, background }: Proposal & { kind: 'command' }): string {
  if (background) return t('Run in the background until stopped, in {0}:', cwd);
  if (!hosts) return t('Run in {0}:', cwd);
  if (triedOn) return t('It succeeded on {0}. Continue on {1}:', triedOn, nameHosts(hosts));
  return t('Run on {0}:', nameHosts(hosts));
}

/** The level and the reason, in one short line. */
export function riskLine({ level, reason }: Rating): string {
  const [before, code, after] = splitReason(reason);
  const why = code ? `${before}\`${clip(code, MAX_PART)}\`${after}` : before;
  return clip(t('{0}: {1}', levelName(level), why), MAX_REASON).replaceAll('\n', ' ');
}

function fitDialog(text = ''): string {
  const full = visible(text);
  const shown = DIALOG_LINES.exec(full)?.[0] ?? '';
  return shown === full ? full : t('{0}… (the card has the rest)', shown);
}

/** What the user confirms of a critical call. */
export function secondQuestion({ rating, proposal }: Question): string {
  return `${sentence(proposal).map(fitDialog).join('\n')}\n\n${riskLine(rating)}`;
}

/** A conversation's title, short enough to lead a notification or stand beside a command. */
export function shortTitle(title: string | undefined): string {
  return plainText(clip(title || t('Untitled'), MAX_TITLE));
}

export interface Summary {
  text: string;
  /** False when `text` leaves something out, so that it must not be approved from this alone. */
  whole: boolean;
}

export function summarize(proposal: Proposal): Summary {
  const [lead, body = ''] = sentence(proposal);
  const join = (start: string): string => visible(sentences(start, body));
  const fit = (text: string): string => text.slice(0, MAX_LENGTH).replace(/\n.*/s, '');
  const whole = fit(join(lead)) === join(lead);
  const text = whole ? join(lead) : `${fit(join(body ? clip(lead, MAX_LEAD) : lead))} …`;
  return { text: plainText(text), whole: whole && proposal.kind !== 'form' };
}
