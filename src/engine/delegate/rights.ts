// A sub-agent may do what its parent may in plan mode, and less.
import type { Progress } from '../conversation/progress.ts';
import { Gate, type GateParts, type Judgement } from '../tools/gate.ts';
import type { Action } from '../tools/tool.ts';

const OVERTAKEN =
  'Not run: the user has changed the mode or the hosts. ' +
  'Call no more tools, and report what you have found.';

/** Shares the parent's grants, so what the user grants on a card holds for both. */
export class SubAgentGate extends Gate {
  constructor(parts: GateParts, id: string, { rootHosts, fetchHosts }: Progress) {
    const grants = { mode: 'plan', applyEdits: undefined, rootHosts, fetchHosts } as const;
    super({ ...parts, conversation: { id, grants } });
  }

  override async judge(
    tool: string,
    text: string,
    action: Omit<Action, 'run'>,
  ): Promise<Judgement> {
    const judgement = await super.judge(tool, text, action);
    const { rating } = judgement.ruling;
    const { proposal } = action;
    const isBeyond =
      rating.reason.code === 'plan-mode' || proposal.kind === 'form' || 'background' in proposal;
    if (!isBeyond) return judgement;
    const reason = { code: 'sub-agent-reads' } as const;
    return { ruling: { decision: 'refuse', by: 'belay', rating: { ...rating, reason } } };
  }
}

/** A sub-agent has the tools and hosts of the message that it began under, and no others. */
export function whenOvertaken(parent: Progress): () => string | undefined {
  const reach = (): string => JSON.stringify([parent.mode, parent.targets]);
  const atStart = reach();
  return () => (reach() === atStart ? undefined : OVERTAKEN);
}
