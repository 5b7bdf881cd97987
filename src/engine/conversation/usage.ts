/** Amounts by the codes of their currencies. */
export type Costs = Record<string, number>;

export interface Usage {
  /** All that was sent, cached or not. */
  input: number;
  output: number;
  /** The part of `input` that the provider had cached. */
  cached: number;
  /** The part of `input` that the provider put into its cache, where that costs extra. */
  written?: number;
  /** Where a price is configured or reported. */
  cost?: number;
  /** That of `cost`. Without it, USD. */
  currency?: string;
  /** In a total: what was paid in further currencies, as Belay knows no exchange rates. */
  otherCosts?: Costs;
}

export const NO_USAGE: Usage = { input: 0, output: 0, cached: 0 };

export function tokensOf({ input, output }: Usage): number {
  return input + output;
}

export function costsOf({ cost, currency = 'USD', otherCosts }: Usage): Costs {
  return cost === undefined ? {} : { [currency]: cost, ...otherCosts };
}

export function addUsage(total: Usage, usage: Usage = NO_USAGE): Usage {
  const sum = { ...total };
  for (const key of ['input', 'output', 'cached', 'written'] as const) {
    if (usage[key] !== undefined) sum[key] = (total[key] ?? 0) + usage[key];
  }
  const costs = costsOf(total);
  for (const [currency, cost] of Object.entries(costsOf(usage))) {
    costs[currency] = (costs[currency] ?? 0) + cost;
  }
  const [first, ...others] = Object.entries(costs);
  if (first) [sum.currency, sum.cost] = first;
  if (others.length > 0) sum.otherCosts = Object.fromEntries(others);
  return sum;
}

/** Such as `$0.0042` or `¥1.20 + $0.35`. Empty where no cost is known. */
export function formatCost(usage: Usage, language: string): string {
  const amounts = Object.entries(costsOf(usage)).map(([currency, cost]) =>
    cost.toLocaleString(language, {
      style: 'currency',
      currency,
      currencyDisplay: 'narrowSymbol',
      ...(cost > 0 && cost < 0.01 && { maximumSignificantDigits: 2 }),
    }),
  );
  return amounts.join(' + ');
}
