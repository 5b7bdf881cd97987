// Picks the adapter for a service's wire format. All but the commonest load on use.
import { ChatModel } from './chat/chat-model.ts';
import { explain, fault } from './faults.ts';
import { lookUp } from './look-up.ts';
import type { Model, ModelSpec } from './model.ts';
import { apiOf, type Connection } from './providers.ts';

export async function openModel(spec: ModelSpec): Promise<Model> {
  switch (apiOf(spec)) {
    case 'chat':
      return new ChatModel(spec);
    case 'responses': {
      const { ResponsesModel } = await import('./responses/responses-model.ts');
      return new ResponsesModel(spec);
    }
    case 'anthropic': {
      const { directModel } = await import('./anthropic/direct.ts');
      return directModel(spec);
    }
    case 'bedrock': {
      const { bedrockModel } = await import('./anthropic/bedrock.ts');
      return bedrockModel(spec);
    }
  }
}

export async function listModels(connection: Connection, signal?: AbortSignal): Promise<string[]> {
  const api = apiOf(connection);
  // Bedrock lists its models at another host, and under another permission.
  if (api === 'bedrock') return [];
  const path = api === 'anthropic' ? '/models?limit=1000' : '/models';
  try {
    const list = await lookUp<{ data?: { id: string }[] | null }>(connection, path, signal);
    if (list?.data === undefined) throw fault('not-an-api', connection);
    // Gemini puts this before each name.
    return (list.data ?? []).map(({ id }) => id.replace(/^models\/(?=gem)/, '')).sort();
  } catch (error) {
    signal?.throwIfAborted();
    throw explain(error, connection, false);
  }
}
