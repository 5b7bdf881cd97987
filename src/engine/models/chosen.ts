// What the config and a conversation's choice together say about its model.
import { type ModelSettings, namesService } from '../config/model-schema.ts';
import type { Config } from '../config/schema.ts';
import type { ModelChoice } from '../conversation/model-choice.ts';
import { connectionTarget } from './providers.ts';

export interface Chosen extends ModelSettings {
  /** As the user knows it: a name from `models`, or else `model`. */
  name: string;
  model: string;
}

/** The model of a conversation in which none is picked. */
export function defaultName({ model, models }: Config): string | undefined {
  return model ?? Object.keys(models)[0];
}

/** Who gets the requests: an origin, or `vscode`. */
export function serviceOf(settings: ModelSettings = {}): string | undefined {
  if (settings.provider === 'vscode') return 'vscode';
  const target = connectionTarget(settings);
  return target && new URL(target.baseUrl).origin;
}

function entryOf({ models }: Config, name: string): ModelSettings | undefined {
  return Object.hasOwn(models, name) ? models[name] : undefined;
}

/** Any other model is asked for at the default service, whichever that is. */
export function hasOwnService(config: Config, name: string): boolean {
  return namesService(entryOf(config, name) ?? {});
}

function settingsOf(config: Config, name: string): ModelSettings {
  const own = entryOf(config, name);
  if (own && namesService(own)) return own;
  const { provider, baseUrl, apiKey, api, reasoning } = config;
  const { contextTokens, maxOutputTokens, stallSeconds } = config;
  const limits = { contextTokens, maxOutputTokens, stallSeconds };
  // The models of one service differ in price.
  const price = name === (defaultName(config) ?? name) ? config.price : undefined;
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

/** What to keep when the user picks this name. */
export function choiceOf(config: Config, model: string): ModelChoice {
  return { model, service: serviceOf(settingsOf(config, model)) };
}

/** The default service, if that is where a model that was picked elsewhere would now be asked for. */
export function unchosenService(config: Config, choice: ModelChoice): string | undefined {
  const { model, service } = choice;
  if (!model || !service || hasOwnService(config, model)) return undefined;
  return serviceOf(config) === service ? undefined : serviceOf(config);
}
