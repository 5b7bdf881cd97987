import { ProblemError } from '../conversation/messages.ts';
import type { SubAgents } from '../delegate/sub-agents.ts';
import type { Agent } from './agent.ts';
import { runLoop } from './loop.ts';
import type { Turn, TurnRunner } from './session.ts';

function withSubAgents(agent: Agent, turn: Turn): Turn {
  let loaded: Promise<SubAgents> | undefined;
  return {
    ...turn,
    async delegate(call, task) {
      loaded ??= import('../delegate/sub-agents.ts').then(
        ({ SubAgents }) => new SubAgents(agent, turn),
      );
      return (await loaded).run(call, task);
    },
  };
}

/** Hands a turn to the runner that its log calls for. The rarer ones are loaded on use. */
export function turnRunner(agent: Agent): TurnRunner {
  return async (given) => {
    agent.memories.giveWay();
    const turn = withSubAgents(agent, given);
    const { runner, choice } = turn.journal.progress;
    // They would send the conversation to a model that the user has not picked.
    if (choice.agent && (runner === 'compact' || runner === 'json')) {
      throw new ProblemError({ code: 'agent-no-model' });
    }
    switch (runner) {
      case 'compact':
        return (await import('../compaction/on-demand.ts')).runCompaction(agent, turn);
      case 'agent':
        return (await import('../acp/agent-turn.ts')).runAgentTurn(agent, turn);
      case 'loop':
        return runLoop(agent, turn);
      case 'json':
        return (await import('../json/json-turn.ts')).runJsonTurn(agent, turn);
      case 'hand':
        return (await import('./by-hand.ts')).runByHand(agent, turn);
    }
  };
}
