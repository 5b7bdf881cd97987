// A real HTTP server that streams scripted chat completions, and is as strict as the services.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { faultIn } from './request-rules.ts';

export const MODEL = 'scripted-model';

/** It costs nothing, so that no event comes into a test's log at a time of its own. */
const NOTHING_LEARNED = { text: 'NONE', usage: { prompt_tokens: 0, completion_tokens: 0 } };

/**
 * A reply is one of these, or a function from the request's body to one:
 *   { text, reasoning, calls: [[name, args]], finish, usage, chunkMs, hold, cut }
 *   { deltas: [...] }            deltas exactly as given, then as above
 *   { live }                     deltas from an async iterable, each as it comes
 *   { status, body, headers }    a plain response
 *   { raw }                      this text as the event stream
 * `hold` is awaited after the text. `cut` then drops the connection. `wait` is awaited first.
 *
 * Requests for learning are kept in `lessons`, and answered by `teach` or else with nothing.
 */
export async function startScriptedModel(rules = {}) {
  const replies = [];
  const requests = [];
  const headers = [];
  const refusals = [];
  const lessons = [];
  const teachings = [];
  let connections = 0;

  async function answer(request, response) {
    const body = request.url.endsWith('/v1/chat/completions') ? await json(request) : undefined;
    const isLesson = isForLearning(body);
    if (!isLesson) headers.push(request.headers);
    if (rules.apiKey && request.headers.authorization !== `Bearer ${rules.apiKey}`) {
      return respond(response, failure(401, 'Incorrect API key provided.'));
    }
    if (request.url.endsWith('/v1/models')) {
      return respond(response, { status: 200, body: { data: [{ id: MODEL }] } });
    }
    if (!body) return respond(response, { status: 404, body: '404 page not found' });
    if (isLesson) lessons.push({ ...body, closed: once(response, 'close') });
    else requests.push(body);
    if (body.model !== MODEL) {
      return respond(response, failure(404, `The model '${body.model}' does not exist.`));
    }
    const fault = faultIn(body, rules);
    if (fault) {
      refusals.push(fault);
      return respond(response, failure(400, fault));
    }
    // A connection test takes nothing from the script.
    const isTest = body.messages[0].content === 'This is a connection test.';
    const script = isLesson ? teachings : replies;
    const next = isTest ? { text: 'OK' } : (script.shift() ?? (isLesson && NOTHING_LEARNED));
    const reply = typeof next === 'function' ? await next(body) : next;
    if (!reply) return respond(response, failure(400, 'The script has no reply left.'));
    await reply.wait;
    if (reply.status) return respond(response, reply);
    return stream(response, reply, body, requests.length);
  }

  const server = createServer({ noDelay: true }, (request, response) => {
    answer(request, response).catch(() => response.destroy());
  });
  server.on('connection', () => connections++);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}/v1`,
    requests,
    headers,
    refusals,
    lessons,
    teach: (...more) => void teachings.push(...more),
    connections: () => connections,
    script: (...more) => void replies.push(...more),
    /** Drops the replies that were not asked for. */
    clear: () => void replies.splice(0),
    close: () => server.close().closeAllConnections(),
  };
}

export function isForLearning(body) {
  return String(body?.messages?.[0]?.content).startsWith('You keep notes for later tasks.');
}

export function failure(status, message, headers) {
  return { status, body: { error: { message } }, headers };
}

function respond(response, { status, body, headers }) {
  const isText = typeof body === 'string';
  const type = isText ? 'text/html' : 'application/json';
  response.writeHead(status, { 'content-type': type, ...headers });
  response.end(isText ? body : JSON.stringify(body));
}

const pieces = (text = '') => text.match(/[^]{1,16}/gu) ?? [];

function callDeltas([name, args], index, round) {
  const text = typeof args === 'string' ? args : JSON.stringify(args);
  const start = { index, id: `call_${round}_${index}`, type: 'function', function: { name } };
  const rest = pieces(text).map((piece) => ({ index, function: { arguments: piece } }));
  return [start, ...rest].map((call) => ({ tool_calls: [call] }));
}

async function stream(response, reply, request, round) {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  if (reply.raw !== undefined) return response.end(reply.raw);
  const send = (chunk) => response.write(`data: ${JSON.stringify(chunk)}\n\n`);
  const sendDelta = (delta, finish_reason = null) => {
    send({ choices: [{ index: 0, delta, finish_reason }] });
  };

  response.write(': keep-alive\n\n');
  if (reply.live) for await (const delta of reply.live) sendDelta(delta);
  for (const delta of [
    ...(reply.deltas ?? []),
    ...pieces(reply.reasoning).map((piece) => ({ reasoning_content: piece })),
    ...pieces(reply.text).map((piece) => ({ content: piece })),
  ]) {
    if (response.destroyed) return;
    sendDelta(delta);
    if (reply.chunkMs) await sleep(reply.chunkMs);
  }
  await reply.hold;
  if (reply.cut) return response.write('', () => response.destroy());

  const calls = reply.calls ?? [];
  calls.flatMap((call, index) => callDeltas(call, index, round)).forEach((d) => sendDelta(d));
  sendDelta({}, reply.finish ?? (calls.length > 0 ? 'tool_calls' : 'stop'));
  const usage = { prompt_tokens: JSON.stringify(request).length >> 2, completion_tokens: 10 };
  send({ choices: [], usage: { ...usage, ...reply.usage } });
  response.end('data: [DONE]\n\n');
}
