// The official SDK's client as an editor, on the real engine. Commands go to a recorder.
import * as acp from '@agentclientprotocol/sdk';
import { onTestFinished } from 'vitest';
import { explain } from '../../../src/cli/printer.ts';
import { builtInTools } from '../../../src/engine/tools/built-in.ts';
import { serveAcp } from '../../../src/server/acp/serve.ts';
import { recording } from '../../rigs/engine.ts';
import { tempFolder } from '../../rigs/folders.ts';
import { MODEL, startScriptedModel } from '../../rigs/scripted-model.ts';

export const selected = (optionId) => ({ outcome: { outcome: 'selected', optionId } });

/** `answers` are for the agent's questions in order: an option's id, a response or a function. */
export async function connectEditor(stream, clientCapabilities = {}) {
  const updates = [];
  const asked = [];
  const answers = [];
  const buffers = new Map();
  const written = [];
  async function answer({ params }) {
    asked.push(params);
    const next = answers.shift() ?? 'reject';
    if (typeof next === 'function') return next();
    return typeof next === 'string' ? selected(next) : next;
  }
  const { agent } = acp
    .client({ name: 'editor' })
    .onNotification('session/update', ({ params }) => {
      updates.push({ ...params.update, sessionId: params.sessionId });
    })
    .onRequest('session/request_permission', answer)
    .onRequest('elicitation/create', answer)
    .onRequest('fs/read_text_file', ({ params: { path } }) => {
      if (!buffers.has(path)) throw acp.RequestError.resourceNotFound(path);
      return { content: buffers.get(path) };
    })
    .onRequest('fs/write_text_file', ({ params: { path, content } }) => {
      written.push(path);
      buffers.set(path, content);
    })
    .connect(stream);
  const greeting = await agent.request('initialize', { protocolVersion: 1, clientCapabilities });
  const all = (kind) => updates.filter(({ sessionUpdate }) => sessionUpdate === kind);

  async function open(cwd, more) {
    const state = await agent.request('session/new', { cwd, mcpServers: [], ...more });
    const { sessionId } = state;
    const request = (method, params) => agent.request(method, { sessionId, ...params });
    async function prompt(...blocks) {
      const prompt = blocks.map((text) => (text.type ? text : { type: 'text', text }));
      return (await request('session/prompt', { prompt })).stopReason;
    }
    return {
      ...state,
      request,
      prompt,
      cancel: () => agent.notify('session/cancel', { sessionId }),
    };
  }

  return {
    agent,
    greeting,
    updates,
    asked,
    answers,
    buffers,
    written,
    all,
    open,
    text: (kind = 'agent_message_chunk') =>
      all(kind)
        .map(({ content }) => content.text)
        .join(''),
    /** Each call as its card stands now. */
    cards: () =>
      all('tool_call').map((call) =>
        Object.assign({}, ...updates.filter(({ toolCallId }) => toolCallId === call.toolCallId)),
      ),
  };
}

export async function startAcp({ files, settings, can } = {}) {
  const model = await startScriptedModel();
  onTestFinished(() => model.close());
  const folder = tempFolder(files);
  const commands = [];
  const logged = [];
  const note = (message) => logged.push(String(message));
  const engine = {
    home: tempFolder(),
    settings: () => ({ baseUrl: model.url, model: MODEL, memory: { enabled: false }, ...settings }),
    tools: builtInTools.map((tool) => recording(tool, commands)),
    log: { info: () => {}, warn: note, error: note },
  };

  /** Another run of `belay acp` on the same store. */
  async function start() {
    const [up, down] = [new TransformStream(), new TransformStream()];
    const ending = new AbortController();
    const stream = acp.ndJsonStream(down.writable, up.readable);
    const served = serveAcp(stream, { engine, explain }, ending.signal);
    const end = () => (ending.abort(), served);
    onTestFinished(end);
    return { ...(await connectEditor(acp.ndJsonStream(up.writable, down.readable), can)), end };
  }

  const editor = await start();
  return { editor, session: await editor.open(folder), model, folder, commands, logged, start };
}
