// The log is append-only, so going back means going on in a copy of its start.
import { randomUUID } from 'node:crypto';
import type { Event, EventBody } from '../conversation/events.ts';
import { Progress } from '../conversation/progress.ts';
import type { Copy } from '../store/store.ts';
import { Attachments } from '../store/attachments.ts';
import { shareAttachments } from './files.ts';
import type { HistoryParts } from './parts.ts';

const CUT_OFF =
  'The user went back to before this call had ended. It may have run since, ' +
  'and its effect may have been undone. Check before you rely on it.';

/** What makes a log whole that ends in the middle of a turn: no call stays without a result. */
function ending(progress: Progress): EventBody[] {
  if (!progress.open) return [];
  const results = [...progress.pending.keys()].map((call): EventBody => ({
    type: 'result',
    call,
    success: false,
    message: CUT_OFF,
    cut: 'interrupted',
  }));
  return [...results, { type: 'done', reason: 'stopped' }];
}

/** The first `count` events of the conversation `source`, as a log that can go on by itself. */
export function startOf(source: string, log: Event[], count: number): Event[] {
  const progress = new Progress();
  const kept = log.slice(0, count).map((event) => {
    progress.apply(event);
    const hasCalls = event.type === 'reply' && event.calls.length > 0;
    return hasCalls ? { origin: source, ...event } : event;
  });
  // An edit that was undone later is undone for the copy too: the files are the same.
  const undone = log.slice(count).flatMap((event) => {
    if (event.type !== 'undone') return [];
    const calls = event.calls.filter((call) => progress.callIds.has(call));
    return calls.length > 0 ? { ...event, calls } : [];
  });
  const at = Date.now();
  const added = [...ending(progress), ...undone];
  return kept.concat(added.map((body, index) => ({ ...body, seq: count + index + 1, at })));
}

/** The patterns that the user has allowed for the conversation in these events. */
function allowedIn(events: Event[]): Set<string> {
  const offered = new Map<string, string[] | undefined>();
  const allowed = events.flatMap((event) => {
    if (event.type === 'approval') offered.set(event.call, event.patterns);
    const allows = event.type === 'answer' && event.approved && event.allow === 'conversation';
    return (allows && offered.get(event.call)) || [];
  });
  return new Set(allowed);
}

/** Stores a copy with the files and the rules of its events, and returns its id. */
export async function branch(
  { home, store }: HistoryParts,
  copy: Omit<Copy, 'id'>,
): Promise<string> {
  const id = randomUUID();
  const { source, events, isVersion } = copy;
  try {
    await shareAttachments(home, source.id, id, events);
    await store.copy({ ...copy, id });
  } catch (error) {
    await new Attachments(home, id).removeAll();
    throw error;
  }
  const allowed = allowedIn(events);
  const rules = await store.rules.copy(source.id, id, (pattern) => allowed.has(pattern));
  // A version takes them over. Else each retry would add a twin that outlives revoking.
  if (isVersion) for (const rule of rules) await store.rules.revoke(rule);
  return id;
}
