// The settings that choose a model and bound what it may use.
import * as z from 'zod';
import { REASONING } from '../conversation/model-choice.ts';
import { APIS, PROVIDER_IDS } from '../models/providers.ts';

export function lowerCase(value: unknown): unknown {
  return typeof value === 'string' ? value.trim().toLowerCase() : value;
}

const rate = z.number().min(0).max(1_000_000);

const priceSchema = z.strictObject({
  input: rate.describe('The price of a million tokens sent to `model`.'),
  output: rate.describe('The price of a million tokens received, reasoning included.'),
  cached: rate
    .optional()
    .describe('The price of a million tokens read from the cache. Without it, `input`.'),
  written: rate
    .optional()
    .describe('The price of a million tokens written to the cache. Without it, `input`.'),
  currency: z
    .string()
    .regex(/^[A-Za-z]{3}$/, 'expected a code of three letters, such as USD or CNY')
    .optional()
    .describe('The currency of these prices, such as `CNY`. Without it, `USD`.'),
});

const oneModel = z.strictObject({
  provider: z
    .preprocess(lowerCase, z.enum(PROVIDER_IDS))
    .optional()
    .describe('The model service. Without it, `baseUrl` decides.'),
  baseUrl: z
    .url({ protocol: /^https?$/, error: 'expected a URL that starts with http:// or https://' })
    .optional()
    .describe("The URL of the service's API. Without it, the provider's own."),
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
  api: z
    .preprocess(lowerCase, z.enum(APIS))
    .optional()
    .describe("The format that the service speaks. Without it, the provider's own."),
  model: z
    .string()
    .trim()
    .min(1)
    .optional()
    .describe('The name of the model, as its service lists it.'),
  reasoning: z
    .preprocess(lowerCase, z.enum(REASONING))
    .optional()
    .describe('Whether the model reasons, or how hard. Without it, the service decides.'),
  contextTokens: z
    .int()
    .min(1000)
    .max(100_000_000)
    .optional()
    .describe("The size of the model's context, in tokens, where Belay does not know it."),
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
      'Silence after which a request is given up and retried. Without it, 120 within a reply (600 for Responses and Bedrock), and before one 300 for an https URL and 1,800 for an http URL. Ollama gets 1,800 throughout.',
    ),
  price: priceSchema
    .optional()
    .describe(
      'What a million tokens of `model` cost, such as `{"input": 2, "output": 8, "cached": 0.5, "currency": "CNY"}`.',
    ),
});

export type ModelSettings = z.output<typeof oneModel>;
export type Price = z.output<typeof priceSchema>;

export function namesService({ provider, baseUrl }: ModelSettings): boolean {
  return (provider ?? baseUrl) !== undefined;
}

// Else its key would go to whichever service another file makes the default.
const namedModel = oneModel.refine((entry) => !entry.apiKey || namesService(entry), {
  path: ['apiKey'],
  error: 'expected "provider" or "baseUrl" beside it, to say whose key it is',
});

export const modelSettings = {
  ...oneModel.shape,
  model: oneModel.shape.model.describe('A name from `models`, or a model as its service lists it.'),
  models: z
    .record(z.string().min(1).max(200), namedModel)
    .default({})
    .describe(
      'Models to switch between, by name. Each takes the keys from `provider` to `price`, and without a service of its own uses the one above.',
    ),
  budget: z
    .strictObject({
      tokens: z
        .int()
        .min(1)
        .optional()
        .describe('Tokens, sent and received, after which a conversation pauses and asks.'),
      cost: z
        .number()
        .positive()
        .optional()
        .describe(
          "The cost after which a conversation pauses and asks, in the currency of the model's price.",
        ),
    })
    .prefault({}),
};
