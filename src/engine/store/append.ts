// Adding to a conversation's log, under its lease.
import { type Kysely, sql, type UpdateObject } from 'kysely';
import type { Event } from '../conversation/events.ts';
import type { Database } from './database.ts';
import { appendEvents } from './event-rows.ts';
import { heldRow, type Lease, updateUnder } from './lease.ts';
import type { Tables } from './tables.ts';

export interface Write {
  lease: Lease;
  owner: string;
  /** To the conversation's row. */
  changes: UpdateObject<Tables, 'conversations'>;
  /** Consecutive. */
  events: Event[];
  /** Those that leave the inbox. */
  letters: string[];
}

async function inSteps(db: Kysely<Tables>, write: Write): Promise<void> {
  const { lease, owner, changes, events, letters } = write;
  await updateUnder(lease, owner, db, changes);
  await appendEvents(db, lease.conversation, events);
  if (letters.length === 0) return;
  const removal = db.deleteFrom('inbox').where('conversation', '=', lease.conversation);
  await removal.where('id', 'in', letters).execute();
}

/** False, with nothing changed, if the lease is lost or the events would leave a gap. */
async function inOneStatement(db: Kysely<Tables>, write: Write): Promise<boolean> {
  const { lease, owner, changes, events } = write;
  const previous = (events[0]?.seq ?? 1) - 1;
  const held = heldRow(lease, owner, db).set(changes).returning('id');
  const previousEvent = db
    .selectFrom('events')
    .select('seq')
    .where('conversation', '=', lease.conversation)
    .where('seq', '=', previous);
  const rows = sql`select id, news.* from held, unnest(
    ${events.map(({ seq }) => seq)}::integer[],
    ${events.map(({ type }) => type)}::text[],
    ${events.map((event) => JSON.stringify(event))}::text[]) as news`;
  const insert = db
    .insertInto('events')
    .columns(['conversation', 'seq', 'type', 'body'])
    .expression(rows)
    .onConflict((conflict) => conflict.doNothing());
  const query = db
    .with('held', () => (previous > 0 ? held.where(({ exists }) => exists(previousEvent)) : held))
    .with('added', () => insert)
    .selectFrom('held')
    .select('id');
  return (await query.execute()).length > 0;
}

/**
 * Most of what a busy server asks of its database is this. PostgreSQL can do the usual case in one
 * round trip in place of five, and then holds no connection while this process is busy.
 */
export async function append({ kind, db }: Database, write: Write): Promise<void> {
  const isUsual = kind === 'postgres' && write.letters.length === 0;
  if (isUsual && (await inOneStatement(db, write))) return;
  await db.transaction().execute((transaction) => inSteps(transaction, write));
}
