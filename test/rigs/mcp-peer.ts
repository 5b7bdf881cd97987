// Other people's MCP clients, pointed at the built command line: the 1.x SDK and the official suite.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { onTestFinished } from 'vitest';
import { bundled } from './bundled.ts';
import { CLI } from './cli.ts';
import { tempFolder } from './folders.ts';

export const CONFORMANCE = resolve('node_modules/@modelcontextprotocol/conformance/dist/index.js');

/** The others call for the suite's own sample tools, resources and prompts, or for sessions. */
const SCENARIOS = ['server-initialize', 'ping', 'tools-list', 'dns-rebinding-protection'];

async function connect(transport) {
  const client = new Client({ name: 'peer', version: '1.0.0' });
  onTestFinished(() => client.close());
  await client.connect(transport);
  // Only once it has listed the tools does the client check results against their schemas.
  const { tools } = await client.listTools();
  return {
    client,
    tools,
    /** The result, with its text blocks joined as `text`. */
    async call(name, args = {}) {
      const result = await client.callTool({ name, arguments: args });
      return { ...result, text: result.content.map((block) => block.text ?? '').join('\n') };
    },
  };
}

/** Connects over stdio to `belay mcp ...args`. */
export async function stdioPeer(args, { env = {}, cwd } = {}) {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [CLI, 'mcp', ...args],
    env: { ...process.env, ...env },
    cwd,
    stderr: 'pipe',
  });
  let stderr = '';
  transport.stderr.on('data', (text) => (stderr += text));
  return { ...(await connect(transport)), stderr: () => stderr };
}

export function httpPeer(url, headers = {}) {
  return connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
}

/** Starts `belay mcp ...args`, and leaves the talking to the test. */
export function startServer(args, { env = {}, cwd } = {}) {
  const options = { cwd, env: { ...process.env, ...env } };
  const child = spawn(process.execPath, [CLI, 'mcp', ...args], options);
  onTestFinished(() => child.kill('SIGKILL'));
  let stderr = '';
  child.stderr.on('data', (text) => (stderr += text));
  return { child, ended: once(child, 'close').then(([code]) => ({ code, stderr })) };
}

/** Starts `belay mcp ...args` on a free port. */
export async function startHttpServer(args, options) {
  const { child, ended } = startServer([...args, '--port', '0'], options);
  const [url] = await Promise.race([
    once(createInterface(child.stdout), 'line'),
    ended.then(({ stderr }) => Promise.reject(new Error(stderr))),
  ]);
  return { url, child, ended };
}

/** The reports of the official server scenarios that fail. Expect none. */
export async function conformanceFailures(url, scenarios = SCENARIOS) {
  const cwd = tempFolder();
  const failures = [];
  for (const scenario of scenarios) {
    const args = [bundled(CONFORMANCE), 'server', '--url', url, '--scenario', scenario];
    const { error, output } = await new Promise((done) => {
      execFile(process.execPath, args, { cwd }, (error, output) => done({ error, output }));
    });
    const passed = !error && /Passed: [1-9]\d*\/\d+, 0 failed/.test(output);
    if (!passed) failures.push(`${scenario}: ${output}${error ?? ''}`);
  }
  return failures;
}
