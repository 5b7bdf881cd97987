// What the config and a conversation's choice together say about its model.
import { type ModelSettings, namesService } from '../config/model-schema.ts';
import type { Config } from '../config/schema.ts';
import type { ModelChoice } from '../conversation/model-choice.ts';

export interface Chosen extends ModelSettings {
  /** As the user knows it: a name from `models`, or else `model`. */
  name: string;
  model: string;
}

/** The model of a conversation in which none is picked. */
export function defaultName({ model, models }: Config): string | undefined {
  return model ?? Object.keys(models)[0];
}

function settingsOf(config: Config, name: string): ModelSettings {
  const own = Object.hasOwn(config.models, name) ? config.models[name] : undefined;
  if (own && namesService(own)) return own;
  const { provider, baseUrl, apiKey, api, reasoning } = config;
  const { contextTokens, maxOutputTokens, stallSeconds } = config;
  const limits = { contextTokens, maxOutputTokens, stallSeconds };
  // The models of one service differ in price.
  const price = name === (config.model ?? name) ? config.price : undefined;
  return { provider, baseUrl, apiKey, api, reasoning, ...limits, price, ...own };
}

export function chosenModel(config: Config, choice: ModelChoice = {}): Chosen | undefined {
  const name = choice.model ?? defaultName(config);
  if (!name) return undefined;
  const settings: ModelSettings = choice.editor ? { provider: 'vscode' } : settingsOf(config, name);
  // VS Code's API has no say in it.
  const reasoning =
    settings.provider === 'vscode' ? undefined : (choice.reasoning ?? settings.reasoning);
  return { ...settings, name, model: settings.model ?? name, reasoning };
}
