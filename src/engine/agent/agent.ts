import type { AgentPool } from '../acp/pool.ts';
import type { LoadedConfig } from '../config/load.ts';
import type { Guide } from '../context/guide.ts';
import type { Ruling } from '../conversation/events.ts';
import type { Mention } from '../conversation/user-message.ts';
import type { Memories } from '../memory/memories.ts';
import type { Models } from '../models/models.ts';
import type { Ports } from '../ports.ts';
import type { Secrets } from '../safety/secrets/secrets.ts';
import { localSurroundings } from '../sources/files/surroundings.ts';
import { assessCommand } from '../sources/shell/assess.ts';
import type { BackgroundCommands } from '../sources/shell/background/commands.ts';
import { commandEnvironment } from '../sources/shell/shell.ts';
import type { Hosts } from '../sources/ssh/hosts.ts';
import type { StandingRules } from '../store/standing-rules.ts';
import type { Caller } from '../team/role.ts';
import type { Catalog } from '../tools/catalog.ts';
import { Gate } from '../tools/gate.ts';
import type { ResultCache } from '../tools/result-cache.ts';
import type { Tool, ToolContext } from '../tools/tool.ts';

/** What every turn of one Belay has in common. */
export interface Agent {
  home: string;
  config(): LoadedConfig;
  background: BackgroundCommands;
  hosts: Hosts;
  memories: Memories;
  models: Models;
  outside: AgentPool;
  ports: Ports;
  rules: StandingRules;
  secrets: Secrets;
  catalog: Catalog;
  cache: ResultCache;
  guide: Guide;
  /** The resources and prompts that a message names. Rejects if one of them cannot be had. */
  expand(message: string, signal: AbortSignal): Promise<Mention[]>;
  tools: Tool[];
  /** Within a turn. */
  caller?: Caller;
}

/** A stand-in such as `none` or `ollama` is no secret, and other variables may have it as a value. */
const SHORTEST_CREDENTIAL = 8;

/** Has the credentials of `config` masked from now on, and returns them. */
export async function holdCredentials(
  { models, secrets }: Agent,
  config: LoadedConfig,
): Promise<string[]> {
  const named = config.secretVariables.map((name) => process.env[name]?.trim());
  const all = [await models.keyFor(config), ...named].filter((value) => value !== undefined);
  const credentials = all.filter((value) => value.length >= SHORTEST_CREDENTIAL);
  for (const credential of credentials) secrets.hold(credential);
  return credentials;
}

/** The machine as tools and their ratings see it. */
export async function machineOf(
  agent: Agent,
  config: LoadedConfig,
): Promise<Pick<ToolContext, 'folders' | 'environment' | 'surroundings'>> {
  const folders = agent.ports.folders();
  const environment = commandEnvironment(await holdCredentials(agent, config));
  for (const name of config.secretVariables) delete environment[name];
  const writeAllow = config.write.allow;
  const surroundings = localSurroundings({
    folders,
    belayHome: agent.home,
    writeAllow,
    environment,
  });
  return { folders, environment, surroundings };
}

/** Returns a function that says what would become of a command, and runs nothing. */
export async function commandJudge(agent: Agent): Promise<(command: string) => Promise<Ruling>> {
  const config = agent.config();
  const { folders, surroundings } = await machineOf(agent, config);
  const gate = new Gate({
    config,
    folders,
    rules: agent.rules,
    restricted: agent.ports.restricted,
  });
  return async (command) => {
    const action = await assessCommand(command, folders[0] ?? surroundings.home, surroundings);
    return (await gate.judge('run_command', command, action)).ruling;
  };
}
