// What one user of a team may do. Without a role, as in an editor, nothing here limits anything.
import { hostsIn, type Question, type RiskLevel } from '../conversation/events.ts';
import type { Target } from '../conversation/hosts.ts';
import { describe, type Message, ProblemError } from '../conversation/messages.ts';
import type { ModelChoice } from '../conversation/model-choice.ts';
import { hostMatches } from '../safety/hosts.ts';
import { isAbove } from '../safety/levels.ts';
import { isFileTool } from '../sources/files/file-tool.ts';
import { type Selectable, selects } from '../tools/selectors.ts';
import type { Action, Tool } from '../tools/tool.ts';

export interface Role {
  /** Selectors, such as `list_*`, `source:tracker` or `category:ssh`. */
  tools: string[];
  /** Names of hosts, or patterns such as `web-*`. */
  hosts: string[];
  /** No call above it runs, whoever approves it and whatever the settings allow. */
  level: Exclude<RiskLevel, 'refused'>;
  /** The shell, the files and the network of the machine that Belay runs on are there. */
  machine: boolean;
  /** Those that may be picked besides the default one. */
  models: string[];
}

/** On whose word a turn runs. It lives in memory, and changes with each message or answer. */
export interface Caller {
  /** Within a turn. */
  owner?: string;
  role?: Role;
  /** Their bearer token, for the APIs that have `forwardToken`. */
  token?: string;
}

/** They reach only what the role's other tools are, or have given. */
const ALWAYS = ['find_tools', 'call_tool', 'analyze_output'];
const OF_MACHINE = ['files', 'shell', 'web', 'code'];

export function hasTool(role: Role | undefined, tool: Selectable): boolean {
  if (!role || ALWAYS.includes(tool.name)) return true;
  return role.tools.some((selector) => selects(selector, tool));
}

/** All of its tools and, of an MCP server, its resources and prompts. */
export function hasSource(role: Role | undefined, source: string): boolean {
  return hasTool(role, { name: '', source });
}

export function hasMachine(role: Role | undefined): boolean {
  return !role || role.machine;
}

export function hasHost(role: Role | undefined, host: string): boolean {
  return !role || role.hosts.some((pattern) => hostMatches(pattern, host));
}

/** JSON mode reads and edits a file of this machine. */
export function hasJsonMode(role: Role | undefined): boolean {
  return hasMachine(role) && hasTool(role, { name: 'edit_file', category: 'files' });
}

/** No role has an outside agent, since what that does by itself is beyond all checks. */
export function assertMayChoose(role: Role | undefined, { model, agent }: ModelChoice = {}): void {
  const picked = agent || model;
  if (!role || !picked || (!agent && role.models.includes(picked))) return;
  throw new ProblemError({ code: 'role-lacks-model', args: { model: picked } });
}

/** Hosts stay picked from message to message, though the user's role may have changed. */
export function targetsFor(role: Role | undefined, targets: Target[]): Target[] {
  return targets
    .map(({ name, hosts }) => ({ name, hosts: hosts.filter((host) => hasHost(role, host)) }))
    .filter(({ hosts }) => hosts.length > 0);
}

function isOfMachine({ name, source, category = '' }: Tool): boolean {
  return source === undefined && OF_MACHINE.includes(category) && !ALWAYS.includes(name);
}

/** Belay's own tools as the role has them. Without the machine, file tools work on hosts alone. */
export function ownToolsFor(role: Role | undefined, tools: Tool[], hasHosts: boolean): Tool[] {
  if (hasMachine(role)) return tools;
  return tools.flatMap((tool) => {
    if (!isOfMachine(tool)) return tool;
    if (!hasHosts || !isFileTool(tool)) return [];
    return {
      ...tool,
      description: `${tool.description} Always name a host: this machine is out of reach.`,
      prepare: () => Promise.reject(new Error('This machine is out of reach. Name a host.')),
    };
  });
}

/** Why the role may neither run nor approve this, if there is a reason. */
export function beyondRole(
  role: Role | undefined,
  { rating: { level }, proposal }: Question,
): Message | undefined {
  if (!role) return undefined;
  const host = hostsIn(proposal)?.find((each) => !hasHost(role, each));
  if (host !== undefined) return { code: 'role-host', args: { host } };
  if (!isAbove(level, role.level)) return undefined;
  return { code: 'role-level', args: { level, highest: role.level } };
}

/**
 * Tools are listed once a round, and the role can change with any input. So a call is held to the
 * role of the moment, now and when it runs. Else one role's level would serve another's tools.
 */
export function withinRole(caller: Caller | undefined, tool: Tool, action: Action): Action {
  if (!caller?.role) return action;
  const usesMachine = isOfMachine(tool) && !hostsIn(action.proposal);
  const assertHasTool = (): void => {
    if (hasTool(caller.role, tool) && (!usesMachine || hasMachine(caller.role))) return;
    throw new Error(`Not run: the user's role does not include ${tool.name} any more.`);
  };
  assertHasTool();
  return {
    ...action,
    async run(run) {
      assertHasTool();
      const reason = beyondRole(caller.role, action);
      if (reason) throw new Error(`Not run: ${describe(reason)}`);
      return action.run(run);
    },
  };
}
