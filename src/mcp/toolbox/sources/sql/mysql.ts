import { promisify } from 'node:util';
import mysql, { type FieldPacket, type PoolConnection } from 'mysql2';
import type { Scalar } from '../../parameters.ts';
import { type Outcome, type Row, Rows } from '../../rows.ts';
import { exactInteger, parseExactJson } from '../../values.ts';
import { stoppable } from '../../stopping.ts';
import {
  checkColumns,
  CONNECT_MS,
  type Driver,
  guarded,
  MOST_CONNECTIONS,
  type Query,
} from './driver.ts';

/** From the driver's value to the one that the database's own client would show. */
function exact(value: unknown, column: FieldPacket): unknown {
  if (value === null) return null;
  if (column.extendedFormat === 'json' || column.columnType === mysql.Types.JSON) {
    return parseExactJson(String(value));
  }
  if (column.columnType === mysql.Types.FLOAT) return Number(Number(value).toPrecision(7));
  if (column.columnType === mysql.Types.BIT) {
    return exactInteger(BigInt(`0x${(value as Buffer).toString('hex')}`));
  }
  return column.columnType === mysql.Types.LONGLONG ? exactInteger(String(value)) : value;
}

/** A plain number would be bound as a DOUBLE, which LIMIT refuses. */
function toMysql(value: Scalar | null): Scalar | null | mysql.TypedParameterValue {
  return Number.isSafeInteger(value) ? mysql.TypedParameter.BIGINT(Number(value)) : value;
}

function send(connection: mysql.Connection, text: string): Promise<void> {
  return new Promise((resolve, reject) => {
    connection.query(text, (error) => (error ? reject(error) : resolve()));
  });
}

/** The session is read-only too, since DDL ends a transaction before it runs. */
async function begin(
  connection: PoolConnection,
  { writes, limits, backstopMs }: Query,
): Promise<void> {
  const mostRows = writes ? 'DEFAULT' : limits.maxRows + 1;
  // MySQL runs only the first comment, and MariaDB only the second.
  const timeLimit = `/*!50708 , max_execution_time = ${backstopMs} */
    /*M! , max_statement_time = ${backstopMs / 1000} */`;
  await send(connection, `SET SESSION sql_select_limit = ${mostRows} ${timeLimit}`);
  await send(connection, `SET SESSION TRANSACTION ${writes ? 'READ WRITE' : 'READ ONLY'}`);
  await send(connection, 'START TRANSACTION');
}

function execute(
  connection: PoolConnection,
  { text, values, writes, limits }: Query,
): Promise<Outcome> {
  const rows = new Rows(limits);
  let columns: FieldPacket[] = [];
  let changed = 0;

  function take(result: unknown[] | mysql.ResultSetHeader): void {
    if (!Array.isArray(result)) return void (changed += result.affectedRows);
    const entries = columns.map((column, index) => [column.name, exact(result[index], column)]);
    rows.add(Object.fromEntries(entries) as Row);
    // With RETURNING, MariaDB sends the changed rows and no count.
    changed++;
  }

  return new Promise<void>((resolve, reject) => {
    // A connection that is lost tells no streaming query of it.
    connection.once('error', reject);
    connection
      .execute({ sql: text, rowsAsArray: true }, values.map(toMysql))
      .on('fields', (fields?: FieldPacket[]) => (columns = fields ?? columns))
      .on('result', guarded(take, reject))
      .on('error', reject)
      .on('end', () => {
        connection.off('error', reject);
        resolve();
      });
  }).then(() => {
    checkColumns(
      columns.map(({ name }) => name),
      limits,
    );
    return { ...rows.outcome, changed: writes ? changed : undefined };
  });
}

export function openMysql(url: string): Driver {
  if (!/^(mysql|mariadb):\/\//.test(url)) throw new Error('The url must start with mysql://.');
  const settings = {
    uri: url,
    connectTimeout: CONNECT_MS,
    charset: 'utf8mb4',
    supportBigNumbers: true,
    dateStrings: true,
    jsonStrings: true,
    maxPreparedStatements: 100,
    flags: ['-LOCAL_FILES'],
  };
  const pool = mysql.createPool({ ...settings, connectionLimit: MOST_CONNECTIONS });
  // A lost connection fails its query, if it has one. The event must not end the process.
  pool.on('connection', (connection) => connection.on('error', () => {}));

  async function kill({ threadId }: PoolConnection): Promise<void> {
    const other = mysql.createConnection(settings).on('error', () => {});
    await send(other, `KILL ${threadId}`).finally(() => other.end());
  }

  async function transact(
    connection: PoolConnection,
    query: Query,
    signal: AbortSignal,
  ): Promise<Outcome> {
    await begin(connection, query);
    const outcome = await execute(connection, query);
    signal.throwIfAborted();
    await send(connection, query.writes ? 'COMMIT' : 'ROLLBACK');
    return outcome;
  }

  return {
    async query(query, signal) {
      const connection = await promisify(pool.getConnection).call(pool);
      try {
        const outcome = await stoppable(
          signal,
          () => transact(connection, query, signal),
          () => kill(connection),
        );
        connection.release();
        return outcome;
      } catch (error) {
        // Closing the connection rolls back.
        connection.destroy();
        throw error;
      }
    },
    close: () => promisify(pool.end).call(pool),
  };
}
