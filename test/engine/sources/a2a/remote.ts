// A remote agent on the official SDK's server.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as read } from 'node:stream/consumers';
import { AgentCard, StreamResponse } from '@a2a-js/sdk';
import {
  AgentEvent,
  DefaultRequestHandler,
  InMemoryTaskStore,
  JsonRpcTransportHandler,
  ServerCallContext,
} from '@a2a-js/sdk/server';
import { onTestFinished } from 'vitest';

export async function listen(handle) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request);
    handle(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

function voiceOf(bus, ids) {
  const message = (text) =>
    text && { messageId: crypto.randomUUID(), ...ids, role: 'ROLE_AGENT', parts: [{ text }] };
  function publish(json) {
    const { $case, value } = StreamResponse.fromJSON(json).payload;
    bus.publish(AgentEvent[$case](value));
  }
  return {
    publish,
    answer: (text) => publish({ message: { ...message(text), taskId: '' } }),
    status(state, text) {
      const status = { state: `TASK_STATE_${state}`, message: message(text) };
      publish({ statusUpdate: { ...ids, status } });
    },
    write(text, append) {
      const artifact = { artifactId: 'report', parts: [{ text }] };
      publish({ artifactUpdate: { ...ids, artifact, append } });
    },
  };
}

/** `work` gets the text of each message. `intercept` returns true for a request that it has taken. */
export async function startRemote(work, { streaming = true, hasTasks = true, ...more } = {}) {
  const [heard, cancelled, voices] = [[], [], new Map()];
  const executor = {
    async execute({ taskId, contextId, userMessage, task }, bus) {
      const voice = voiceOf(bus, { taskId, contextId });
      const text = userMessage.parts[0].content.value;
      heard.push({ text, taskId, contextId });
      voices.set(taskId, voice);
      const status = { state: 'TASK_STATE_WORKING' };
      if (task) bus.publish(AgentEvent.task(task));
      else if (hasTasks) voice.publish({ task: { id: taskId, contextId, status } });
      await work(voice, text);
      bus.finished();
    },
    async cancelTask(id) {
      cancelled.push(id);
      voices.get(id).status('CANCELED');
    },
  };
  const server = await listen(async (request, response) => {
    if (more.intercept?.(request, response)) return;
    if (request.method === 'GET') return response.end(JSON.stringify(card));
    const context = new ServerCallContext({ requestedVersion: '1.0' });
    const reply = await rpc.handle(await read(request), context);
    if (!reply[Symbol.asyncIterator]) return response.end(JSON.stringify(reply));
    response.setHeader('content-type', 'text/event-stream');
    for await (const each of reply) response.write(`data: ${JSON.stringify(each)}\n\n`);
    response.end();
  });
  const url = more.endpoint ?? `${server.url}/rpc`;
  const card = {
    name: 'Deployer',
    description: 'Deploys our services.',
    supportedInterfaces: [{ url, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
    capabilities: { streaming },
  };
  const rpc = new JsonRpcTransportHandler(
    new DefaultRequestHandler(AgentCard.fromJSON(card), new InMemoryTaskStore(), executor),
  );
  return { ...server, heard, cancelled };
}
