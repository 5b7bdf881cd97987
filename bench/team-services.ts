// What the team server calls: a model that streams numbered words, and an API that records its runs.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { faultIn } from '../test/rigs/request-rules.ts';
import { isForLearning } from '../test/rigs/scripted-model.ts';

export const WORD_MS = 50;
const WORDS = 40;
const TOOL_MS = 400;
/** A turn calls these one after the other, and then answers. The second needs approval. */
const STEPS = ['read_job', 'post_job'];

function operation(operationId) {
  const parameters = [{ name: 'job', in: 'query', required: true, schema: { type: 'string' } }];
  return { operationId, parameters, responses: { 200: { description: 'Done' } } };
}

export const SPEC = {
  openapi: '3.1.0',
  info: { title: 'Jobs', version: '1' },
  paths: { '/jobs': { get: operation(STEPS[0]), post: operation(STEPS[1]) } },
};

/** The task is the last message of the form "Task 7.2". Each result since then is a step done. */
function placeIn(messages) {
  const taskOf = ({ role, content }) => role === 'user' && /Task ([\w.]+)/.exec(content)?.[1];
  const since = messages.slice(messages.findLastIndex(taskOf));
  return { task: taskOf(since[0]), step: since.filter(({ role }) => role === 'tool').length };
}

export async function startServices() {
  const seen = {
    /** When each word was written, by its number. */
    wordTimes: [],
    /** When the model was first asked, by task. */
    askedAt: new Map(),
    /** The texts that the model wrote to their end. */
    texts: new Set(),
    runs: [],
  };

  async function writeWords(response, send) {
    let text = '';
    for (let count = 0; count < WORDS && !response.destroyed; count++) {
      const content = `w${seen.wordTimes.push(performance.now()) - 1} `;
      send({ content });
      text += content;
      await sleep(WORD_MS);
    }
    if (!response.destroyed) seen.texts.add(text);
  }

  async function complete(body, response) {
    const fault = faultIn(body, {});
    if (fault) return response.writeHead(400).end(JSON.stringify({ error: { message: fault } }));
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    function send(delta, finish_reason) {
      response.write(`data: ${JSON.stringify({ choices: [{ delta, finish_reason }] })}\n\n`);
    }
    const { task, step } = placeIn(body.messages);
    if (isForLearning(body)) {
      send({ content: 'NONE' }, 'stop');
    } else {
      if (!seen.askedAt.has(task)) seen.askedAt.set(task, performance.now());
      await writeWords(response, send);
      // A job is named by its place, so a round that is played again gives the same one.
      const call = { name: STEPS[step], arguments: JSON.stringify({ job: `${task}.${step}` }) };
      const calls = [{ index: 0, id: `${task}.${step}`, type: 'function', function: call }];
      if (call.name) send({ tool_calls: calls }, 'tool_calls');
      else send({}, 'stop');
    }
    response.end('data: [DONE]\n\n');
  }

  const server = createServer({ keepAliveTimeout: 120_000 }, async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://127.0.0.1');
    if (pathname === '/v1/chat/completions') {
      // The kill may cut a request short.
      return json(request).then(
        (body) => complete(body, response),
        () => response.destroy(),
      );
    }
    if (pathname !== '/jobs') return response.writeHead(404).end();
    seen.runs.push({ job: searchParams.get('job'), at: performance.now() });
    await sleep(TOOL_MS);
    response.writeHead(200, { 'content-type': 'application/json' }).end('{"state":"done"}');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  return { url, seen, close: () => server.close().closeAllConnections() };
}
