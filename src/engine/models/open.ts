// Picks the adapter for a service's wire format.
import { ChatModel } from './chat/chat-model.ts';
import { createClient } from './chat/client.ts';
import { explain, fault } from './faults.ts';
import type { Model, ModelSpec } from './model.ts';
import type { Connection } from './providers.ts';

const LIST_PATIENCE = { beginMs: 15_000, silenceMs: 15_000 };

export async function openModel(spec: ModelSpec): Promise<Model> {
  return new ChatModel(spec, spec);
}

export async function listModels(connection: Connection, signal?: AbortSignal): Promise<string[]> {
  try {
    const client = createClient(connection, LIST_PATIENCE);
    const list = await client.get<{ data?: { id: string }[] | null }>('/models', { signal });
    if (list?.data === undefined) throw fault('not-an-api', connection);
    return (list.data ?? []).map(({ id }) => id).sort();
  } catch (error) {
    signal?.throwIfAborted();
    throw explain(error, connection, false);
  }
}
