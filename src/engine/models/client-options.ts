// What every maker's client is told, so that it does as Belay says and not as the environment does.
import type { Patience } from '../http-fetch.ts';
import { LONGEST_TIMER_MS } from '../waiting.ts';
import { fault } from './faults.ts';
import { modelFetch } from './model-fetch.ts';
import { type Api, apiOf, type Connection, PROVIDERS } from './providers.ts';

/** Responses is silent while the model reasons, and Bedrock while it writes a long argument. */
const SILENCE_SECONDS: Record<Api, number> = {
  chat: 120,
  anthropic: 120,
  responses: 600,
  bedrock: 600,
};

export function patienceFor(spec: Connection & { stallSeconds?: number }): Patience {
  const { provider, baseUrl, stallSeconds } = spec;
  const slow = PROVIDERS[provider].holdsCalls;
  // Plain http means a machine nearby, which may need minutes to load a model and read a prompt.
  const nearby = baseUrl.startsWith('http:');
  return {
    beginMs: 1000 * (stallSeconds ?? (slow || nearby ? 1800 : 300)),
    silenceMs: 1000 * (stallSeconds ?? (slow ? 1800 : SILENCE_SECONDS[apiOf(spec)])),
  };
}

/** The SDKs add these to every request, but they are meant for their maker alone. */
function withoutCustomHeaders(variable: string): Record<string, null> {
  const names = process.env[variable]?.match(/^[^:\n]+(?=:)/gm) ?? [];
  return Object.fromEntries(names.map((name) => [name.trim(), null]));
}

function keyHeaders(connection: Connection): Record<string, string | null> {
  const { apiKey, provider } = connection;
  const { keyPage, keyHeader } = PROVIDERS[provider];
  if (!apiKey && keyPage) throw fault('no-key', connection);
  if (!apiKey) return { authorization: null };
  if (/[^\x21-\x7e]/.test(apiKey)) throw fault('bad-key', connection);
  // A token from Entra, which begins as every JWT does, is no key.
  if (!keyHeader || apiKey.startsWith('eyJ')) return { authorization: `Bearer ${apiKey}` };
  return { authorization: null, [keyHeader]: apiKey };
}

interface ClientOptions {
  baseURL: string;
  apiKey: string;
  defaultHeaders: Record<string, string | null>;
  fetch: typeof fetch;
  timeout: number;
  maxRetries: number;
  logLevel: 'off';
}

export function clientOptions(
  maker: 'OPENAI' | 'ANTHROPIC',
  connection: Connection,
  patience: Patience,
): ClientOptions {
  return {
    baseURL: connection.baseUrl,
    // With none, an SDK would look for one in the environment and the home folder.
    apiKey: connection.apiKey || 'none',
    defaultHeaders: {
      ...withoutCustomHeaders(`${maker}_CUSTOM_HEADERS`),
      ...keyHeaders(connection),
    },
    fetch: modelFetch(patience),
    // `modelFetch` decides when to give up.
    timeout: LONGEST_TIMER_MS,
    maxRetries: 0,
    logLevel: 'off',
  };
}
