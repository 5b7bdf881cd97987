import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect } from 'vitest';
import { parseArguments } from '../../../src/engine/tools/arguments.ts';
import { bundled } from '../../rigs/bundled.ts';
import { startEngine } from '../../rigs/engine.ts';
import { tempFolder } from '../../rigs/folders.ts';

export const PATIENT = { timeout: 25_000, interval: 20 };
export const signal = new AbortController().signal;

export const node = (script, ...args) => ({ command: process.execPath, args: [script, ...args] });
export const peerPath = (name) => bundled(join(import.meta.dirname, 'peers', `${name}.mjs`));
export const reference = (name) =>
  resolve(`node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);

/** An entry for one of `peers/`, and a function that gives what it has noted under a word. */
export function peer(name, env = {}, ...args) {
  const DIARY = join(tempFolder(), 'diary');
  const lines = () => (existsSync(DIARY) ? readFileSync(DIARY, 'utf8').split('\n') : []);
  const noted = (word) =>
    lines()
      .filter((line) => line.startsWith(word))
      .map((line) => line.slice(word.length + 1));
  return { entry: { ...node(peerPath(name), ...args), env: { DIARY, ...env } }, noted };
}

/** The 1.x server with these tools, each of which says who was called with what. */
export function offering(tools, LABEL = 'old') {
  const listed = tools.map((tool) =>
    typeof tool === 'string' ? { name: tool, inputSchema: { type: 'object' } } : tool,
  );
  return peer('old', { TOOLS: JSON.stringify(listed), LABEL }).entry;
}

export function clientOf(belay) {
  const { mcp } = belay;
  const list = () => mcp.list(belay.config(), signal);

  /** The sources, once none is starting. A busy machine may take longer than `list` waits. */
  async function settled() {
    await expect
      .poll(async () => (await list()).map(({ state }) => state), PATIENT)
      .not.toContain('starting');
    return list();
  }

  const tools = async () => (await settled()).flatMap((source) => source.tools);

  async function call(name, args = {}, run = {}) {
    const tool = (await tools()).find((each) => each.name === name);
    const action = await tool.prepare(parseArguments(tool, JSON.stringify(args)));
    return action.run({ signal, output() {}, form: async () => undefined, ...run });
  }

  const names = async () => (await tools()).map(({ name }) => name);
  return { mcp, list, settled, tools, names, call };
}

/** `servers` are the user's, and a change of that object is a change of their settings. */
export async function startClient(servers, { settings, ...options } = {}) {
  const engine = await startEngine({ settings: { mcpServers: servers, ...settings }, ...options });
  return { ...engine, ...clientOf(engine.belay) };
}
