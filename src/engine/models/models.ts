import type { LoadedConfig } from '../config/load.ts';
import type { ModelSettings } from '../config/model-schema.ts';
import { type Config, variableIn } from '../config/schema.ts';
import { ProblemError } from '../conversation/messages.ts';
import type { ModelChoice } from '../conversation/model-choice.ts';
import type { Ports } from '../ports.ts';
import { type Chosen, chosenModel, serviceOf, unchosenService } from './chosen.ts';
import { metered } from './metered.ts';
import type { Model, ModelSpec } from './model.ts';
import { listModels, openModel } from './open.ts';
import { type Connection, connectionTarget } from './providers.ts';

type ModelPorts = Pick<Ports, 'apiKey' | 'editorModels'>;

function namedKey({ apiKey }: ModelSettings): string | undefined {
  return apiKey && process.env[variableIn(apiKey)];
}

/** Beside `BELAY_BASE_URL`, `BELAY_API_KEY` is that service's. */
export function belayKeyFor(service: ModelSettings): string | undefined {
  const { BELAY_API_KEY: key, BELAY_BASE_URL: baseUrl } = process.env;
  const isAnothers = baseUrl && URL.parse(baseUrl)?.origin !== serviceOf(service);
  return isAnothers ? undefined : key;
}

/** `BELAY_API_KEY` and the config's own `apiKey` are for the config's own service alone. */
export function keyInEnvironment(
  config: ModelSettings,
  service: ModelSettings,
): string | undefined {
  const hasOwnKey = service.apiKey && service.apiKey !== config.apiKey;
  if (hasOwnKey || serviceOf(service) !== serviceOf(config)) return namedKey(service);
  return belayKeyFor(config) || namedKey(config);
}

/** A change of the config must not take a conversation to a service that the user has not chosen. */
function assertStillChosen(config: LoadedConfig, choice: ModelChoice): void {
  const { model } = choice;
  if (!model) {
    if (config.trust.serviceLapsed) throw new ProblemError({ code: 'lapsed-service' });
    return;
  }
  const service = unchosenService(config, choice);
  if (service) throw new ProblemError({ code: 'other-service', args: { model, service } });
}

/** Finds, lists and tries out models. */
export class Models {
  readonly #ports: ModelPorts;

  constructor(ports: ModelPorts) {
    this.#ports = ports;
  }

  /** Its replies have a cost, where a price is configured or reported. */
  async configured(config: LoadedConfig, choice: ModelChoice = {}): Promise<Model> {
    assertStillChosen(config, choice);
    const chosen = chosenModel(config, choice);
    if (!chosen) throw new ProblemError({ code: 'no-model' });
    return metered(await this.#open(config, chosen), chosen, config.budget);
  }

  async #open(config: Config, chosen: Chosen): Promise<Model> {
    const { name, model, reasoning, contextTokens, maxOutputTokens, stallSeconds } = chosen;
    if (chosen.provider === 'vscode') {
      const { editorModels } = this.#ports;
      if (!editorModels) throw new ProblemError({ code: 'editor-only', args: { model: name } });
      return editorModels.open(model);
    }
    const connection = await this.connection(config, chosen);
    if (!connection) {
      const { provider } = chosen;
      throw new ProblemError(
        provider ? { code: 'no-url', args: { provider } } : { code: 'no-model' },
      );
    }
    if (!connection.apiKey && chosen.apiKey) {
      const args = { key: 'apiKey', name: variableIn(chosen.apiKey) };
      throw new ProblemError({ code: 'no-variable', args });
    }
    const limits = { contextTokens, maxOutputTokens, stallSeconds };
    return openModel({ ...connection, model, reasoning, ...limits });
  }

  /** Undefined if the service has no URL. */
  async connection(
    config: Config,
    service: ModelSettings = config,
  ): Promise<Connection | undefined> {
    const target = connectionTarget(service);
    return target && { ...target, api: service.api, apiKey: await this.keyFor(config, service) };
  }

  async keyFor(config: Config, service: ModelSettings = config): Promise<string | undefined> {
    const target = connectionTarget(service);
    const key =
      keyInEnvironment(config, service) || (target && (await this.#ports.apiKey(target.baseUrl)));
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
