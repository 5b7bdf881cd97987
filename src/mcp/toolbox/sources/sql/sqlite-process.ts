// The child process that runs SQLite queries, one at a time.
import { existsSync, readFileSync } from 'node:fs';
import { DatabaseSync, type SQLInputValue } from 'node:sqlite';
import { Worker } from 'node:worker_threads';
import type { Scalar } from '../../parameters.ts';
import { type Outcome, Rows } from '../../rows.ts';
import { checkColumns, type Query } from './driver.ts';

export const program = import.meta.filename;

export interface Request {
  path: string | undefined;
  scripts: string[];
  query: Query;
}

export type Reply = Outcome | { error: string };

/** Ends this process when the server is gone, even while a query blocks the main thread. */
const WATCHDOG = `setInterval(() => {
  try { process.kill(${process.ppid}, 0); } catch { process.kill(process.pid, 'SIGKILL'); }
}, 1000)`;

let inMemory: DatabaseSync | undefined;

function build(scripts: string[]): DatabaseSync {
  const database = new DatabaseSync(':memory:');
  for (const script of scripts) database.exec(readFileSync(script, 'utf8'));
  return database;
}

function open({ path, scripts, query }: Request): DatabaseSync {
  if (!path) return (inMemory ??= build(scripts));
  if (!existsSync(path)) throw new Error(`There is no database at ${path}.`);
  return new DatabaseSync(path, { readOnly: !query.writes });
}

/** A plain number would be bound as a REAL, and 5.0 does not equal the text '5'. */
function toSqlite(value: Scalar | null): SQLInputValue {
  return typeof value === 'boolean' || Number.isSafeInteger(value) ? BigInt(value!) : value;
}

function run(database: DatabaseSync, { text, values, writes, limits, backstopMs }: Query): Outcome {
  database.exec(`PRAGMA busy_timeout = ${backstopMs}; PRAGMA query_only = ${!writes}`);
  const statement = database.prepare(text);
  statement.setReadBigInts(true);
  // Node has `columns` from 22.16.
  checkColumns(statement.columns?.().map(({ name }) => name) ?? [], limits);
  const rows = new Rows(limits);
  for (const row of statement.iterate(...values.map(toSqlite))) {
    if (!rows.add(row) && !writes) break;
  }
  if (!writes) return rows.outcome;
  return { ...rows.outcome, changed: Number(database.prepare('SELECT changes() AS n').get()?.n) };
}

function answer(request: Request): Reply {
  let database;
  try {
    database = open(request);
    return run(database, request.query);
  } catch (error) {
    return { error: (error as Error).message };
  } finally {
    // Not kept open, so that the file can be replaced.
    if (request.path) database?.close();
  }
}

if (process.argv[1] === program) {
  new Worker(WATCHDOG, { eval: true }).unref();
  process.on('message', (request: Request) => process.send?.(answer(request)));
}
