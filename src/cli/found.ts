// What the command line suggests when no model is chosen.
import { visible } from '../engine/conversation/visible.ts';
import {
  type KeyVariable,
  keyVariables,
  type LocalServer,
  localServers,
} from '../engine/models/discover.ts';
import { connectionTarget, PROVIDERS } from '../engine/models/providers.ts';

const MAX_NAMED = 5;

function aboutServer({ provider, baseUrl, models }: LocalServer): string {
  const name = provider === 'compatible' ? 'A server' : PROVIDERS[provider].name;
  const more = models.length > MAX_NAMED ? ` and ${models.length - MAX_NAMED} more` : '';
  const settings = JSON.stringify({ provider, baseUrl, model: models[0] });
  return `${name} answers here, with ${models.slice(0, MAX_NAMED).join(', ')}${more}:\n  ${settings}`;
}

function aboutKey({ provider, variable }: KeyVariable): string {
  const { name, urlHint } = PROVIDERS[provider];
  const baseUrl = connectionTarget({ provider }) ? undefined : urlHint;
  const settings = JSON.stringify({ provider, baseUrl, apiKey: `\${${variable}}`, model: 'NAME' });
  return `${variable} holds a key for ${name}:\n  ${settings}`;
}

/** Each with the config that would use it. */
export async function whatIsFound(): Promise<string[]> {
  const found = [...(await localServers()).map(aboutServer), ...keyVariables().map(aboutKey)];
  return found.map((text) => visible(text));
}
