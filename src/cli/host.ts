import { type Belay, type BelayOptions, createBelay } from '../belay.ts';
import { errorText } from '../engine/conversation/messages.ts';
import { visible } from '../engine/conversation/visible.ts';
import { mcpPorts } from './mcp-ports.ts';
import { terminalSignIn } from './sign-in.ts';

/** Node honours the proxy variables only when told to. */
function useProxyVariables(): void {
  const { env } = process;
  if (!(env.HTTPS_PROXY ?? env.https_proxy ?? env.HTTP_PROXY ?? env.http_proxy)) return;
  const noProxy = [env.no_proxy ?? env.NO_PROXY, 'localhost', '127.0.0.1'].filter(Boolean).join();
  const options = { keepAlive: true, proxyEnv: { ...env, no_proxy: noProxy } };
  const http = process.getBuiltinModule('node:http');
  const https = process.getBuiltinModule('node:https');
  http.globalAgent = new http.Agent(options);
  https.globalAgent = new https.Agent(options);
}

export const SAFETY_OPTIONS = {
  safety: { type: 'string' },
  allow: { type: 'string', multiple: true },
  trust: { type: 'boolean' },
} as const;

/** Each run starts its MCP servers anew and has no later turn, and `npx` or `uvx` takes seconds. */
const PROGRAM_WAIT_MS = 20_000;
const SILENT_WAIT_MS = 3000;

function sayWhatIsStarting({ mcp }: Belay): void {
  const names = mcp.states().flatMap(({ name, state }) => (state === 'starting' ? name : []));
  if (names.length > 0 && process.stderr.isTTY) {
    console.error(visible(`Waiting for MCP servers to start: ${names.join(', ')}`));
  }
}

interface SafetyFlags {
  safety?: string;
  allow?: string[];
  trust?: boolean;
}

/** What every command gives the engine. Nothing of it asks on the terminal. */
export function commandOptions({
  safety,
  allow,
  trust,
}: SafetyFlags): Omit<BelayOptions, 'folders'> {
  useProxyVariables();
  // The config is read more than once, and its faults need saying only once.
  const said = new Set<string>();
  const complain = (error: string | Error): void => {
    const text = visible(errorText(error));
    if (!said.has(text)) console.error(text);
    said.add(text);
  };
  return {
    flags: { safety, permissions: { allow } },
    trustProject: trust,
    vault: mcpPorts.vault,
    browser: mcpPorts.browser,
    log: { info: () => {}, warn: complain, error: complain },
  };
}

/** Runs `work` with the engine, in the current folder. */
export async function withBelay(
  flags: SafetyFlags,
  work: (belay: Belay) => Promise<number>,
  overrides?: Partial<BelayOptions>,
): Promise<number> {
  const belay = await createBelay({
    ...commandOptions(flags),
    folders: () => [process.cwd()],
    signIn: terminalSignIn,
    askValue: mcpPorts.askValue,
    programWaitMs: PROGRAM_WAIT_MS,
    ...overrides,
  });
  setTimeout(sayWhatIsStarting, SILENT_WAIT_MS, belay).unref();
  try {
    return await work(belay);
  } finally {
    await belay.close();
  }
}
