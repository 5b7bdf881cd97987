import { promisify } from 'node:util';
import {
  CompiledQuery,
  type CreateTableNode,
  type DataTypeNode,
  type Kysely,
  MysqlDialect,
  type MysqlPool,
  OperationNodeTransformer,
  RawNode,
  sql,
} from 'kysely';
import mysql, { type PoolConnection, type QueryError } from 'mysql2';
import { createFormatTable, formatOf, upgrade } from '../migrations.ts';
import { TABLE_NAMES, type Tables } from '../tables.ts';
import type { Place, Server } from './open.ts';
import { rewriting } from './portable.ts';

const LOCK_SECONDS = 120;
/** Too many connections, a shutdown, a wait for a lock, a deadlock, and a killed connection. */
const PASSING = new Set([1040, 1053, 1205, 1213, 1927]);
/** A table, a column or an index is there already. */
const MADE_BEFORE = new Set([1050, 1060, 1061]);
/** Whatever the server's defaults: nothing is cut to fit, and backslashes escape as the driver expects. */
const SESSION = [
  "set names utf8mb4, sql_mode = 'STRICT_ALL_TABLES', time_zone = '+00:00', autocommit = 1",
  'set session transaction isolation level read committed',
  // Else an instance that hangs in a write would keep its row, and so its lease, for hours.
  'set wait_timeout = 60',
];

/** By default, `text` ends at 64 kB, and "Ann", "ann" and "ann " are equal. */
class ExactText extends OperationNodeTransformer {
  readonly #collation: string;

  constructor(collation: string) {
    super();
    this.#collation = collation;
  }

  protected override transformDataType(node: DataTypeNode): DataTypeNode {
    return node.dataType === 'text' ? { ...node, dataType: 'longtext' as 'text' } : node;
  }

  protected override transformCreateTable(node: CreateTableNode): CreateTableNode {
    const options = `engine InnoDB character set utf8mb4 collate ${this.#collation}`;
    return { ...super.transformCreateTable(node), endModifiers: [RawNode.createWithSql(options)] };
  }
}

/** One connection, which passes over the steps that a migration had done before it was cut off. */
function resuming(connection: PoolConnection): MysqlDialect {
  type Callback = (error: unknown, result: unknown) => void;
  const query = (text: string, values: [], done: Callback): unknown =>
    connection.query(text, values, (error, result) =>
      MADE_BEFORE.has(error?.errno ?? 0) ? done(null, []) : done(error, result),
    );
  const only = { query, release() {} };
  const pool = { getConnection: (done: Callback) => done(null, only) };
  return new MysqlDialect({ pool: pool as unknown as MysqlPool });
}

/** Since steps are passed over, the tables of another program must not be taken for Belay's. */
async function assertUnused(db: Kysely<Tables>): Promise<void> {
  if (await db.selectFrom('format').select('version').executeTakeFirst()) return;
  for (const name of Object.keys(TABLE_NAMES).filter((each) => each !== 'format')) {
    const probe = db.selectFrom(name as keyof Tables).select(sql.lit(1).as('one'));
    const [{ status }] = await Promise.allSettled([probe.limit(0).execute()]);
    if (status === 'fulfilled') throw new Error(`Its table "${name}" is taken. Set a prefix.`);
  }
  await db.insertInto('format').values({ version: 0 }).execute();
}

/** Each statement commits by itself here. The lock ends with the connection. */
async function migrateOn(connection: PoolConnection, place: Place): Promise<void> {
  const plain = place.kysely(resuming(connection));
  const query = sql<{ locked: number; version: string; found: number }>`select
    get_lock('belay migration', ${LOCK_SECONDS}) as locked, version() as version,
    (select count(*) from information_schema.schemata where schema_name = ${place.schema ?? ''}) as found`;
  const [state] = (await query.execute(plain)).rows;
  if (!state?.locked) throw new Error('Another instance is still migrating it.');
  if (place.schema && !state.found) await plain.schema.createSchema(place.schema).execute();

  const collation = state.version.includes('MariaDB') ? 'utf8mb4_nopad_bin' : 'utf8mb4_0900_bin';
  const db = plain.withPlugin(rewriting(new ExactText(collation)));
  await createFormatTable(db);
  if ((await formatOf(db, place.path)) === 0) await assertUnused(db);
  await upgrade(db, place.path);
}

export function connect(url: URL, place: Place): Server {
  const pool = mysql.createPool({ uri: url.href, maxIdle: 9, idleTimeout: 30_000 });
  const dialect = new MysqlDialect({
    pool,
    async onCreateConnection(connection) {
      for (const text of SESSION) await connection.executeQuery(CompiledQuery.raw(text));
    },
  });
  const db = place.kysely(dialect);

  async function migrate(): Promise<void> {
    // Kysely sets a connection up at its first use, and ends only a pool that it has used.
    await sql`select 1`.execute(db);
    const connection = await promisify(pool.getConnection.bind(pool))();
    await migrateOn(connection, place).finally(() => connection.destroy());
  }
  return {
    db,
    migrate,
    now: sql`cast(unix_timestamp(now(3)) * 1000 as signed)`,
    isPassing(error) {
      const { fatal, errno = 0 } = error as QueryError;
      return fatal || PASSING.has(errno);
    },
  };
}
