import type { Config } from '../config/schema.ts';
import type { Event } from '../conversation/events.ts';
import { costsOf, NO_USAGE, tokensOf, type Usage } from '../conversation/usage.ts';

function usageBefore(end: number, events: readonly Event[]): Usage {
  const counted = events.findLast((event, index) => index < end && 'total' in event);
  return counted && 'total' in counted ? counted.total : NO_USAGE;
}

/** The user has gone on after the last pause, so a new budget began there. */
export function isOverBudget(
  { events }: { events: readonly Event[] },
  { budget }: Config,
): boolean {
  if (!budget.tokens && !budget.cost) return false;
  const { tokens = Infinity, cost = Infinity } = budget;
  const pause = events.findLastIndex((event) => event.type === 'done' && event.reason === 'budget');
  const start = usageBefore(pause, events);
  const now = usageBefore(events.length, events);
  const paidBefore = costsOf(start);
  const paid = Object.entries(costsOf(now));
  return (
    tokensOf(now) - tokensOf(start) >= tokens ||
    paid.some(([currency, amount]) => amount - (paidBefore[currency] ?? 0) >= cost)
  );
}
