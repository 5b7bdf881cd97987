import { type Config, variableIn } from '../config/schema.ts';
import { ProblemError } from '../conversation/messages.ts';
import type { ModelChoice } from '../conversation/model-choice.ts';
import type { Ports } from '../ports.ts';
import type { Model, ModelSpec } from './model.ts';
import { listModels, openModel } from './open.ts';
import { type Connection, connectionTarget } from './providers.ts';

/** Finds, lists and tries out models. */
export class Models {
  readonly #ports: Pick<Ports, 'apiKey'>;

  constructor(ports: Pick<Ports, 'apiKey'>) {
    this.#ports = ports;
  }

  async configured(config: Config, _choice: ModelChoice = {}): Promise<Model> {
    const target = connectionTarget(config);
    if (!target || !config.model) throw new ProblemError({ code: 'no-model' });
    const apiKey = await this.keyFor(config);
    if (!apiKey && config.apiKey) {
      throw new ProblemError({
        code: 'no-variable',
        args: { key: 'apiKey', name: variableIn(config.apiKey) },
      });
    }
    const { model, maxOutputTokens, stallSeconds } = config;
    return openModel({ ...target, model, apiKey, maxOutputTokens, stallSeconds });
  }

  async keyFor(config: Config): Promise<string | undefined> {
    const target = connectionTarget(config);
    const named = config.apiKey && process.env[variableIn(config.apiKey)];
    const key =
      process.env.BELAY_API_KEY || named || (target && (await this.#ports.apiKey(target.baseUrl)));
    return key?.trim();
  }

  async list(connection: Connection, signal?: AbortSignal): Promise<string[]> {
    return listModels(connection, signal);
  }

  /** Asks for a few tokens: a list of models proves neither the key nor the balance. */
  async test(spec: ModelSpec, signal?: AbortSignal): Promise<void> {
    const model = await openModel({ ...spec, maxOutputTokens: 16 });
    await model.complete({
      system: 'This is a connection test.',
      tools: [],
      messages: [{ role: 'user', text: 'Say OK.' }],
      signal,
      onDelta: () => {},
    });
  }
}
