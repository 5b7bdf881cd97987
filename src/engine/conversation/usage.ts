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
}

export const NO_USAGE: Usage = { input: 0, output: 0, cached: 0 };

export function addUsage(total: Usage, usage?: Usage): Usage {
  const sum = { ...total };
  for (const key of ['input', 'output', 'cached', 'written', 'cost'] as const) {
    if (usage?.[key] !== undefined) sum[key] = (total[key] ?? 0) + usage[key];
  }
  return sum;
}
