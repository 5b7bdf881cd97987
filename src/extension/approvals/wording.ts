// How a waiting approval is put in one line, for notifications and lists.
import type { Proposal } from '../../engine/conversation/events.ts';
import { visible } from '../../engine/conversation/visible.ts';

/** A notification cuts its text at 1,000 characters, links included. */
const MAX_LENGTH = 300;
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

function sentence(proposal: Proposal): string {
  switch (proposal.kind) {
    case 'command':
      return `Run in ${proposal.cwd}: ${proposal.command}`;
    case 'read':
      return `Read ${proposal.path}`;
    case 'edit': {
      const verb = proposal.before === undefined ? 'Create' : 'Edit';
      return `${verb} ${proposal.label} (+${proposal.added} −${proposal.removed})`;
    }
  }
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
