import type { Rating, RiskLevel } from '../conversation/events.ts';

export const LEVELS: RiskLevel[] = ['safe', 'low', 'medium', 'high', 'critical', 'refused'];

export function isAbove(level: RiskLevel, other: RiskLevel): boolean {
  return LEVELS.indexOf(level) > LEVELS.indexOf(other);
}

/** The first of those with the highest level. */
export function riskiest<Rated extends Rating>(first: Rated, others: Iterable<Rated>): Rated {
  let worst = first;
  for (const other of others) if (isAbove(other.level, worst.level)) worst = other;
  return worst;
}
