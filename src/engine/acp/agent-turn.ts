// A turn that an outside agent runs. Belay sends it the prompt, logs what it says and does, and
// hands what it asks for to the ordinary pipeline.
import type { ContentBlock, StopReason } from '@agentclientprotocol/sdk';
import type { Agent } from '../agent/agent.ts';
import { isOverBudget } from '../agent/budget.ts';
import { expandMentions } from '../agent/expand.ts';
import type { Turn } from '../agent/session.ts';
import { pipelineFor } from '../agent/turn-pipeline.ts';
import type { LoadedConfig } from '../config/load.ts';
import type { Ending } from '../conversation/events.ts';
import { type Problem, ProblemError } from '../conversation/messages.ts';
import type { Progress } from '../conversation/progress.ts';
import { addUsage } from '../conversation/usage.ts';
import type { Journal } from '../store/journal.ts';
import type { Pipeline } from '../tools/pipeline.ts';
import { switchedOffBy } from '../tools/selectors.ts';
import { unlessAborted } from '../waiting.ts';
import { closeCalls } from './desk.ts';
import { Exchange } from './exchange.ts';
import { isSameLaunch, type Launch, launchOf } from './launch.ts';
import { opencodeVariables } from './opencode.ts';
import { AgentProcess } from './process.ts';
import { cutOffRound, lastRoundOf, paidIn } from './rounds.ts';
import { noteOnCalls, promptFor } from './telling.ts';

/** Prompts in one turn that Belay sends by itself, to say why a request was turned down. */
const MAX_EXPLANATIONS = 5;

interface Work {
  agent: Agent;
  turn: Turn;
  pipeline: Pipeline;
  process: AgentProcess;
}

export async function runAgentTurn(agent: Agent, turn: Turn): Promise<Ending> {
  const { journal, conversation, signal } = turn;
  const { progress } = journal;
  const cutOff = cutOffRound(journal.events);
  if (cutOff) return endCutOff(journal, cutOff.model);

  const config = agent.config();
  if (isOverBudget(journal, config)) return { reason: 'budget' };
  const { choice } = progress;
  const pipeline = await pipelineOf(agent, turn, config);
  const launch = await launchOf(agent, config, choice.agent ?? '', pipeline.context);
  assertNoHosts(progress, launch);
  try {
    const process = await unlessAborted(processFor(agent, turn, launch), signal);
    await expandMentions(agent, turn);
    signal.throwIfAborted();
    // Meanwhile, the user may have turned to another agent or a model.
    if (progress.runner !== 'agent' || progress.choice.agent !== choice.agent) {
      return { reason: 'finished' };
    }
    return await converse({ agent, turn, pipeline, process });
  } catch (error) {
    // A fresh process reads a new sign-in, and holds nothing of a half-finished prompt.
    if (!signal.aborted) await agent.outside.end(conversation);
    throw error;
  } finally {
    agent.outside.rest(conversation);
    agent.cache.clear();
  }
}

/** With Belay's own tools alone, since the agent starts the MCP servers itself. */
async function pipelineOf(agent: Agent, turn: Turn, config: LoadedConfig): Promise<Pipeline> {
  const { mode } = turn.journal.progress;
  const hasScripts = config.scripts.length > 0;
  const sources = hasScripts ? await agent.catalog.list(config, turn.signal, false) : [];
  const pipeline = await pipelineFor(agent, turn, config);
  pipeline.tools = agent.tools.filter((tool) => !switchedOffBy(tool, config, mode));
  pipeline.isCode = (path) => sources.some(({ code }) => code?.has(path));
  return pipeline;
}

/** After a reload the agent's process is gone, and with it whatever waited for an answer. */
function endCutOff(journal: Journal, agent: string): Ending {
  closeCalls(journal);
  journal.append({ type: 'reply', calls: [], total: journal.progress.usage });
  return { reason: 'failed', problem: { code: 'agent-cut-off', args: { agent } } };
}

/** An agent cannot reach the picked hosts, and would do on this machine what was meant for them. */
function assertNoHosts({ targets }: Progress, { agent }: Launch): void {
  if (targets.length === 0) return;
  throw new ProblemError({ code: 'agent-hosts', args: { agent: agent.title } });
}

async function processFor(
  { outside, secrets }: Agent,
  { conversation, journal, signal }: Turn,
  launch: Launch,
): Promise<AgentProcess> {
  const last = lastRoundOf(journal.events, launch.agent.name, conversation);
  const fits = (kept: AgentProcess): boolean =>
    kept.isAlive &&
    kept.session !== undefined &&
    kept.round === last?.seq &&
    isSameLaunch(kept.launch, launch);
  const kept = outside.take(conversation, fits);
  if (kept) return kept;

  const inherited = { ...launch.inherited, ...(await opencodeVariables(launch, secrets, signal)) };
  signal.throwIfAborted();
  const start = (): AgentProcess =>
    new AgentProcess({ ...launch, inherited }, outside.limits, secrets);
  const process = outside.replace(conversation, start);
  process.round = last?.seq;
  await process.open(last?.agent?.id);
  return process;
}

