import type { Conversations } from '../engine/agent/conversations.ts';
import { type TurnHost, UNATTENDED } from '../engine/agent/one-turn.ts';
import { wholePatch } from '../engine/agent/whole-change.ts';
import { askOnTerminal } from './question.ts';
import { hasTerminal, inTurn } from './terminal.ts';

/** Answers a conversation's approvals: on the terminal or, without one, with a no. */
export function approver(conversations: Conversations, id: string): TurnHost['ask'] {
  return async (approval, settled) => {
    if (!hasTerminal()) return UNATTENDED;
    const { proposal } = approval;
    const patch =
      proposal.kind === 'edit' ? await wholePatch(conversations, id, proposal) : undefined;
    return inTurn(settled, () => askOnTerminal(approval, patch, settled));
  };
}
