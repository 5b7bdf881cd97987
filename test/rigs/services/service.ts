// A real HTTP server that plays scripted replies in a service's format, and is as strict as the service.
// It is a driver as `contract.ts` describes one.
import { createHmac, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { setImmediate as tick } from 'node:timers/promises';

export const KEY = 'test-key';
export const TOOL_NAME = /^[\w-]{1,64}$/;
/** Where a format's events pause, break or fail, if the script says so. */
export const AFTER_TEXT = Symbol('after the text');

export class Refusal extends Error {
  constructor(message, status = 400, code = undefined) {
    super(message);
    Object.assign(this, { status, code });
  }
}

export function demand(condition, ...refusal) {
  if (!condition) throw new Refusal(...refusal);
}

export function demandOnly(allowed, object, what = 'parameter') {
  const unknown = Object.keys(object).find((key) => !allowed.includes(key));
  demand(!unknown, `Unknown ${what}: '${unknown}'.`);
}

export function demandBearer({ headers }) {
  demand(headers.authorization === `Bearer ${KEY}`, 'Incorrect API key provided.', 401);
}

export const pieces = (text = '') => text.match(/[^]{1,8}/gu) ?? [];
export const jsonOf = (input) => (typeof input === 'string' ? input : JSON.stringify(input));
export const tokensIn = (value) => JSON.stringify(value).length >> 2;
export const namedEvent = (event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;
export const newId = (prefix) => `${prefix}_${randomUUID().replaceAll('-', '')}`;

function wellFormedOnly(_key, value) {
  demand(value?.isWellFormed?.() !== false, 'The body is not valid JSON: no low surrogate.');
  return value;
}

async function write(response, bytes, bytewise) {
  if (!bytewise) return response.write(bytes);
  for (const byte of Buffer.from(bytes)) {
    response.write(Buffer.of(byte));
    // Each byte that may end a read within a character goes out by itself.
    if (byte > 0x7f) await tick().then(tick);
  }
}

async function stream(response, format, reply, events) {
  response.writeHead(200, { 'content-type': format.contentType ?? 'text/event-stream' });
  for (const event of events) {
    if (event !== AFTER_TEXT) {
      await write(response, format.frame(event), reply.bytewise);
      continue;
    }
    await reply.hold;
    if (reply.cut === 'drop') return response.write('', () => response.destroy());
    if (reply.cut) return response.end();
    const fault = format.faultsInStream[reply.fault];
    if (fault) return response.end(format.frame(fault));
  }
  response.end();
}

function respond(response, status, body, headers) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(JSON.stringify(body));
}

/**
 * A format has `base` and `path`, `authorize`, `check`, `events`, `frame`, `seen`, `errorBody`, and its
 * wording of `faults` and `faultsInStream`. `rules` are what its model can and cannot do.
 */
export async function startService(format, rules = {}) {
  const replies = [];
  const requests = [];
  const allHeaders = [];
  const refusals = [];
  const secret = randomUUID();
  const account = {
    rules,
    cache: new Set(),
    sign: (...signed) => createHmac('sha256', secret).update(JSON.stringify(signed)).digest('hex'),
  };

  function refuse(response, refusal, { afterMs, location } = {}) {
    const headers = {
      ...(afterMs && { 'retry-after': afterMs / 1000 }),
      ...(location && { location }),
    };
    respond(response, refusal.status, format.errorBody(refusal), headers);
  }

  async function answer(incoming, response) {
    const { method, url, headers } = incoming;
    const request = { method, url, headers, bytes: await buffer(incoming) };
    allHeaders.push(headers);
    format.authorize(request);
    if (method === 'GET') {
      const page = rules.pages?.[url];
      return respond(response, page ? 200 : 404, page ?? {});
    }
    demand(format.path.test(url), 'Not found.', 404);
    request.body = JSON.parse(request.bytes, wellFormedOnly);
    requests.push(request);
    format.check(request, account);
    const reply = replies.shift();
    demand(reply, 'The script has no reply left.');
    if (reply.refusal) return refuse(response, reply.refusal, reply);
    if (reply.fault && !reply.text) {
      return refuse(response, new Refusal(...format.faults[reply.fault]), reply);
    }
    return stream(response, format, reply, format.events(reply, request, account));
  }

  const server = createServer({ noDelay: true }, (request, response) => {
    answer(request, response).catch((error) => {
      refusals.push(error.message);
      if (error instanceof Refusal) refuse(response, error);
      else response.destroy();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}${format.base}`,
    requests,
    headers: allHeaders,
    refusals,
    script: (...more) => void replies.push(...more),
    seen: () => format.seen(requests.at(-1).body),
    close: () => server.close().closeAllConnections(),
  };
}
