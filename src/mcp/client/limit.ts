// A server's message is held in memory whole, so it has a limit.
import type { FetchLike } from '@modelcontextprotocol/client';

export const MAX_MESSAGE_MB = 64;
export const TOO_LARGE = `It sent a message of more than ${MAX_MESSAGE_MB} MB.`;

async function* limited(
  response: Response,
  exceeded: (error: Error) => void,
): AsyncGenerator<Buffer> {
  const hasEvents = response.headers.get('content-type')?.includes('event-stream');
  let size = 0;
  for await (const bytes of response.body ?? []) {
    const chunk = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    const endsEvent = hasEvents && (chunk.includes('\n\n') || chunk.includes('\n\r\n'));
    size = endsEvent ? 0 : size + chunk.length;
    if (size > MAX_MESSAGE_MB * 2 ** 20) {
      const error = new Error(TOO_LARGE);
      exceeded(error);
      throw error;
    }
    yield chunk;
  }
}

/** `exceeded` is needed since the SDK keeps a call waiting when its stream of events fails. */
export function withLimit(send: FetchLike, exceeded: (error: Error) => void): FetchLike {
  return async (url, init) => {
    const response = await send(url, init);
    return new Response(response.body && limited(response, exceeded), response);
  };
}
