// Asks a service about its models.
import { openAiClient } from './openai-client.ts';
import { apiOf, type Connection } from './providers.ts';

const LOOK_UP_PATIENCE = { beginMs: 15_000, silenceMs: 15_000 };

/** `path` starts from the API's `/v1`. */
export async function lookUp<Answer>(
  connection: Connection,
  path: string,
  signal?: AbortSignal,
): Promise<Answer> {
  if (apiOf(connection) !== 'anthropic') {
    return openAiClient(connection, LOOK_UP_PATIENCE).get(path, { signal });
  }
  const { anthropicClient } = await import('./anthropic/client.ts');
  return anthropicClient(connection, LOOK_UP_PATIENCE).get(`/v1${path}`, { signal });
}
