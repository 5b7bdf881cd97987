// What happens to a turn from now on.
import { EventEmitter, on } from 'node:events';
import { realCall } from '../../engine/conversation/calls.ts';
import type { Event } from '../../engine/conversation/events.ts';
import type { Viewer } from '../service.ts';
import type { Turn } from './turns.ts';
import { artifactUpdate, statusUpdate } from './wire.ts';

/** It ends when the signal aborts, or the conversation is deleted. */
async function* eventsAfter(
  { conversations, heartbeatMs }: Viewer,
  { conversation, seq }: Turn,
  signal: AbortSignal,
): AsyncGenerator<Event> {
  if (signal.aborted) return;
  const feed = new EventEmitter();
  const events = on(feed, 'event', { close: ['end'] });
  const end = (): void => void feed.emit('end');
  signal.addEventListener('abort', end, { once: true });
  const listener = (event: Event): void => void feed.emit('event', event);
  const leave = await conversations.stream(conversation, seq, listener, { takesUp: true });
  const endIfGone = (): unknown => conversations.head(conversation).catch(end);
  const watch = setInterval(endIfGone, heartbeatMs);
  try {
    for await (const [event] of events) yield event;
  } finally {
    clearInterval(watch);
    leave();
    signal.removeEventListener('abort', end);
  }
}

/** Brings `turn` up to date until `isEnough`, or until the signal aborts. */
export async function awaitTurn(
  viewer: Viewer,
  turn: Turn,
  signal: AbortSignal,
  isEnough = (): boolean => !turn.isWorking,
): Promise<void> {
  if (isEnough()) return;
  for await (const event of eventsAfter(viewer, turn, signal)) {
    turn.apply(event);
    if (isEnough()) return;
  }
}

/** For an event that `turn` has yet to take. */
function textUpdate(turn: Turn, event: Event): object | undefined {
  const { round } = turn;
  if (!round) return undefined;
  const append = turn.replies.has(round);
  if (event.type === 'text') return artifactUpdate(turn, round, event.text, { append });
  if (!append) return undefined;
  const isVoid = event.type === 'round' || event.type === 'retry';
  if (isVoid) return artifactUpdate(turn, round, '', { append: false });
  const lastChunk = event.type === 'reply' || event.type === 'done';
  return lastChunk ? artifactUpdate(turn, round, '', { append, lastChunk }) : undefined;
}

/** Until the turn ends or waits. */
export async function* updatesOf(
  viewer: Viewer,
  turn: Turn,
  signal: AbortSignal,
): AsyncGenerator<object> {
  const names = new Map<string, string>();
  for await (const event of eventsAfter(viewer, turn, signal)) {
    const update = textUpdate(turn, event);
    turn.apply(event);
    if (update) yield update;
    if (!turn.isWorking) return yield statusUpdate(viewer, turn);
    if (event.type === 'reply') {
      for (const { id, name } of event.calls.map(realCall)) names.set(id, name);
    }
    const name = event.type === 'start' && names.get(event.call);
    if (name) yield statusUpdate(viewer, turn, [{ text: `Running ${name}` }]);
  }
}
