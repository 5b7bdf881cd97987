// A store on a database server.
import { setTimeout as sleep } from 'node:timers/promises';
import { type Dialect, Kysely, type KyselyPlugin, type RawBuilder } from 'kysely';
import { ProblemError } from '../../conversation/messages.ts';
import type { Database, StoreOptions } from '../database.ts';
import { explained } from '../explained.ts';
import type { Tables } from '../tables.ts';
import { portable } from './portable.ts';

/** Together about as long as a restart of the server takes. */
const RETRY_WAITS_MS = [0, 100, 400, 1500, 3000, 5000];
const KINDS: Record<string, 'postgres' | 'mysql' | undefined> = {
  'postgres:': 'postgres',
  'postgresql:': 'postgres',
  'mysql:': 'mysql',
  'mariadb:': 'mysql',
};
/** With the longest name of an index, a prefix stays below the limit of 63 characters. */
const NAME = /^[a-z_][a-z\d_]{0,29}$/;

/** Where in the database the tables are. */
export interface Place {
  path: string;
  schema?: string;
  /** Queries through it name the tables of this place. */
  kysely(dialect: Dialect): Kysely<Tables>;
}

export interface Server {
  db: Kysely<Tables>;
  now: RawBuilder<number>;
  /** Under a lock, so that instances that start together do it once. */
  migrate(): Promise<void>;
  /** The same statement may well succeed a moment later. */
  isPassing(error: unknown): boolean;
}

function mistake(detail: string): never {
  throw new ProblemError({ code: 'store-settings', detail });
}

/** No message quotes the text, as there is no telling where the password is in a broken URL. */
function parse(text: string): URL {
  const url = URL.parse(text.trim());
  if (url && !(url.pathname + url.search + url.hash).includes('@')) return url;
  return mistake('Its URL cannot be read. In a password, write / ? # @ as %2F %3F %23 %40.');
}

function checkName(what: string, name?: string): void {
  if (!name || NAME.test(name)) return;
  mistake(`Its ${what} must be at most 30 of a-z, 0-9 and _, and not start with a digit.`);
}

async function retried<Result>(server: Server, work: () => Promise<Result>): Promise<Result> {
  for (const ms of RETRY_WAITS_MS) {
    try {
      return await work();
    } catch (error) {
      if (error instanceof ProblemError || !server.isPassing(error)) throw error;
    }
    await sleep(ms);
  }
  return work();
}

export async function openServer(
  text: string,
  { prefix = 'belay_', schema }: StoreOptions,
): Promise<Database> {
  const url = parse(text);
  const kind = KINDS[url.protocol] ?? mistake('Its URL must start with postgres:// or mysql://.');
  checkName('prefix', prefix);
  checkName('schema', schema);
  const path = `${url.protocol}//${url.host}${url.pathname}`;
  const plugins: KyselyPlugin[] = [portable(prefix)];
  function kysely(dialect: Dialect): Kysely<Tables> {
    const db = new Kysely<Tables>({ dialect, plugins });
    return schema ? db.withSchema(schema) : db;
  }

  const { connect } = await (kind === 'mysql' ? import('./mysql.ts') : import('./postgres.ts'));
  const server = connect(url, { path, schema, kysely });
  const { db, now } = server;
  let closing: Promise<void> | undefined;
  const close = (): Promise<void> => (closing ??= db.destroy());
  try {
    await explained(path, server.migrate());
  } catch (error) {
    await close();
    throw error;
  }
  return { kind, db, path, now: () => now, retried: (work) => retried(server, work), close };
}
