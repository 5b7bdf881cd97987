import type { Config } from '../config/schema.ts';
import type { Event } from '../conversation/events.ts';
import { costsOf, NO_USAGE, tokensOf, type Usage } from '../conversation/usage.ts';
import type { Journal } from '../store/journal.ts';

/** A turn runs, so the user has gone on after the last pause, and a new budget began there. */
function usageAtLastPause(events: readonly Event[]): Usage {
  const pause = events.findLastIndex((event) => event.type === 'done' && event.reason === 'budget');
  const counted = events.findLast((event, index) => index < pause && 'total' in event);
  return counted && 'total' in counted ? counted.total : NO_USAGE;
}

export function isOverBudget({ events, progress }: Journal, { budget }: Config): boolean {
  if (!budget.tokens && !budget.cost) return false;
  const { tokens = Infinity, cost = Infinity } = budget;
  const start = usageAtLastPause(events);
  const paidBefore = costsOf(start);
  const paid = Object.entries(costsOf(progress.usage));
  return (
    tokensOf(progress.usage) - tokensOf(start) >= tokens ||
    paid.some(([currency, amount]) => amount - (paidBefore[currency] ?? 0) >= cost)
  );
}
