// Tools come, change and go during a conversation. A note tells of that, and the prefix stays.
import { hash } from 'node:crypto';
import type { EventOf, SourceStatus } from '../conversation/events.ts';
import { describe, type Problem } from '../conversation/messages.ts';
import { declare, signatureOf } from '../tools/arguments.ts';
import { describeSource } from '../tools/declarations.ts';
import type { Pipeline } from '../tools/pipeline.ts';
import type { ToolSource } from '../tools/source.ts';
import type { Tool } from '../tools/tool.ts';

interface Toolset {
  own: Tool[];
  sources: ToolSource[];
  isNewPrefix: boolean;
}

const digests = new WeakMap<Tool, string>();

function digestOf(tool: Tool): string {
  const digest = tool.digest ?? digests.get(tool) ?? hash('sha256', JSON.stringify(declare(tool)));
  digests.set(tool, digest);
  return digest;
}

function statusOf({ name, state, tools }: ToolSource): SourceStatus {
  const digest = hash('sha256', tools.map(digestOf).join()).slice(0, 12);
  return { name, state, tools: tools.length, digest };
}

/** How Belay's own tools differ from those in the prefix. Undefined if they do not. */
function changesIn(own: Tool[], prefix?: EventOf<'prefix'>): string | undefined {
  const { tools: declared = [], own: told = [] } = prefix ?? {};
  const isDeclared = (tool: Tool): boolean => declared.some(({ name }) => name === tool.name);
  const added = own.filter((tool) => !tool.undeclared && !isDeclared(tool));
  const gone = told.filter((name) => !own.some((tool) => tool.name === name));
  const lines = added.map(
    (tool) => `Now there, through call_tool: ${signatureOf(tool)}. ${tool.description}`,
  );
  if (gone.length > 0) lines.push(`Switched off: ${gone.join(', ')}.`);
  return lines.join('\n') || undefined;
}

export function announce({ own, sources, isNewPrefix }: Toolset, pipeline: Pipeline): void {
  const { journal } = pipeline;
  const { sources: before, ownChanges: toldChanges } = journal.progress;
  const now = sources.map(statusOf);
  const ownChanges = changesIn(own, journal.request.prefix);
  if (ownChanges === toldChanges && JSON.stringify(now) === JSON.stringify(before)) return;
  journal.append({ type: 'sources', sources: now, ownChanges });

  const known = new Set(before.map((status) => JSON.stringify(status)));
  const lines = sources.flatMap((source, index) => {
    if (known.has(JSON.stringify(now[index]))) return [];
    if (source.state !== 'ready') return warnOf(source, pipeline);
    return isNewPrefix ? [] : newsOf(source);
  });
  if (ownChanges !== toldChanges && !isNewPrefix) {
    lines.push(ownChanges ?? "Belay's own tools are as declared again.");
  }
  const removed = before.filter(({ name }) => !now.some((status) => status.name === name));
  lines.push(...removed.map(({ name }) => `The tools of ${name} have been removed.`));
  if (lines.length > 0) journal.append({ type: 'note', text: lines.join('\n') });
}

function newsOf({ name, tools }: ToolSource): string {
  const [only, ...others] = tools;
  if (!only) return `${name} has no tools now.`;
  if (others.length > 0) {
    return `Now there, through find_tools and call_tool: ${describeSource(tools)}.`;
  }
  return `New or changed, through call_tool: ${JSON.stringify(declare(only))}`;
}

/** Tells the user, and returns the same for the model. */
function warnOf({ kind, name, state, fault }: ToolSource, { journal, context }: Pipeline): string {
  const what = kind === 'server' ? 'server' : 'source';
  const problem: Problem = {
    code: `${what}-${state === 'down' ? 'down' : 'starting'}`,
    args: { name },
    detail: fault && context.secrets.mask(fault),
  };
  journal.append({ type: 'warning', problem });
  return [describe(problem), problem.detail].filter(Boolean).join(' ');
}
