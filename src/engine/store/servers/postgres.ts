import { PostgresDialect, sql } from 'kysely';
import pg from 'pg';
import { createFormatTable, upgrade } from '../migrations.ts';
import type { Place, Server } from './open.ts';

/** Any number will do, as long as all instances use it. */
const MIGRATION_LOCK = 0x62656c6179;
/** Lost connections, rolled-back transactions, too many connections, and a server that restarts. */
const PASSING = /^(?:08|40|53300|57P0|25P03)/;
/** The driver's own errors have no code. */
const LOST = /connect|ECONN|EPIPE|ETIMEDOUT|UNREACH|EAI_AGAIN/i;

function getTypeParser(oid: number): (text: string) => unknown {
  return oid === pg.types.builtins.INT8 ? Number : pg.types.getTypeParser(oid);
}

export function connect(url: URL, { path, schema, kysely }: Place): Server {
  const pool = new pg.Pool({
    connectionString: url.href,
    types: { getTypeParser } as pg.CustomTypesConfig,
    keepAlive: true,
    connectionTimeoutMillis: 10_000,
    // Else an instance that hangs in a write would keep its row, and so its lease, for ever.
    onConnect: (client) => client.query("set idle_in_transaction_session_timeout = '30s'"),
  });
  // A lost connection fails its query, if it has one. The event must not end the process.
  pool.on('error', () => {});
  pool.on('connect', (client) => client.on('error', () => {}));
  const db = kysely(new PostgresDialect({ pool }));

  const migrate = (): Promise<void> =>
    db.transaction().execute(async (transaction) => {
      await sql`select pg_advisory_xact_lock(${MIGRATION_LOCK})`.execute(transaction);
      // `if not exists` would need the right to create one, even if it is there.
      const found = sql`select 1 from pg_namespace where nspname = ${schema}`;
      if (schema && (await found.execute(transaction)).rows.length === 0) {
        await transaction.schema.createSchema(schema).execute();
      }
      await createFormatTable(transaction);
      await upgrade(transaction, path);
    });
  return {
    db,
    migrate,
    now: sql`(extract(epoch from clock_timestamp()) * 1000)::bigint`,
    isPassing: (error) =>
      error instanceof pg.DatabaseError
        ? PASSING.test(error.code ?? '')
        : LOST.test(String(error)) || error instanceof AggregateError,
  };
}
