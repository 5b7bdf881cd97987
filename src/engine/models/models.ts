import { type Config, variableIn } from '../config/schema.ts';
import { ProblemError } from '../conversation/messages.ts';
import type { Ports } from '../ports.ts';
import { ChatModel, type ModelConnection } from './chat/chat-model.ts';
import { createClient } from './chat/client.ts';
import { explain, fault } from './faults.ts';
import type { Model } from './model.ts';
import { type Connection, connectionTarget } from './providers.ts';

const LIST_PATIENCE = { beginMs: 15_000, silenceMs: 15_000 };

/** Finds, lists and tries out models. */
export class Models {
  readonly #ports: Pick<Ports, 'apiKey'>;

  constructor(ports: Pick<Ports, 'apiKey'>) {
    this.#ports = ports;
  }

  async configured(config: Config): Promise<Model> {
    const target = connectionTarget(config);
    if (!target || !config.model) throw new ProblemError({ code: 'no-model' });
    const apiKey = await this.keyFor(config);
    if (!apiKey && config.apiKey) {
      throw new ProblemError({
        code: 'no-variable',
        args: { key: 'apiKey', name: variableIn(config.apiKey) },
      });
    }
    return new ChatModel({ ...target, model: config.model, apiKey }, config);
  }

  async keyFor(config: Config): Promise<string | undefined> {
    const target = connectionTarget(config);
    const named = config.apiKey && process.env[variableIn(config.apiKey)];
    const key =
      process.env.BELAY_API_KEY || named || (target && (await this.#ports.apiKey(target.baseUrl)));
    return key?.trim();
  }

  async list(connection: Connection, signal?: AbortSignal): Promise<string[]> {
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

  /** Asks for a few tokens: a list of models proves neither the key nor the balance. */
  async test(connection: ModelConnection, signal?: AbortSignal): Promise<void> {
    await new ChatModel(connection, { maxOutputTokens: 16 }).complete({
      system: 'This is a connection test.',
      tools: [],
      messages: [{ role: 'user', text: 'Say OK.' }],
      signal,
      onDelta: () => {},
    });
  }
}
