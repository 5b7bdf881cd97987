// Belay's own agent: ask the model, run its calls, and again. It keeps no state outside the log,
// so it goes on from wherever a reload left off.
import { windowOf } from '../compaction/window.ts';
import type { LoadedConfig } from '../config/load.ts';
import type { Ending } from '../conversation/events.ts';
import type { Progress } from '../conversation/progress.ts';
import { backgroundNews } from '../sources/shell/background/news.ts';
import type { Journal } from '../store/journal.ts';
import { runCalls } from '../tools/pipeline.ts';
import type { Agent } from './agent.ts';
import { isOverBudget } from './budget.ts';
import { expandMentions } from './expand.ts';
import { nudge, SUM_UP } from './guards.ts';
import { playRound } from './round.ts';
import type { Turn } from './session.ts';
import { refreshTools } from './toolset.ts';
import { pipelineFor } from './turn-pipeline.ts';

/** Once `mustEnd` says so, the model sums up, as after its last round. */
export async function runLoop(agent: Agent, turn: Turn, mustEnd = () => false): Promise<Ending> {
  const { journal, signal } = turn;
  const { progress } = journal;
  const config = agent.config();
  agent.memories.learnWith(config, journal);
  warnOfUntrusted(journal, config);
  // First, since a sub-agent's rights are those of this moment.
  const pipeline = await pipelineFor(agent, turn, config);
  let chosenBy = progress.choice;
  let model = await agent.models.configured(config, chosenBy);
  const refit = (): Promise<void> =>
    refreshTools(agent, config, pipeline, windowOf(model, progress));
  const compacting = { outputs: turn.attachments.outputs, maxMessages: config.maxHistoryMessages };

  if (progress.pending.size > 0) {
    await refit();
    await runCalls(pipeline);
  }
  while (progress.awaitsModel && progress.runner === 'loop') {
    if (isOverBudget(journal, config)) return { reason: 'budget' };
    const { lastMessage, choice } = progress;
    // A newer message may need other tools and skills, or be one for JSON mode, which has none.
    const isOutdated = (): boolean =>
      progress.lastMessage !== lastMessage ||
      progress.choice !== choice ||
      isOverBudget(journal, config);
    if (choice !== chosenBy) model = await agent.models.configured(config, choice);
    chosenBy = choice;
    await refit();
    await agent.guide.advise(config, journal, pipeline.tools);
    if (!turn.parent) await agent.memories.recall(config, journal, turn.conversation);
    const problems = await pipeline.context.edits.end();
    await expandMentions(agent, turn);
    // No note, since a problem may quote a file.
    if (problems) {
      journal.append({ type: 'context', label: 'problems', text: agent.secrets.mask(problems) });
    }
    if (isOutdated()) continue;
    const news = backgroundNews(progress.background, pipeline.context);
    if (news) journal.append({ type: 'note', ...news });
    const textOnly = progress.rounds >= config.maxRounds || mustEnd();
    const note = textOnly ? SUM_UP : nudge(progress);
    if (note) journal.append({ type: 'note', text: note });
    await playRound({ journal, model, signal, textOnly, isOutdated, refit, ...compacting });
    await runCalls(pipeline);
  }
  return endingOf(progress, config);
}

/** Once in a conversation, at its start. */
function warnOfUntrusted(journal: Journal, { trust }: LoadedConfig): void {
  if (trust.granted || journal.request.prefix) return;
  const keys = trust.waiting.map(({ key }) => key).join(', ');
  journal.append({ type: 'warning', problem: { code: 'untrusted', args: { keys } } });
}

export function endingOf(progress: Progress, { maxRounds }: LoadedConfig): Ending {
  if (progress.rounds > maxRounds) return { reason: 'round-limit' };
  if (progress.lastReply?.truncated) return { reason: 'token-limit' };
  if (progress.declined) return { reason: 'declined' };
  return { reason: 'finished', ...(progress.mode === 'plan' && { planned: true }) };
}
