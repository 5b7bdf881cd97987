// What an agent's process is started with.
import { homedir } from 'node:os';
import type { Agent } from '../agent/agent.ts';
import type { LoadedConfig } from '../config/load.ts';
import { literalCredentials } from '../config/references.ts';
import type { ServerEntry } from '../config/server-schema.ts';
import { fillIn } from '../config/variables.ts';
import { ProblemError } from '../conversation/messages.ts';
import type { ToolContext } from '../tools/tool.ts';
import type { HandedServers } from './pool.ts';
import { agentNamed, agentsIn, findProgram, type OutsideAgent } from './presets.ts';

export interface Launch extends HandedServers {
  agent: OutsideAgent;
  folder: string;
  program: ServerEntry;
  /** Without Belay's credentials. */
  inherited: NodeJS.ProcessEnv;
}

function pickedAgent(config: LoadedConfig, name: string): OutsideAgent {
  const agent = agentNamed(config, name);
  if (agent) return agent;
  if (config.trust.waiting.some(({ key }) => key === 'agents')) {
    throw new ProblemError({ code: 'untrusted', args: { keys: 'agents' } });
  }
  const known = agentsIn(config).map((each) => each.name);
  throw new ProblemError({ code: 'agent-unknown', args: { agent: name, known: known.join(', ') } });
}

export async function launchOf(
  { caller, ports, outside }: Agent,
  config: LoadedConfig,
  name: string,
  { folders, environment, secrets }: ToolContext,
): Promise<Launch> {
  if (ports.restricted()) throw new ProblemError({ code: 'agent-restricted' });
  // No role could limit what it does by itself.
  if (caller?.role) throw new ProblemError({ code: 'agent-team' });
  const { filled: agent, lack } = fillIn(pickedAgent(config, name), { folders });
  const args = { agent: agent.title, command: agent.command };
  if (lack) throw new ProblemError({ code: 'agent-unstartable', args, detail: lack });
  const folder = folders[0] ?? homedir();
  const command = findProgram(agent, folder);
  if (!command) throw new ProblemError({ code: 'agent-missing', args });
  const program = { command, args: agent.args, env: agent.env, cwd: folder };
  for (const credential of literalCredentials(program)) secrets.hold(credential);
  return { agent, folder, program, inherited: environment, ...(await outside.servers(config)) };
}

/** Whether a process that was started with the one serves for the other. */
export function isSameLaunch(one: Launch, other: Launch): boolean {
  const text = ({ agent, program, servers }: Launch): string =>
    JSON.stringify([agent.name, program, servers]);
  return text(one) === text(other);
}
