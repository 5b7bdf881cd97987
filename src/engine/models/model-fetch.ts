// The `fetch` that the makers' clients are given.
import type { IncomingMessage } from 'node:http';
import { bodyOf, headersOf, type Patience, send, toResponse } from '../http-fetch.ts';
import { LightHeaders } from './light-headers.ts';

/** The clients hold a line of a stream in memory whole, and so the body of an error. */
const MAX_HELD_MB = 16;
const NEWLINE = 0x0a;

async function* boundedBody(response: IncomingMessage, patience: Patience): AsyncGenerator<Buffer> {
  let held = 0;
  for await (const chunk of bodyOf(response, patience)) {
    held = response.statusCode === 200 && chunk.includes(NEWLINE) ? 0 : held + chunk.length;
    if (held > MAX_HELD_MB * 2 ** 20) {
      response.destroy();
      throw new Error(`It sent more than ${MAX_HELD_MB} MB in one piece.`);
    }
    yield chunk;
  }
}

function isEventStream({ statusCode, headers }: IncomingMessage): boolean {
  return statusCode === 200 && Boolean(headers['content-type']?.includes('event-stream'));
}

export function modelFetch(patience: Patience): typeof fetch {
  return async (url, init = {}) => {
    const response = await send(String(url), init, init.headers as Headers, patience);
    const body = boundedBody(response, patience);
    if (!isEventStream(response)) return toResponse(response, body);
    // This is all that the clients read of a stream's response. Node's own class takes a tenth of
    // the start to load, and its web stream a fifth of each round.
    const headers = new LightHeaders(headersOf(response));
    return { ok: true, status: 200, url, headers, body } as unknown as Response;
  };
}
