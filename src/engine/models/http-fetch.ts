// Node's own `fetch` gives up on a model that takes over 300 s to begin, and VS Code's wrapper
// around it drops the option that would lift that limit. VS Code applies its proxy and certificate
// settings to `node:http` too, so requests go through that.
import http from 'node:http';
import https from 'node:https';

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

function bodyOf(response: http.IncomingMessage, patience: Patience): ReadableStream<Uint8Array> {
  let reading = true;
  return new ReadableStream({
    start(stream) {
      response.once('data', () => response.socket?.setTimeout(patience.silenceMs));
      response.on('data', (chunk: Buffer) => reading && stream.enqueue(chunk));
      response.on('end', () => reading && stream.close());
      response.on('error', (error) => stream.error(error));
    },
    cancel() {
      // Destroying it now would cost the next round a new connection and TLS handshake.
      reading = false;
      if (!response.complete) setTimeout(() => response.destroy(), LINGER_MS).unref();
    },
  });
}

function toResponse(response: http.IncomingMessage, patience: Patience): Response {
  const status = response.statusCode ?? 0;
  const headers = Object.entries(response.headers).map(([name, value]) => [name, String(value)]);
  return new Response(bodyOf(response, patience), { status, headers });
}

/** A `fetch` for JSON requests. It follows no redirect, so a key goes to one origin only. */
export function httpFetch(patience: Patience): typeof fetch {
  return (url, { method, headers, body, signal } = {}) =>
    new Promise<http.IncomingMessage>((resolve, reject) => {
      const transport = String(url).startsWith('https:') ? https : http;
      const request = transport.request(String(url), {
        method,
        headers: Object.fromEntries(new Headers(headers)),
        signal: signal ?? undefined,
        timeout: patience.beginMs,
      });
      let response: http.IncomingMessage | undefined;
      request.on('response', (received) => resolve((response = received)));
      request.on('error', reject);
      request.on('timeout', () => {
        (response ?? request).destroy(new StallError(request.socket?.timeout ?? patience.beginMs));
      });
      request.end(body ?? undefined);
    }).then((response) => toResponse(response, patience));
}
