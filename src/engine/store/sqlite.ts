import { chmodSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import type { DatabaseSync, SQLInputValue, StatementSync } from 'node:sqlite';
import { setTimeout as sleep } from 'node:timers/promises';
import { Kysely, sql, SqliteDialect, type SqliteStatement } from 'kysely';
import type { Database } from './database.ts';
import { createFormatTable, FORMAT, formatOf, upgrade } from './migrations.ts';
import type { Tables } from './tables.ts';

export const IN_MEMORY = ':memory:';
export const BUSY_MS = 5000;
const KEPT_STATEMENTS = 100;

/** On a full disk SQLite rolls back by itself, and a second try's error would hide that cause. */
function rollBack(statement: StatementSync): ReturnType<StatementSync['run']> {
  try {
    return statement.run();
  } catch (error) {
    if (!String(error).includes('no transaction is active')) throw error;
    return { changes: 0, lastInsertRowid: 0 };
  }
}

/** Kysely expects the statements of better-sqlite3, which differ a little from Node's. */
function prepare(database: DatabaseSync, text: string): SqliteStatement {
  const statement = database.prepare(text);
  return {
    reader: text.startsWith('select'),
    all: (values) => statement.all(...(values as SQLInputValue[])),
    run: (values) =>
      text === 'rollback' ? rollBack(statement) : statement.run(...(values as SQLInputValue[])),
    iterate: (values) => statement.iterate(...(values as SQLInputValue[])),
  };
}

/** To compile a statement takes as long as to run it, and a few dozen make up nearly all work. */
function preparing(database: DatabaseSync): (text: string) => SqliteStatement {
  const kept = new Map<string, SqliteStatement>();
  return (text) => {
    // Lists of values make ever new texts.
    if (kept.size === KEPT_STATEMENTS) kept.clear();
    const statement = kept.get(text) ?? prepare(database, text);
    kept.set(text, statement);
    return statement;
  };
}

/** SQLite does not wait for the lock that this switch needs, as it does for all others. */
async function useWriteAheadLog(database: DatabaseSync): Promise<void> {
  for (const deadline = Date.now() + BUSY_MS; ; await sleep(10)) {
    try {
      return database.exec('pragma journal_mode = wal; pragma synchronous = normal');
    } catch (error) {
      if (!String(error).includes('locked') || Date.now() > deadline) throw error;
    }
  }
}

const shared = new Map<string, { opening: Promise<Kysely<Tables>>; users: Set<object> }>();

/**
 * A process has one connection to a file. A second would wait for the first's transaction on the
 * very thread that must end it.
 */
export async function openSqlite(path: string): Promise<Database> {
  const entry = shared.get(path) ?? { opening: connect(path), users: new Set() };
  const user = {};
  shared.set(path, entry);
  entry.users.add(user);
  const db = await entry.opening.catch((error: unknown) => {
    shared.delete(path);
    throw error;
  });
  async function close(): Promise<void> {
    if (!entry.users.delete(user) || entry.users.size > 0) return;
    shared.delete(path);
    await db.destroy();
  }
  const now: Database['now'] = () => sql`${Date.now()}`;
  return { kind: 'sqlite', db, path, now, retried: (work) => work(), close };
}

async function migrate(db: Kysely<Tables>, path: string): Promise<void> {
  await createFormatTable(db);
  if ((await formatOf(db, path)) === FORMAT) return;
  await db.transaction().execute(async (transaction) => {
    // Writing first takes the lock, so that two windows that start together migrate once.
    await transaction.deleteFrom('format').where('version', '=', 0).execute();
    await upgrade(transaction, path);
  });
}

async function connect(path: string): Promise<Kysely<Tables>> {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const database = new (process.getBuiltinModule('node:sqlite').DatabaseSync)(path);
  const dialect = new SqliteDialect({
    database: { prepare: preparing(database), close: () => database.close() },
  });
  const db = new Kysely<Tables>({ dialect });
  try {
    if (path !== IN_MEMORY) chmodSync(path, 0o600);
    database.exec(`pragma busy_timeout = ${BUSY_MS}; pragma secure_delete = on`);
    await useWriteAheadLog(database);
    await migrate(db, path);
    return db;
  } catch (error) {
    database.close();
    throw error;
  }
}
