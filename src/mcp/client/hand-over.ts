// The configured servers as an outside agent is told of them. It starts or calls them itself.
import type { McpServer } from '@agentclientprotocol/sdk';
import type { HandedServers } from '../../engine/acp/pool.ts';
import type { LoadedConfig } from '../../engine/config/load.ts';
import type { ServerEntry } from '../../engine/config/server-schema.ts';
import type { ServerConfig } from '../../engine/config/servers.ts';
import { errorText } from '../../engine/conversation/messages.ts';
import { workspaceOf } from '../../engine/ports.ts';
import { withOwnProgram } from '../../engine/programs/child.ts';
import { switchedOffBy } from '../../engine/tools/selectors.ts';
import { resolveEntry } from './launch.ts';
import type { Parts } from './parts.ts';

function pairsOf(values: ServerEntry['env'] = {}): { name: string; value: string }[] {
  return Object.entries(values).flatMap(([name, value]) => (value === null ? [] : { name, value }));
}

/** ACP has no folder for a server, and in the project's, `npx` would prefer the project's code. */
function inItsFolder({ command = '', args = [], cwd }: ServerEntry, workspace: string): string[] {
  if (!cwd || cwd === workspace || process.platform === 'win32') return [command, ...args];
  return ['/bin/sh', '-c', 'cd "$0" && exec "$@"', cwd, command, ...args];
}

async function described(config: ServerConfig, parts: Parts): Promise<McpServer> {
  const { name, mistake } = config;
  if (mistake) throw new Error(mistake);
  if (config.entry.disabledTools?.length) {
    throw new Error('Some of its tools are switched off, and an agent would get them all.');
  }
  const entry = withOwnProgram(await resolveEntry(config, parts));
  const { url, type, headers, env } = entry;
  if (url) return { type: type === 'sse' ? type : 'http', name, url, headers: pairsOf(headers) };
  const [command = '', ...args] = inItsFolder(entry, workspaceOf(parts.ports.folders()));
  return { name, command, args, env: pairsOf(env) };
}

export async function handOver(config: LoadedConfig, parts: Parts): Promise<HandedServers> {
  const handed: HandedServers = { servers: [], withheld: [] };
  for (const server of config.servers) {
    const { name } = server;
    if (switchedOffBy({ name: '', source: name, category: 'mcp' }, config)) continue;
    try {
      handed.servers.push(await described(server, parts));
    } catch (error) {
      handed.withheld.push({ name, why: parts.secrets.mask(errorText(error)) });
    }
  }
  return handed;
}
