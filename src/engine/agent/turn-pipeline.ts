import type { LoadedConfig } from '../config/load.ts';
import { SubAgentGate, whenOvertaken } from '../delegate/rights.ts';
import { editFollows, EditSeries } from '../sources/edits/series.ts';
import { withinRole } from '../team/role.ts';
import { Gate } from '../tools/gate.ts';
import type { Pipeline } from '../tools/pipeline.ts';
import { type Agent, machineOf } from './agent.ts';
import { keyOf, objection } from './guards.ts';
import type { Turn } from './session.ts';

/** The pipeline for one turn. It has no tools yet. */
export async function pipelineFor(
  agent: Agent,
  turn: Turn,
  config: LoadedConfig,
): Promise<Pipeline> {
  const { caller, ports, rules, secrets } = agent;
  const { journal, approvals, attachments, signal, delegate, parent } = turn;
  const { progress } = journal;
  const overtaken = parent && whenOvertaken(parent);
  const machine = await machineOf(agent, config);
  const { restricted } = ports;
  const gateParts = { caller, config, rules, folders: machine.folders, restricted };
  const pipeline: Pipeline = {
    journal,
    approvals,
    signal,
    tools: [],
    isCode: () => false,
    gate: parent
      ? new SubAgentGate(gateParts, turn.conversation, parent)
      : new Gate({ ...gateParts, conversation: { id: turn.conversation, grants: progress } }),
    delegate,
    objection: (call) => overtaken?.() ?? objection(call, progress),
    hasUnreadRules: async (path) =>
      progress.runner === 'loop' && agent.guide.hasUnreadRules(config, journal, path),
    cached: (action, tool, call) =>
      withinRole(caller, tool, agent.cache.around(action, tool, keyOf(call), config)),
    context: {
      ...machine,
      // A dev server outlasts a rewind, so all versions must reach it.
      conversation: turn.lineage,
      background: agent.background,
      files: ports.files,
      ripgrep: ports.ripgrep,
      attachments,
      caller,
      secrets,
      signal,
      lastSeen: (path) => progress.seen.get(path),
      judgeRead: (tool, file) => pipeline.gate.judgeRead(tool, file),
      edits: new EditSeries(() => editFollows(progress)),
      turnEvents: () =>
        journal.events.slice(journal.events.findLastIndex(({ type }) => type === 'done') + 1),
      tools: () => pipeline.tools,
    },
  };
  return pipeline;
}
