import { sql } from 'kysely';
import type { Event } from '../conversation/events.ts';
import type { Database } from './database.ts';
import { parseEvent } from './event-rows.ts';
import { explained } from './explained.ts';

/** SQLite limits how deep an expression may be. */
const LOGS_PER_QUERY = 250;
/** A stream that pauses for its reader drops the rest of what was read, so that must be little. */
export const NEWS_PER_LOG = 1000;

export interface Owned {
  owner: string;
  id: string;
}

/** Tells one owner's conversation from another's that claims the same id. */
export function keyOf({ owner, id }: Owned): string {
  return JSON.stringify([owner, id]);
}

/** What the engine asks about all owners at once, so that a poll is one query however many wait. */
export class Overview {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** The next events after `seq` in each of these logs, by `keyOf`. */
  async news(logs: (Owned & { seq: number })[]): Promise<Map<string, Event[]>> {
    const news = new Map<string, Event[]>();
    for (let at = 0; at < logs.length; at += LOGS_PER_QUERY) {
      const some = logs.slice(at, at + LOGS_PER_QUERY);
      const query = this.#database.db
        .selectFrom('events')
        .innerJoin('conversations', 'conversations.id', 'events.conversation')
        .select(['owner', 'id', 'seq', 'body'])
        .where((eb) =>
          eb.or(
            some.map(({ owner, id, seq }) =>
              eb('conversation', '=', id)
                .and(eb.between('seq', seq + 1, seq + NEWS_PER_LOG))
                .and('owner', '=', owner),
            ),
          ),
        )
        .orderBy('seq');
      for (const [key, rows] of Map.groupBy(await this.#run(query), keyOf)) {
        news.set(key, rows.map(parseEvent));
      }
    }
    return news;
  }

  /** The conversations that have a letter. The inbox is nearly always empty. */
  async withLetters(): Promise<Set<string>> {
    const query = this.#database.db.selectFrom('inbox').select('conversation').distinct();
    return new Set((await this.#run(query)).map(({ conversation }) => conversation));
  }

  /** The open turns that nobody holds, and that have not been written to for `ms`. */
  leftOpen(ms: number): Promise<(Owned & { quietMs: number })[]> {
    const { db, now } = this.#database;
    const query = db
      .selectFrom('conversations')
      .select(['owner', 'id', sql<number>`${now()} - updated_at`.as('quietMs')])
      .where('in_turn', '=', 1)
      .where('updated_at', '<=', sql<number>`${now()} - ${ms}`)
      .where((eb) => eb('lease_holder', 'is', null).or('lease_until', '<=', now()));
    return this.#run(query);
  }

  /** Whoever posted these is gone, and they must not act on a turn of another day. */
  async dropLettersOlderThan(ms: number): Promise<void> {
    const { db, now } = this.#database;
    await this.#run(db.deleteFrom('inbox').where('at', '<', sql<number>`${now()} - ${ms}`));
  }

  async owners(): Promise<string[]> {
    const query = this.#database.db.selectFrom('conversations').select('owner').distinct();
    return (await this.#run(query)).map(({ owner }) => owner);
  }

  #run<Result>(query: { execute(): Promise<Result> }): Promise<Result> {
    const { path, retried } = this.#database;
    return explained(
      path,
      retried(() => query.execute()),
    );
  }
}
