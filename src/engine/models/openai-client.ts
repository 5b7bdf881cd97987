import OpenAI from 'openai';
import type { Patience } from '../http-fetch.ts';
import { clientOptions } from './client-options.ts';
import type { Connection } from './providers.ts';
import type { Opened } from './streaming-model.ts';

export function openAiClient(connection: Connection, patience: Patience): OpenAI {
  // Each value is given, since the SDK would fill a gap from the OPENAI_* variables.
  return new OpenAI({
    ...clientOptions('OPENAI', connection, patience),
    adminAPIKey: null,
    organization: null,
    project: null,
  });
}

/** In place of `chat.completions.create` and its like, which serialise the whole history anew. */
export function postForStream<Event>(
  client: OpenAI,
  path: string,
  body: Buffer,
  signal?: AbortSignal,
): Promise<Opened<Event>> {
  const headers = { 'content-type': 'application/json' };
  return client
    .post<AsyncIterable<Event>>(path, { body, headers, stream: true, signal })
    .withResponse();
}
