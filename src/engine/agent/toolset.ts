// Keeps what the model can call, and the prefix that declares it, up to date.
import type { LoadedConfig } from '../config/load.ts';
import type { EventOf } from '../conversation/events.ts';
import type { Target } from '../conversation/hosts.ts';
import { ProblemError } from '../conversation/messages.ts';
import { hasMachine, hasSource, hasTool, ownToolsFor, targetsFor } from '../team/role.ts';
import { declarationsOf, ROOMY_WINDOW } from '../tools/declarations.ts';
import type { Pipeline } from '../tools/pipeline.ts';
import { switchedOffBy } from '../tools/selectors.ts';
import type { ToolSource } from '../tools/source.ts';
import type { Tool } from '../tools/tool.ts';
import type { Agent } from './agent.ts';
import { announce } from './announce.ts';

/** `window` is the model's, if it is known. */
export async function refreshTools(
  agent: Agent,
  config: LoadedConfig,
  pipeline: Pipeline,
  window?: number,
): Promise<void> {
  const { journal, signal } = pipeline;
  const { progress } = journal;
  const listed = await agent.catalog.list(config, signal);
  const role = agent.caller?.role;
  const isOn = (tool: Tool): boolean =>
    hasTool(role, tool) && !switchedOffBy(tool, config, progress.mode);
  assertRequired(listed, agent);
  const sources = listed
    .map((source) => ({ ...source, tools: source.tools.filter(isOn) }))
    .filter(({ name, tools }) => tools.length > 0 || hasSource(role, name));
  const picked = (): Target[] => targetsFor(agent.caller?.role, progress.targets);
  const own = (await ownTools(agent, config, picked)).filter(isOn);
  pipeline.tools = [...own, ...sources.flatMap(({ tools }) => tools)];
  pipeline.isCode = (path) => listed.some(({ code }) => code?.has(path));
  pipeline.context.window = window;
  const isNewPrefix = await ensurePrefix(agent, config, pipeline);
  announce({ own, sources, isNewPrefix }, pipeline);
}

/** With no host picked, nothing of SSH is loaded. */
export async function ownTools(
  agent: Agent,
  config: LoadedConfig,
  picked: () => Target[],
): Promise<Tool[]> {
  const all = [...agent.tools, ...(await agent.guide.tools(config))];
  const tools = ownToolsFor(agent.caller?.role, all, picked().length > 0);
  if (picked().length === 0) return tools;
  const { withHosts } = await import('../sources/ssh/tools.ts');
  return withHosts(tools, agent.hosts, picked);
}

function assertRequired(sources: ToolSource[], { secrets }: Agent): void {
  const lacking = sources.find(({ required, state }) => required && state !== 'ready');
  if (!lacking) return;
  const detail = lacking.fault && secrets.mask(lacking.fault);
  throw new ProblemError({ code: 'source-required', args: { name: lacking.name }, detail });
}

type Circumstances = Pick<EventOf<'prefix'>, 'folders' | 'targets' | 'window'>;

function isElsewhere(prefix: Circumstances, { folders, targets }: Circumstances): boolean {
  return JSON.stringify([prefix.folders, prefix.targets]) !== JSON.stringify([folders, targets]);
}

function isTooLarge(prefix: Circumstances, { window = Infinity }: Circumstances): boolean {
  return (prefix.window ?? Infinity) > window;
}

function declaresOthers(prefix: EventOf<'prefix'>, tools: Tool[]): boolean {
  return prefix.tools.some(({ name }) => !tools.some((tool) => tool.name === name));
}

/** Starts a new prefix only where the old one cannot stay, and says whether it has. */
async function ensurePrefix(
  { caller, guide, secrets }: Agent,
  config: LoadedConfig,
  { journal, tools, context }: Pipeline,
): Promise<boolean> {
  const { prefix } = journal.request;
  const now = {
    folders: hasMachine(caller?.role) ? context.folders : [],
    targets: journal.progress.targets,
    window: (context.window ?? Infinity) < ROOMY_WINDOW ? context.window : undefined,
  };
  // A role that has been lowered is no longer told of what it has lost.
  const isBeyondRole = prefix && caller?.role && declaresOthers(prefix, tools);
  if (prefix && !isElsewhere(prefix, now) && !isTooLarge(prefix, now) && !isBeyondRole) {
    return false;
  }

  const system = secrets.mask(await guide.systemPrompt(config));
  const own = tools.flatMap(({ name, source }) => (source ? [] : name));
  const declared = declarationsOf(tools, now.window);
  journal.append({ type: 'prefix', system, tools: declared, own, ...now });
  return true;
}
