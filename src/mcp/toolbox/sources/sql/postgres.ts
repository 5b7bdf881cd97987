import pg from 'pg';
import { type Outcome, type Row, Rows } from '../../rows.ts';
import { stoppable } from '../../stopping.ts';
import { exactInteger, parseExactJson } from '../../values.ts';
import {
  checkColumns,
  CONNECT_MS,
  type Driver,
  guarded,
  IDLE_MS,
  MOST_CONNECTIONS,
  type Query,
} from './driver.ts';

type Parser = (text: string) => unknown;

const standard = pg.types.getTypeParser as (oid: number) => Parser;
const asText: Parser = (text) => text;
const TEXT_ARRAY = 1009;

/** The types that `pg` would round, or move into this machine's time zone. */
const EXACT_TYPES = [
  { name: 'bigint', oid: 20, arrayOid: 1016, parse: exactInteger },
  { name: 'numeric', oid: 1700, arrayOid: 1231, parse: asText },
  { name: 'date', oid: 1082, arrayOid: 1182, parse: asText },
  { name: 'timestamp', oid: 1114, arrayOid: 1115, parse: asText },
  { name: 'timestamptz', oid: 1184, arrayOid: 1185, parse: asText },
  { name: 'interval', oid: 1186, arrayOid: 1187, parse: asText },
  { name: 'json', oid: 114, arrayOid: 199, parse: parseExactJson },
  { name: 'jsonb', oid: 3802, arrayOid: 3807, parse: parseExactJson },
];

function getTypeParser(oid: number): Parser {
  const exact = EXACT_TYPES.find((type) => type.oid === oid || type.arrayOid === oid);
  if (!exact) return standard(oid);
  if (exact.oid === oid) return exact.parse;
  const parseItem = (item: unknown): unknown => {
    if (Array.isArray(item)) return item.map(parseItem);
    return item === null ? null : exact.parse(String(item));
  };
  return (text) => parseItem(standard(TEXT_ARRAY)(text));
}

class Client extends pg.Client {
  constructor(settings?: pg.ClientConfig) {
    // Set on the pool, this limit would also end the wait for a free connection.
    super({ ...settings, connectionTimeoutMillis: CONNECT_MS });
    // A lost connection fails its query, if it has one. The event must not end the process.
    this.on('error', () => {});
  }
}

/** Returns the id of the server's process. After a first query, READ ONLY cannot be undone. */
async function begin(client: pg.PoolClient, { writes, backstopMs }: Query): Promise<number> {
  const results = await client.query(
    `BEGIN ${writes ? '' : 'READ ONLY'}; SET LOCAL statement_timeout = ${backstopMs};
     SET LOCAL DateStyle = ISO; SELECT pg_backend_pid() AS pid`,
  );
  return (results as unknown as pg.QueryResult[]).at(-1)?.rows[0].pid;
}

function execute(client: pg.PoolClient, { text, values, writes, limits }: Query): Promise<Outcome> {
  const asIs = writes || /^\s*SHOW\b/i.test(text);
  const config = {
    text: asIs ? text : `SELECT * FROM (${text}) AS capped LIMIT ${limits.maxRows + 1}`,
    values,
    // Prepared even if it has no values, so that the server takes only one statement.
    queryMode: 'extended',
  };
  const rows = new Rows(limits);
  return new Promise<pg.ResultBuilder>((resolve, reject) => {
    const query = client.query(new pg.Query(config));
    query
      .on(
        'row',
        guarded((row: Row) => rows.add(row), reject),
      )
      .on('error', reject)
      .on('end', resolve);
  }).then(({ fields, rowCount }) => {
    checkColumns(
      fields.map(({ name }) => name),
      limits,
    );
    return { ...rows.outcome, changed: writes ? (rowCount ?? 0) : undefined };
  });
}

export function openPostgres(url: string): Driver {
  if (!/^postgres(ql)?:\/\//.test(url)) throw new Error('The url must start with postgres://.');
  const settings = {
    connectionString: url,
    fallback_application_name: 'belay-toolbox',
    keepAlive: true,
    types: { getTypeParser },
  };
  const pool = new pg.Pool({
    ...settings,
    max: MOST_CONNECTIONS,
    idleTimeoutMillis: IDLE_MS,
    Client,
  });
  pool.on('error', () => {});

  async function cancel(pid: number): Promise<void> {
    const other = new Client(settings);
    await other.connect();
    await other.query('SELECT pg_cancel_backend($1)', [pid]).finally(() => other.end());
  }

  return {
    async query(query, signal) {
      const client = await pool.connect();
      try {
        const pid = await stoppable(signal, () => begin(client, query));
        const outcome = await stoppable(
          signal,
          () => execute(client, query),
          () => cancel(pid),
        );
        await stoppable(signal, () => client.query(query.writes ? 'COMMIT' : 'ROLLBACK'));
        client.release();
        return outcome;
      } catch (error) {
        // Closing the connection rolls back.
        client.release(true);
        throw error;
      }
    },
    close: () => pool.end(),
  };
}
