// Puts a price on a model's replies, and says so where a budget cannot count them.
import type { Price } from '../config/model-schema.ts';
import type { Config } from '../config/schema.ts';
import type { ProblemCode } from '../conversation/messages.ts';
import { tokensOf, type Usage } from '../conversation/usage.ts';
import type { Chosen } from './chosen.ts';
import { type Model, ModelError } from './model.ts';

/** What the service says that it has charged beats the list price. */
function priced(usage: Usage, price: Price | undefined): Usage {
  if (!price || usage.cost !== undefined) return usage;
  const { input, output, cached, written = 0 } = usage;
  const perMillion =
    Math.max(input - cached - written, 0) * price.input +
    cached * (price.cached ?? price.input) +
    written * (price.written ?? price.input) +
    output * price.output;
  return { ...usage, cost: perMillion / 1e6, currency: price.currency?.toUpperCase() ?? 'USD' };
}

function gapIn(usage: Usage | undefined, budget: Config['budget']): ProblemCode | undefined {
  if (!budget.tokens && !budget.cost) return undefined;
  if (!usage || tokensOf(usage) === 0) return 'no-usage';
  return budget.cost && usage.cost === undefined ? 'no-price' : undefined;
}

export function metered(model: Model, chosen: Chosen, budget: Config['budget']): Model {
  return {
    name: model.name,
    // An adapter may learn it from its service.
    get contextTokens() {
      return chosen.contextTokens ?? model.contextTokens;
    },
    async complete(request) {
      const reply = await model.complete(request).catch((error: unknown) => {
        if (error instanceof ModelError) error.usage &&= priced(error.usage, chosen.price);
        throw error;
      });
      const usage = reply.usage && priced(reply.usage, chosen.price);
      const code = gapIn(usage, budget);
      const warning = reply.warning ?? (code && { code, args: { model: chosen.name } });
      return { ...reply, usage, warning };
    },
  };
}
