// What the log says of earlier prompts. Each is one `round`, however many calls it brings.
import type { Event, EventOf } from '../conversation/events.ts';

type Round = EventOf<'round'>;

export function lastRoundOf(
  events: Event[],
  name: string,
  conversation: string,
): Round | undefined {
  const round = events.findLast(
    (event): event is Round => event.type === 'round' && event.agent?.name === name,
  );
  return round?.agent?.conversation === conversation ? round : undefined;
}

/** Whether a reload has come in the middle of a prompt. */
export function cutOffRound(events: Event[]): Round | undefined {
  const last = events.findLast(
    (event) =>
      event.type === 'round' || event.type === 'done' || (event.type === 'reply' && !event.own),
  );
  return last?.type === 'round' && last.agent ? last : undefined;
}

/** Without those that failed before any answer, whose message may never have arrived. */
export function heardRounds(events: Event[]): Round[] {
  const heard: Round[] = [];
  let open: Round | undefined;
  for (const event of events) {
    const isStop = event.type === 'done' && event.reason === 'stopped';
    if (open && (isStop || event.type === 'text' || event.type === 'reply')) {
      heard.push(open);
      open = undefined;
    }
    if (event.type === 'round') open = event;
    if (event.type === 'done') open = undefined;
  }
  return heard;
}

/** An agent reports the cost of its whole session, of which this much is counted already. */
export function paidIn(events: Event[], session: string): number {
  let paid = 0;
  let current: string | undefined;
  for (const event of events) {
    if (event.type === 'round') current = event.agent?.id;
    if (event.type === 'reply' && current === session) paid += event.usage?.cost ?? 0;
  }
  return paid;
}
