// Keeps what the model can call, and what it has been told of that, up to date.
import type { LoadedConfig } from '../config/load.ts';
import { systemPrompt } from '../context/system-prompt.ts';
import type { SourceStatus } from '../conversation/events.ts';
import type { Target } from '../conversation/hosts.ts';
import { describe } from '../conversation/messages.ts';
import type { Journal } from '../store/journal.ts';
import { declarationsOf, describeSource } from '../tools/declarations.ts';
import type { Pipeline } from '../tools/pipeline.ts';
import type { ToolSource } from '../tools/source.ts';
import type { Tool } from '../tools/tool.ts';
import type { Agent } from './agent.ts';

export async function refreshTools(
  agent: Agent,
  config: LoadedConfig,
  pipeline: Pipeline,
): Promise<void> {
  const { journal, signal } = pipeline;
  const sources = await agent.sources.list(config, signal);
  const { targets } = journal.progress;
  pipeline.tools = await toolsOf(agent, targets, sources, () => journal.progress.targets);
  const isNewPrefix = ensurePrefix(pipeline, targets);
  announce(sources, isNewPrefix, pipeline);
}

/** With no host picked, nothing of SSH is loaded. */
export async function toolsOf(
  agent: Agent,
  targets: Target[],
  sources: ToolSource[],
  pickedNow?: () => Target[],
): Promise<Tool[]> {
  const outside = sources.flatMap(({ tools }) => tools);
  if (targets.length === 0) return [...agent.tools, ...outside];
  const { withHosts } = await import('../sources/ssh/tools.ts');
  return [...withHosts(agent.tools, targets, agent.hosts, pickedNow), ...outside];
}

/** The prefix stays as it is for the whole conversation, unless its folders or hosts change. */
function ensurePrefix({ journal, tools, context }: Pipeline, targets: Target[]): boolean {
  const { folders, secrets } = context;
  const { prefix } = journal.request;
  if (isSame([prefix?.folders, prefix?.targets], [folders, targets])) return false;
  const system = secrets.mask(systemPrompt(folders));
  journal.append({ type: 'prefix', system, tools: declarationsOf(tools), folders, targets });
  return true;
}

function isSame(one: unknown, other: unknown): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}

function statusOf({ name, state, tools }: ToolSource): SourceStatus {
  return { name, state, tools: tools.length };
}

/** Later changes are told in a note, which leaves the prefix alone. */
function announce(
  sources: ToolSource[],
  isNewPrefix: boolean,
  { journal, context }: Pipeline,
): void {
  const before = journal.progress.sources;
  const changed = sources.filter(
    (source) => !before.some((each) => isSame(each, statusOf(source))),
  );
  const gone = before.filter(({ name }) => !sources.some((source) => source.name === name));
  if (changed.length + gone.length === 0) return;

  journal.append({ type: 'sources', sources: sources.map(statusOf) });
  const lines = gone.map(({ name }) => `The MCP server ${name} has been removed.`);
  for (const source of changed) {
    const fault = source.fault && context.secrets.mask(source.fault);
    if (source.state !== 'ready') lines.push(warnOf({ ...source, fault }, journal));
    else if (!isNewPrefix && source.tools.length > 0) {
      lines.push(`Now there, through find_tools and call_tool: ${describeSource(source.tools)}.`);
    }
  }
  if (lines.length > 0) journal.append({ type: 'note', text: lines.join('\n') });
}

/** Tells the user, and returns the same for the model. */
function warnOf({ name, state, fault }: ToolSource, journal: Journal): string {
  const code = state === 'down' ? 'server-down' : 'server-starting';
  const problem = { code, args: { name }, detail: fault } as const;
  journal.append({ type: 'warning', problem });
  return [describe(problem), fault].filter(Boolean).join(' ');
}
