// Node's own `fetch` gives up on a model that takes over 300 s to begin, and VS Code's wrapper
// around it drops the option that would lift that limit. VS Code applies its proxy and certificate
// settings to `node:http` too, so requests go through that.
import type http from 'node:http';

export interface Patience {
  /** Until the body's first byte. */
  beginMs: number;
  /** Between bytes after that. */
  silenceMs: number;
  /** For a reader with no limit of its own: the size of one line, or of an error's body. */
  maxHeldMb?: number;
}

export class StallError extends Error {
  readonly ms: number;

  constructor(ms: number) {
    super('The response stalled.');
    this.ms = ms;
  }
}

/** A reader that has seen the last event leaves before the response ends, by this long at most. */
const LINGER_MS = 1000;
/** Models' SDKs hold a line of a stream in memory whole, and so the body of an error. */
const MODEL_HELD_MB = 16;
const BODILESS = [204, 205, 304];

async function* bodyOf(response: http.IncomingMessage, patience: Patience): AsyncGenerator<Buffer> {
  const { maxHeldMb = Infinity } = patience;
  let held = 0;
  try {
    for await (const chunk of response.iterator({ destroyOnReturn: false })) {
      held = response.statusCode === 200 && chunk.includes(0x0a) ? 0 : held + chunk.length;
      if (held > maxHeldMb * 2 ** 20) {
        response.destroy();
        throw new Error(`It sent more than ${maxHeldMb} MB in one piece.`);
      }
      if (!response.complete) response.socket.setTimeout(patience.silenceMs);
      // Lets the socket go back to the pool before the next request looks for one.
      else await new Promise((resolve) => process.nextTick(resolve));
      yield chunk;
    }
  } finally {
    // Destroying it now would cost the next round a new connection and TLS handshake.
    response.resume();
    if (!response.complete) setTimeout(() => response.destroy(), LINGER_MS).unref();
  }
}

function toResponse(response: http.IncomingMessage, patience: Patience): Response {
  const status = response.statusCode ?? 0;
  const headers = Object.entries(response.headers).map(([name, value]) => [name, String(value)]);
  if (BODILESS.includes(status)) return new Response(void response.resume(), { status, headers });
  const body = bodyOf(response, patience);
  const isEventStream =
    status === 200 && response.headers['content-type']?.includes('event-stream');
  if (!isEventStream) return new Response(body, { status, headers });
  // The SDKs read events from any async iterable, and a web stream would slow each round by a fifth.
  return Object.defineProperty(new Response(null, { status, headers }), 'body', { value: body });
}

function send(url: string, init: RequestInit, timeout: number): Promise<http.IncomingMessage> {
  // A local model needs no TLS, which is slow to load.
  const client = process.getBuiltinModule(
    url.startsWith('https:') ? 'node:https' : 'node:http',
  ) as typeof http;
  return new Promise((resolve, reject) => {
    const { method, body, signal } = init;
    const headers = Object.fromEntries(new Headers(init.headers));
    const request = client.request(url, {
      method,
      headers,
      timeout,
    });
    let response: http.IncomingMessage | undefined;
    // A whole response is left alone, since its socket may be back in the pool.
    const giveUp = (reason: Error): unknown =>
      response?.complete || (response ?? request).destroy(reason);
    signal?.addEventListener('abort', () => giveUp(signal.reason));
    request.on('timeout', () => giveUp(new StallError(request.socket?.timeout ?? timeout)));
    request.on('error', reject);
    request.on('response', (received) => resolve((response = received.on('error', reject))));
    request.end(body ?? undefined);
  });
}

export function modelFetch(patience: Patience): typeof fetch {
  return httpFetch({ ...patience, maxHeldMb: MODEL_HELD_MB });
}

/** It follows no redirect, so a key goes to one origin only. */
export function httpFetch(patience: Patience): typeof fetch {
  return async (url, init = {}) =>
    toResponse(await send(String(url), init, patience.beginMs), patience);
}
