// Belay's own agent: ask the model, run its calls, and again. It keeps no state outside the log,
// so it goes on from wherever a reload left off.
import { isDeepStrictEqual } from 'node:util';
import type { LoadedConfig } from '../config/load.ts';
import { systemPrompt } from '../context/system-prompt.ts';
import type { Ending } from '../conversation/events.ts';
import type { Progress } from '../conversation/progress.ts';
import type { Journal } from '../store/journal.ts';
import { declare } from '../tools/arguments.ts';
import { Gate } from '../tools/gate.ts';
import { type Pipeline, runCalls } from '../tools/pipeline.ts';
import { type Agent, machineOf } from './agent.ts';
import { nudge, objection, SUM_UP } from './guards.ts';
import { playRound } from './round.ts';
import type { Turn } from './session.ts';
import { toolsFor } from './toolset.ts';

export async function runLoop(agent: Agent, turn: Turn): Promise<Ending> {
  const { journal, signal } = turn;
  const { progress } = journal;
  const config = agent.config();
  warnOfUntrusted(journal, config);
  const model = await agent.models.configured(config);
  const pipeline = await pipelineFor(agent, turn, config);

  await runCalls(pipeline);
  while (progress.awaitsModel) {
    await ensurePrefix(agent, pipeline);
    const textOnly = progress.rounds >= config.maxRounds;
    const note = textOnly ? SUM_UP : nudge(progress);
    if (note) journal.append({ type: 'note', text: note });
    await playRound({ journal, model, signal, textOnly });
    await runCalls(pipeline);
  }
  return endingOf(progress, config);
}

async function pipelineFor(agent: Agent, turn: Turn, config: LoadedConfig): Promise<Pipeline> {
  const { ports, rules, secrets } = agent;
  const { journal, approvals, attachments, signal } = turn;
  const { progress } = journal;
  const machine = await machineOf(agent, config);
  const conversation = { id: turn.conversation, grants: progress };
  return {
    journal,
    approvals,
    signal,
    tools: await toolsFor(agent, progress.targets),
    gate: new Gate({
      config,
      rules,
      conversation,
      folders: machine.folders,
      restricted: ports.restricted,
    }),
    objection: (call) => objection(call, progress),
    context: {
      ...machine,
      files: ports.files,
      ripgrep: ports.ripgrep,
      attachments,
      secrets,
      signal,
      lastSeen: (path) => progress.seen.get(path),
    },
  };
}

/** Once in a conversation, at its start. */
function warnOfUntrusted(journal: Journal, { trust }: LoadedConfig): void {
  if (trust.granted || journal.request.prefix) return;
  const keys = trust.entries.map(({ key }) => key).join(', ');
  journal.append({ type: 'warning', problem: { code: 'untrusted', args: { keys } } });
}

/** The prefix stays as it is for the whole conversation, unless its folders or hosts change. */
async function ensurePrefix(agent: Agent, pipeline: Pipeline): Promise<void> {
  const {
    journal,
    context: { folders, secrets },
  } = pipeline;
  const { prefix } = journal.request;
  const { targets } = journal.progress;
  if (isDeepStrictEqual([prefix?.folders, prefix?.targets], [folders, targets])) return;

  pipeline.tools = await toolsFor(agent, targets);
  const tools = pipeline.tools.filter(({ undeclared }) => !undeclared).map(declare);
  const system = secrets.mask(systemPrompt(folders));
  journal.append({ type: 'prefix', system, tools, folders, targets });
}

function endingOf(progress: Progress, { maxRounds }: LoadedConfig): Ending {
  if (progress.rounds > maxRounds) return { reason: 'round-limit' };
  if (progress.lastReply?.truncated) return { reason: 'token-limit' };
  return { reason: progress.declined ? 'declined' : 'finished' };
}
