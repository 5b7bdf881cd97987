import { randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import type { Database } from './database.ts';
import { explained } from './explained.ts';

export interface Letter {
  id: string;
  body: string;
}

/** Input for one owner's turns that another process runs. */
export class Inbox {
  readonly #database: Database;
  readonly #owner: string;

  constructor(database: Database, owner: string) {
    this.#database = database;
    this.#owner = owner;
  }

  /**
   * Leaves `body` for whoever holds the lease. Returns the letter's id, if there is such a
   * conversation. It is never retried, since the holder may have acted on the first try.
   */
  post(conversation: string, body: string): Promise<string | undefined> {
    const { db, path, now } = this.#database;
    const write = db.transaction().execute(async (transaction) => {
      // With the conversation's row locked, each letter gets a later time than the one before.
      const { numUpdatedRows } = await transaction
        .updateTable('conversations')
        .set({ opened_at: now() })
        .where('id', '=', conversation)
        .where('owner', '=', this.#owner)
        .executeTakeFirst();
      if (numUpdatedRows === 0n) return undefined;
      const { last, time } = await transaction
        .selectFrom('inbox')
        .select([sql<number | null>`max(${sql.ref('at')})`.as('last'), now().as('time')])
        .where('conversation', '=', conversation)
        .executeTakeFirstOrThrow();
      const letter = { id: randomUUID(), conversation, at: Math.max(time, (last ?? 0) + 1), body };
      await transaction.insertInto('inbox').values(letter).execute();
      return letter.id;
    });
    return explained(path, write);
  }

  /** In the order of posting. A letter stays until `Store.append` names it. */
  letters(conversation: string): Promise<Letter[]> {
    const { db, path, retried } = this.#database;
    const query = db
      .selectFrom('inbox')
      .innerJoin('conversations', 'conversations.id', 'inbox.conversation')
      .select(['inbox.id', 'body'])
      .where('conversation', '=', conversation)
      .where('owner', '=', this.#owner)
      .orderBy('at');
    return explained(
      path,
      retried(() => query.execute()),
    );
  }
}
