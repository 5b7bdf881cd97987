import type { Kysely } from 'kysely';
import type { Database } from './database.ts';
import { explained } from './explained.ts';
import type { Tables } from './tables.ts';

/** The base of each class that reads and writes one owner's part of some tables. */
export abstract class OwnedRows {
  protected readonly database: Database;
  protected readonly db: Kysely<Tables>;
  protected readonly owner: string;

  constructor(database: Database, owner: string) {
    this.database = database;
    this.db = database.db;
    this.owner = owner;
  }

  protected run<Result>(query: { execute(): Promise<Result> }): Promise<Result> {
    return this.explained(query.execute());
  }

  protected explained<Result>(work: Promise<Result>): Promise<Result> {
    return explained(this.database.path, work);
  }
}
