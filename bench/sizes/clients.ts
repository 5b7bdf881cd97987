// Clients of `belay serve` and `belay acp`. Each has a `send`, as `turnsThrough` needs it.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { text as textOf } from 'node:stream/consumers';
import { framesIn, open } from '../http.ts';
import { startInstance, tokenOf } from '../team-processes.ts';
import { CLI } from './world.ts';

export const USER = 'bench';

/** Resolves to a function that makes requests of it. */
async function serve(world) {
  const settings = {
    folder: world.folder,
    defaultRole: { level: 'high', machine: true, hosts: ['web-*'] },
  };
  const instance = await startInstance(world.env, settings, process.execArgv);
  world.onEnd(() => instance.kill('SIGTERM'));
  const token = await tokenOf(USER);
  return (path, options) => open(instance, path, { token, ...options });
}

export async function httpClient(world) {
  const request = await serve(world);
  const text = async (path, options) => textOf(await request(path, options));
  const begin = async () => JSON.parse(await text('/conversations', { body: {} })).id;

  /** Approves what is asked. Resolves to the frames up to the end of so many turns. */
  async function readTurns(id, response, turns = 1) {
    const frames = [];
    for await (const frame of framesIn(response)) {
      const { event, data } = frame;
      frames.push(frame);
      if (event === 'error') throw new Error(data.message);
      if (event === 'approval') {
        await text(`/conversations/${id}/approvals/${data.approval}`, { body: { approved: true } });
      }
      if (event === 'done' && --turns === 0) return frames;
    }
    throw new Error('The stream ended early.');
  }

  async function streamTurn(id, body) {
    const headers = { accept: 'text/event-stream' };
    return readTurns(id, await request(`/conversations/${id}/messages`, { body, headers }));
  }

  async function send({ prompt, hosts, conversation }) {
    const frames = await streamTurn(conversation ?? (await begin()), { text: prompt, hosts });
    return frames.map(({ event, data }) => (event === 'text' ? data.text : '')).join('');
  }

  return { request, text, begin, readTurns, streamTurn, send };
}

export async function a2aClient(world) {
  const request = await serve(world);

  async function call(method, params) {
    const body = { jsonrpc: '2.0', id: 1, method, params };
    return textOf(await request('/a2a', { body, headers: { 'A2A-Version': '1.0' } }));
  }

  async function send({ prompt, conversation: contextId }) {
    const parts = [{ text: prompt }];
    const message = { messageId: randomUUID(), contextId, role: 'ROLE_USER', parts };
    const stream = await call('SendStreamingMessage', { message });
    const results = [...stream.matchAll(/^data: (.+)/gm)].map(
      ([, data]) => JSON.parse(data).result,
    );
    const artifacts = results.flatMap(
      ({ task, artifactUpdate }) => task?.artifacts ?? artifactUpdate?.artifact ?? [],
    );
    return artifacts.map((artifact) => artifact.parts[0].text).join('');
  }

  return { call, send };
}

export async function acpClient(world) {
  const options = { cwd: world.folder, env: world.env, stdio: ['pipe', 'pipe', 'inherit'] };
  const child = spawn(process.execPath, [...process.execArgv, CLI, 'acp'], options);
  const closed = once(child, 'close');
  world.onEnd(() => child.stdin.end() && closed);
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const place = { cwd: world.folder, mcpServers: [] };
  const loaded = new Set();

  /** Resolves to the result, with the text that the agent has said meanwhile. */
  async function call(method, params) {
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method, params })}\n`);
    let said = '';
    for (;;) {
      const message = JSON.parse((await lines.next()).value);
      const update = message.params?.update;
      if (update?.sessionUpdate === 'agent_message_chunk') said += update.content.text;
      if (message.result) return { ...message.result, said };
      if (!update) throw new Error(JSON.stringify(message));
    }
  }

  function load(sessionId) {
    loaded.add(sessionId);
    return call('session/load', { ...place, sessionId });
  }

  async function send({ prompt, conversation }) {
    if (conversation && !loaded.has(conversation)) await load(conversation);
    const sessionId = conversation ?? (await call('session/new', place)).sessionId;
    const blocks = [{ type: 'text', text: prompt }];
    return (await call('session/prompt', { sessionId, prompt: blocks })).said;
  }

  await call('initialize', { protocolVersion: 1 });
  return { call, load, send };
}
