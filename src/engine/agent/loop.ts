// Belay's own agent: ask the model, run its calls, and again. It keeps no state outside the log,
// so it goes on from wherever a reload left off.
import type { Config } from '../config/schema.ts';
import { systemPrompt } from '../context/system-prompt.ts';
import type { Ending } from '../conversation/events.ts';
import type { Progress } from '../conversation/progress.ts';
import type { Models } from '../models/models.ts';
import type { Ports } from '../ports.ts';
import { localSurroundings } from '../sources/files/surroundings.ts';
import type { Journal } from '../store/journal.ts';
import { declare } from '../tools/arguments.ts';
import { type Pipeline, runCalls } from '../tools/pipeline.ts';
import type { Tool } from '../tools/tool.ts';
import { nudge, objection, SUM_UP } from './guards.ts';
import { playRound } from './round.ts';
import type { Turn } from './session.ts';

export interface Agent {
  config(): Config;
  models: Models;
  ports: Ports;
  tools: Tool[];
}

export async function runLoop(agent: Agent, turn: Turn): Promise<Ending> {
  const { journal, signal } = turn;
  const { progress } = journal;
  const config = agent.config();
  const model = await agent.models.configured(config);
  const pipeline = pipelineFor(agent, turn);
  ensurePrefix(journal, pipeline);

  await runCalls(pipeline);
  while (progress.awaitsModel) {
    const textOnly = progress.rounds >= config.maxRounds;
    const note = textOnly ? SUM_UP : nudge(progress);
    if (note) journal.append({ type: 'note', text: note });
    await playRound({ journal, model, signal, textOnly });
    await runCalls(pipeline);
  }
  return endingOf(progress, config);
}

function pipelineFor({ ports, tools }: Agent, turn: Turn): Pipeline {
  const { journal, approvals, attachments, signal } = turn;
  const { progress } = journal;
  return {
    journal,
    approvals,
    signal,
    tools,
    objection: (call) => objection(call, progress),
    context: {
      folders: ports.folders(),
      files: ports.files,
      ripgrep: ports.ripgrep,
      attachments,
      surroundings: localSurroundings({ folders: ports.folders(), outputs: attachments.outputs }),
      lastSeen: (path) => progress.seen.get(path),
    },
  };
}

/** The prefix stays as it is for the whole conversation, unless that moves to other folders. */
function ensurePrefix(journal: Journal, { tools, context: { folders } }: Pipeline): void {
  if (journal.request.prefix?.folders.join('\n') === folders.join('\n')) return;
  journal.append({
    type: 'prefix',
    system: systemPrompt(folders),
    tools: tools.map(declare),
    folders,
  });
}

function endingOf(progress: Progress, { maxRounds }: Config): Ending {
  if (progress.rounds > maxRounds) return { reason: 'round-limit' };
  if (progress.lastReply?.truncated) return { reason: 'token-limit' };
  return { reason: progress.declined ? 'declined' : 'finished' };
}
