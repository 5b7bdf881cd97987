// The settings that choose a model and bound what it may use.
import * as z from 'zod';
import { PROVIDER_IDS } from '../models/providers.ts';

export function lowerCase(value: unknown): unknown {
  return typeof value === 'string' ? value.trim().toLowerCase() : value;
}

export const modelSettings = {
  provider: z
    .preprocess(lowerCase, z.enum(PROVIDER_IDS))
    .optional()
    .describe('The model service. Without it, `baseUrl` decides.'),
  baseUrl: z
    .url({ protocol: /^https?$/, error: 'expected a URL that starts with http:// or https://' })
    .optional()
    .describe("The URL of an OpenAI-compatible API. Without it, the provider's own."),
  apiKey: z
    .string()
    .regex(
      /^\$\{\w+\}$/,
      'expected the name of a variable, such as "${DEEPSEEK_API_KEY}", and not the key itself',
    )
    .optional()
    .describe(
      'The variable that holds the API key, written `${NAME}`. Commands do not inherit it.',
    ),
  model: z
    .string()
    .trim()
    .min(1)
    .optional()
    .describe('The name of the model, as its service lists it.'),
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
};
