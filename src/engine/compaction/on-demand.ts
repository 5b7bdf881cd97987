// The runner of `/compact`.
import type { Agent } from '../agent/agent.ts';
import { endingOf } from '../agent/loop.ts';
import type { Turn } from '../agent/session.ts';
import type { Ending } from '../conversation/events.ts';
import { compact } from './compact.ts';

export async function runCompaction(agent: Agent, turn: Turn): Promise<Ending> {
  const { journal, signal, attachments } = turn;
  const { progress } = journal;
  const config = agent.config();
  const model = await agent.models.configured(config, progress.choice);
  await compact({ journal, model, signal, outputs: attachments.outputs }, 'asked');
  // If it came into a running turn, that ends as it would have.
  return progress.rounds > 0 ? endingOf(progress, config) : { reason: 'finished' };
}
