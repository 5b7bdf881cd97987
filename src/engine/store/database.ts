import { join } from 'node:path';
import type { Kysely, RawBuilder } from 'kysely';
import { explained } from './explained.ts';
import { IN_MEMORY, openSqlite } from './sqlite.ts';
import type { Tables } from './tables.ts';

export interface StoreOptions {
  /** `postgres://…` or `mysql://…`. Without one, the store is SQLite in `home`. */
  url?: string;
  /** With `url`: put before the names of tables and indexes. Default: `belay_`. */
  prefix?: string;
  /** With `url`: made if it is missing. In MySQL, that is a database. */
  schema?: string;
  /** Empty and in memory, for an engine that only inspects. The real store is not opened. */
  scratch?: true;
  /** How long a lease outlives its last renewal. Default: 20 s. */
  leaseMs?: number;
}

/** An open, migrated database, with the little in which the three kinds differ. */
export interface Database {
  kind: 'sqlite' | 'postgres' | 'mysql';
  db: Kysely<Tables>;
  /** For messages: the file, or the URL without its credentials. */
  path: string;
  /** In milliseconds, by the one clock that all instances share. */
  now(): RawBuilder<number>;
  /** Runs `work` again if the connection drops, so it must do no harm the second time. */
  retried<Result>(work: () => Promise<Result>): Promise<Result>;
  close(): Promise<void>;
}

export async function openDatabase(home: string, options: StoreOptions): Promise<Database> {
  if (options.url === undefined) {
    const path = options.scratch ? IN_MEMORY : join(home, 'belay.db');
    return explained(path, openSqlite(path));
  }
  return (await import('./servers/open.ts')).openServer(options.url, options);
}
