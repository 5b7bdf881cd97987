// Node's own `fetch` gives up on a model that takes over 300 s to begin, and VS Code's wrapper
// around it drops the option that would lift that limit. VS Code applies its proxy and certificate
// settings to `node:http` too, so requests go through that.
import type http from 'node:http';

export interface Patience {
  /** Until the body's first byte. */
  beginMs: number;
  /** Between bytes after that. */
  silenceMs: number;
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
const BODILESS = [204, 205, 304];

export async function* bodyOf(
  response: http.IncomingMessage,
  { silenceMs }: Patience,
): AsyncGenerator<Buffer> {
  try {
    for await (const chunk of response.iterator({ destroyOnReturn: false })) {
      if (!response.complete) response.socket.setTimeout(silenceMs);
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

export function headersOf(response: http.IncomingMessage): [string, string][] {
  return Object.entries(response.headers).map(([name, value]) => [name, String(value)]);
}

export function toResponse(response: http.IncomingMessage, body: AsyncIterable<Buffer>): Response {
  const init = { status: response.statusCode ?? 0, headers: headersOf(response) };
  if (!BODILESS.includes(init.status)) return new Response(body, init);
  response.resume();
  return new Response(null, init);
}

/** It follows no redirect, so a key goes to one origin only. */
export function send(
  url: string,
  { method, body, signal }: RequestInit,
  headers: Iterable<[string, string]>,
  { beginMs: timeout }: Patience,
): Promise<http.IncomingMessage> {
  // A local model needs no TLS, which is slow to load.
  const client = process.getBuiltinModule(
    url.startsWith('https:') ? 'node:https' : 'node:http',
  ) as typeof http;
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const request = client.request(url, { method, headers: Object.fromEntries(headers), timeout });
    let response: http.IncomingMessage | undefined;
    // A whole response is left alone, since its socket may be back in the pool.
    const giveUp = (reason: Error): unknown =>
      response?.complete || (response ?? request).destroy(reason);
    const abort = (): unknown => giveUp(signal?.reason);
    signal?.addEventListener('abort', abort);
    // The signal may outlive the request, and would hold its body.
    request.on('close', () => signal?.removeEventListener('abort', abort));
    request.on('timeout', () => giveUp(new StallError(request.socket?.timeout ?? timeout)));
    request.on('error', reject);
    request.on('response', (received) => resolve((response = received.on('error', reject))));
    request.end(body ?? undefined);
  });
}

export function httpFetch(patience: Patience): typeof fetch {
  return async (url, init = {}) => {
    const response = await send(String(url), init, new Headers(init.headers), patience);
    return toResponse(response, bodyOf(response, patience));
  };
}
