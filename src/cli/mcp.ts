import { parseArgs } from 'node:util';
import { isLoopback } from '../mcp/serving/access.ts';
import type { ServeOptions } from '../mcp/serving/serve.ts';
import { EXIT, UsageError } from './exit.ts';
import { portIn } from './port.ts';

/** Opens what `path` names, serves it, and closes it once the serving has ended. */
type Server = (path: string, options: ServeOptions) => Promise<void>;

const SERVERS = new Map<string, () => Promise<Server>>([
  ['knowledge', async () => (await import('../mcp/knowledge/server.ts')).serveKnowledge],
  ['toolbox', async () => (await import('../mcp/toolbox/server.ts')).serveToolbox],
]);

const FLAGS = {
  port: { type: 'string' },
  host: { type: 'string' },
  'allow-host': { type: 'string', multiple: true },
} as const;

function serveOptions(port?: string, host?: string, names: string[] = []): ServeOptions {
  const hosts = host === undefined ? names : [host, ...names];
  if (port === undefined) {
    if (hosts.length > 0) throw new UsageError('--host and --allow-host need --port.');
    return {};
  }
  // Never a flag, which every user of the machine could read.
  const token = process.env.BELAY_MCP_TOKEN?.trim();
  const open = hosts.find((each) => !isLoopback(each));
  if (open !== undefined && !token) {
    throw new UsageError(`Other machines can reach "${open}", so set a token in BELAY_MCP_TOKEN.`);
  }
  return { port: portIn(port), host, names, token };
}

export async function mcp(args: string[]): Promise<number> {
  if (args[0] === 'login') return (await import('./mcp-login.ts')).login(args.slice(1));
  const { values, positionals } = parseArgs({ args, options: FLAGS, allowPositionals: true });
  const [name = '', path, ...rest] = positionals;
  const load = SERVERS.get(name);
  if (!load) throw new UsageError(`Name a server: ${[...SERVERS.keys()].join(' or ')}.`);
  if (!path || rest.length > 0) throw new UsageError(`belay mcp ${name} takes one path.`);
  const options = serveOptions(values.port, values.host, values['allow-host']);
  const server = await load();
  await server(path, options);
  return EXIT.finished;
}
