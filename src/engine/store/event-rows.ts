// Events as the rows of their table, and back.
import type { Kysely } from 'kysely';
import type { Event } from '../conversation/events.ts';
import type { Tables } from './tables.ts';

/** Keeps a statement below the databases' limit on bound values. */
const ROWS_PER_INSERT = 1000;

export function parseEvent({ seq, body }: { seq: number; body: string }): Event {
  try {
    return JSON.parse(body) as Event;
  } catch {
    return { seq, at: 0, type: 'warning', problem: { code: 'store-damaged' } };
  }
}

/** Whether it stands in for a row that cannot be read. */
export function isDamaged(event: Event): boolean {
  return event.type === 'warning' && event.problem.code === 'store-damaged';
}

export async function insertEvents(
  db: Kysely<Tables>,
  conversation: string,
  events: Event[],
): Promise<void> {
  const rows = events.map((event) => ({
    conversation,
    seq: event.seq,
    type: event.type,
    body: JSON.stringify(event),
  }));
  while (rows.length > 0) {
    await db.insertInto('events').values(rows.splice(0, ROWS_PER_INSERT)).execute();
  }
}

/** Passes over those that are there already, as after a commit whose answer was lost. */
export async function appendEvents(
  db: Kysely<Tables>,
  conversation: string,
  events: Event[],
): Promise<void> {
  const { last } = await db
    .selectFrom('events')
    .select(({ fn }) => fn.max<number | null>('seq').as('last'))
    .where('conversation', '=', conversation)
    .executeTakeFirstOrThrow();
  const next = (last ?? 0) + 1;
  const news = events.filter(({ seq }) => seq >= next);
  if (news.some(({ seq }, index) => seq !== next + index)) {
    throw new Error(`The events after ${next - 1} would leave a gap.`);
  }
  await insertEvents(db, conversation, news);
}

export function planSeq(events: Event[]): number | undefined {
  return events.findLast((event) => event.type === 'result' && event.data?.kind === 'plan')?.seq;
}
