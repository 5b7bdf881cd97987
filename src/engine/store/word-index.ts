// The search index, and the only part of the store that needs SQLite's FTS5. It holds nothing that
// the log does not, so it is made on first use and is no part of the store's format.
import { type Expression, type Kysely, sql, type SqlBool } from 'kysely';
import type { Database } from './database.ts';
import { explained } from './explained.ts';
import { OwnedRows } from './owned-rows.ts';
import type { Tables } from './tables.ts';

/** Terms arrive with spaces between them, and nothing else may part them. */
const SYMBOLS = '!"#$%&\'()*+,-./:;<=>?@[\\]^_`{|}~';
const TOKENIZER = `ascii tokenchars '${SYMBOLS.replace("'", "''")}'`;

export interface Outdated {
  id: string;
  title: string;
  revision: number;
}

export interface Document extends Outdated {
  text: string;
  terms: string[];
}

export interface Term {
  text: string;
  isPrefix: boolean;
}

async function createTable(db: Kysely<Tables>): Promise<void> {
  await sql`create virtual table if not exists words using fts5(
    text unindexed, terms, detail = none, columnsize = 0, tokenize = ${sql.lit(TOKENIZER)}
  )`.execute(db);
  // Without it, the words of a deleted conversation would stay in the file.
  await sql`insert into words (words, rank) values ('secure-delete', 1)`.execute(db);
}

export class WordIndex extends OwnedRows {
  /** Undefined without FTS5, which Node has only from 22.16. */
  static async open(database: Database, owner: string): Promise<WordIndex | undefined> {
    const { db, path } = database;
    const query = sql<{ possible: number; made: number }>`select
      sqlite_compileoption_used('ENABLE_FTS5') as possible,
      exists (select 1 from sqlite_schema where name = 'words') as made`;
    const [state] = (await explained(path, query.execute(db))).rows;
    if (!state?.possible) return undefined;
    const make = async (transaction: Kysely<Tables>): Promise<void> => {
      // Writing first takes the lock, for which two windows then wait in turn.
      await transaction.deleteFrom('format').where('version', '=', 0).execute();
      await createTable(transaction);
    };
    if (!state.made) await explained(path, db.transaction().execute(make));
    return new WordIndex(database, owner);
  }

  /** The conversations that have changed since they were last put in. */
  outdated(workspaces: string[] | undefined): Promise<Outdated[]> {
    const query = this.db
      .selectFrom('conversations')
      .select(['id', 'title', 'revision'])
      .where(sql`+owner`, '=', this.owner)
      .whereRef('indexed', '<', 'revision');
    const scoped = workspaces ? query.where('workspace', 'in', workspaces) : query;
    return this.run(scoped);
  }

  put(documents: Document[]): Promise<void> {
    const write = this.db.transaction().execute(async (db) => {
      for (const { id, revision, text, terms } of documents) {
        const row = db.updateTable('conversations').where('id', '=', id);
        const claim = row.set({ indexed: revision }).where('indexed', '<', revision);
        // It has been deleted meanwhile, or another window was quicker.
        if ((await claim.executeTakeFirst()).numUpdatedRows === 0n) continue;
        await this.forget(id, db);
        await sql`insert into words (text, terms) values (${text}, ${terms.join(' ')})`.execute(db);
        await row.set({ index_row: sql`last_insert_rowid()` }).execute();
      }
    });
    return this.explained(write);
  }

  /** For a conversation's row: it has all of these terms. */
  holding(terms: Term[]): Expression<SqlBool> {
    const query = terms
      .map(({ text, isPrefix }) => `"${text.replaceAll('"', '""')}"${isPrefix ? '*' : ''}`)
      .join(' ');
    return sql`index_row in (select rowid from words where words match ${query})`;
  }

  /** By conversation. */
  async texts(ids: string[]): Promise<Map<string, string>> {
    const query = sql<{ id: string; text: string }>`select id, text
      from conversations cross join words on words.rowid = index_row
      where id in (${sql.join(ids)})`;
    const { rows } = await this.explained(query.execute(this.db));
    return new Map(rows.map(({ id, text }) => [id, text]));
  }

  async forget(id: string, transaction: Kysely<Tables>): Promise<void> {
    await sql`delete from words where rowid =
      (select index_row from conversations where id = ${id} and owner = ${this.owner})`.execute(
      transaction,
    );
  }

  /** Forgets the conversations that a Node without FTS5 has deleted. */
  async sweep(): Promise<void> {
    const removal = sql`delete from words where rowid in
      (select id from words_content except select index_row from conversations)`;
    await this.explained(removal.execute(this.db));
  }
}
