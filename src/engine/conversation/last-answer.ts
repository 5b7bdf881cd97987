import type { Event } from './events.ts';

/** What the model has said in its last round. */
export function lastAnswer(events: Event[]): string {
  const lastRound = events.slice(events.findLastIndex(({ type }) => type === 'round'));
  return lastRound.map((event) => (event.type === 'text' ? event.text : '')).join('');
}
