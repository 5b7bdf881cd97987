// The one description of Belay's settings. `npm run generate` makes the JSON schema, the `belay.*`
// settings and the reference page from it.
import * as z from 'zod';
import { PROVIDER_IDS } from '../models/providers.ts';

function lowerCase(value: unknown): unknown {
  return typeof value === 'string' ? value.trim().toLowerCase() : value;
}

export const configSchema = z.object({
  provider: z
    .preprocess(lowerCase, z.enum(PROVIDER_IDS))
    .optional()
    .describe('The model service. Without it, `baseUrl` decides.'),
  baseUrl: z
    .url({ protocol: /^https?$/, error: 'expected a URL that starts with http:// or https://' })
    .optional()
    .describe("The URL of an OpenAI-compatible API. Without it, the provider's own."),
  model: z
    .string()
    .trim()
    .min(1)
    .optional()
    .describe('The name of the model, as its service lists it.'),
  maxRounds: z
    .int()
    .min(1)
    .max(10_000)
    .default(64)
    .describe('Model requests in one turn, after which the agent sums up and offers Continue.'),
  maxOutputTokens: z
    .int()
    .min(1)
    .max(1_000_000)
    .optional()
    .describe("The longest reply, in tokens. Without it, the service's own limit."),
  stallSeconds: z
    .number()
    .positive()
    .max(86_400)
    .optional()
    .describe(
      'Silence after which a request is given up and retried. Without it, 120 within a reply, and before one 300 for an https URL and 1,800 for an http URL. Ollama gets 1,800 throughout.',
    ),
});

export type Config = z.output<typeof configSchema>;

/** These say where keys and conversations are sent, so a cloned repository cannot set them. */
export const USER_ONLY_KEYS = ['provider', 'baseUrl'] as const satisfies (keyof Config)[];
