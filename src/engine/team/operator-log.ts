import type { Event } from '../conversation/events.ts';
import { ProblemError } from '../conversation/messages.ts';
import type { Log } from '../ports.ts';

/** A team's user is not shown the details of what went wrong in a turn, so the operator is. */
export function logProblems(id: string, events: readonly Event[], log: Log): void {
  const endOfTurnBefore = events.slice(0, -1).findLastIndex(({ type }) => type === 'done');
  for (const event of events.slice(endOfTurnBefore + 1)) {
    if (!('problem' in event)) continue;
    log.warn(`Conversation ${id}: ${new ProblemError(event.problem).message}`);
  }
}