/** What the user should know when a process is first used. */
function warningsOf(process: AgentProcess): Problem[] {
  if (process.wasPrompted) return [];
  const { agent, servers, withheld } = process.launch;
  const args = { agent: agent.title };
  const unfit = servers
    .filter((server) => !process.takes(server))
    .map(({ name }) => ({ name, why: 'It takes no server of this type.' }));
  const lacking = [...withheld, ...unfit].map(({ name, why }): Problem => ({
    code: 'agent-no-server',
    args: { ...args, name },
    detail: why,
  }));
  const isKnown = process.round !== undefined;
  return isKnown ? lacking : [{ code: 'agent-unchecked', args }, ...lacking];
}

async function converse(work: Work): Promise<Ending> {
  const { journal } = work.turn;
  const { progress } = journal;
  const { launch } = work.process;
  for (const problem of warningsOf(work.process)) journal.append({ type: 'warning', problem });
  let notes: string[] = [];
  for (let explanations = 0; ; explanations++) {
    assertNoHosts(progress, launch);
    const { stopReason, untold } = await prompt(work, notes);
    const isStillPicked = progress.choice.agent?.toLowerCase() === launch.agent.name.toLowerCase();
    const goesOn = untold.length > 0 && isStillPicked && progress.runner === 'agent';
    if (!goesOn || explanations === MAX_EXPLANATIONS) return endingOf(stopReason, progress, launch);
    notes = untold;
  }
}

function sendable(blocks: ContentBlock[], { process, turn }: Work): ContentBlock[] {
  const words = blocks.filter(({ type }) => type !== 'image');
  const takesImages = process.capabilities.promptCapabilities?.image;
  if (takesImages || words.length === blocks.length) return blocks;
  const args = { agent: process.launch.agent.title };
  turn.journal.append({ type: 'warning', problem: { code: 'agent-no-images', args } });
  return words;
}

async function prompt(
  work: Work,
  notes: string[],
): Promise<{ stopReason: StopReason; untold: string[] }> {
  const { agent, turn, pipeline, process } = work;
  const { journal, conversation, signal } = turn;
  const { events, progress } = journal;
  const { name, title } = process.launch.agent;
  const id = process.session ?? '';
  const blocks = sendable(promptFor(events, id, notes, agent.secrets), work);
  const contextTokens = progress.lastReply?.fill?.size;
  journal.append({ type: 'round', model: title, contextTokens, agent: { name, id, conversation } });
  const start = events.length;
  process.round = start;
  // On disk first, so that a crash cannot have the prompt carried out twice. The log now says that
  // it was sent, so it is, also after Stop.
  await journal.flush();

  const exchange = new Exchange(process.launch.agent, pipeline, agent.outside.limits);
  const response = await process.prompt(blocks, exchange, signal).finally(async () => {
    await exchange.close();
    const text = noteOnCalls(title, events.slice(start));
    if (text) journal.append({ type: 'note', text: agent.secrets.mask(text) });
  });
  const usage = exchange.usage(response, paidIn(events, id));
  const total = addUsage(progress.usage, usage);
  journal.append({ type: 'reply', calls: [], usage, total, fill: exchange.fill });
  signal.throwIfAborted();
  if (!usage) warnOfBudget(agent, journal, title);
  return { stopReason: response.stopReason, untold: exchange.permissions.untold };
}

function warnOfBudget(agent: Agent, journal: Journal, model: string): void {
  const { tokens, cost } = agent.config().budget;
  if (!(tokens || cost) || journal.progress.warnings.has('no-usage')) return;
  journal.append({ type: 'warning', problem: { code: 'no-usage', args: { model } } });
}

function endingOf(stopReason: StopReason, progress: Progress, { agent }: Launch): Ending {
  if (stopReason === 'max_tokens') return { reason: 'token-limit' };
  if (stopReason === 'max_turn_requests') return { reason: 'round-limit' };
  if (stopReason === 'refusal') {
    return { reason: 'failed', problem: { code: 'agent-refused', args: { agent: agent.title } } };
  }
  if (progress.declined) return { reason: 'declined' };
  if (stopReason === 'cancelled') return { reason: 'stopped' };
  return { reason: 'finished', ...(progress.mode === 'plan' && { planned: true }) };
}
