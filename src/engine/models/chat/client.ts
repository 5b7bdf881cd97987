import OpenAI from 'openai';
import { type Attempt, fault } from '../faults.ts';
import { httpFetch, type Patience } from '../http-fetch.ts';
import { PROVIDERS } from '../providers.ts';

/** The longest delay that a timer takes. `httpFetch` decides when to give up. */
const NEVER_MS = 2 ** 31 - 1;

export function patienceFor({ provider, baseUrl }: Attempt, stallSeconds?: number): Patience {
  const slow = PROVIDERS[provider].holdsCalls;
  // Plain http means a machine nearby, which may need minutes to load a model and read a prompt.
  const nearby = baseUrl.startsWith('http:');
  return {
    beginMs: 1000 * (stallSeconds ?? (slow || nearby ? 1800 : 300)),
    silenceMs: 1000 * (stallSeconds ?? (slow ? 1800 : 120)),
  };
}

/** The SDK adds these to every request, but they are meant for OpenAI alone. */
function withoutCustomHeaders(): Record<string, null> {
  const names = process.env.OPENAI_CUSTOM_HEADERS?.match(/^[^:\n]+(?=:)/gm) ?? [];
  return Object.fromEntries(names.map((name) => [name.trim(), null]));
}

export function createClient(attempt: Attempt, patience: Patience): OpenAI {
  const { apiKey, baseUrl, provider } = attempt;
  if (!apiKey && PROVIDERS[provider].keyPage) throw fault('no-key', attempt);
  if (apiKey && /[^\x21-\x7e]/.test(apiKey)) throw fault('bad-key', attempt);
  // Each value is given, since the SDK would fill a gap from the OPENAI_* variables.
  return new OpenAI({
    baseURL: baseUrl,
    apiKey: apiKey || 'none',
    adminAPIKey: null,
    organization: null,
    project: null,
    defaultHeaders: {
      ...withoutCustomHeaders(),
      authorization: apiKey ? `Bearer ${apiKey}` : null,
    },
    fetch: httpFetch(patience),
    timeout: NEVER_MS,
    maxRetries: 0,
    logLevel: 'off',
  });
}
