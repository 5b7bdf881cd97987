import { Mistake } from '../../file/mistake.ts';
import type { SourceOf, SqlTool } from '../../file/schema.ts';
import type { Limits, Outcome } from '../../rows.ts';
import { backstopMs, type Call, evidentTotal, type Kind } from '../kind.ts';
import { type Dialect, DIALECTS } from './dialects.ts';
import type { Driver } from './driver.ts';
import { bind, checkStatement, parseStatement } from './statement.ts';

type SqlSource = SourceOf<'sqlite' | 'postgres' | 'mysql'>;

async function openDriver(source: SqlSource, folder: string): Promise<Driver> {
  switch (source.type) {
    case 'sqlite':
      return (await import('./sqlite.ts')).openSqlite(source, folder);
    case 'postgres':
      return (await import('./postgres.ts')).openPostgres(source.url);
    case 'mysql':
      return (await import('./mysql.ts')).openMysql(source.url);
  }
}

async function run(driver: Driver, dialect: Dialect, tool: SqlTool, call: Call): Promise<Outcome> {
  const { text, values } = bind(parseStatement(tool.sql, dialect), tool, call.args, dialect);
  const settings = { values, writes: Boolean(tool.writes), backstopMs: backstopMs(tool) };
  const query = (statement: string, limits: Limits): Promise<Outcome> =>
    driver.query({ ...settings, text: statement, limits }, call.signal);

  async function count(): Promise<number> {
    const counting = `SELECT count(*) AS total FROM (${text}) AS counted`;
    return Number((await query(counting, { maxRows: 1, maxBytes: 100 })).rows[0]?.total);
  }

  const { page, limits } = call;
  if (!page) return query(text, limits);
  // Added rather than wrapped round it, since MariaDB drops the order of a subquery.
  const outcome = await query(`${text} LIMIT ${page.size} OFFSET ${page.offset}`, limits);
  return { ...outcome, total: evidentTotal(outcome, page) ?? (await count()) };
}

export const sql: Kind<SqlSource, SqlTool> = {
  checkSource(source) {
    if (source.type === 'sqlite' && !source.path === !source.scripts) {
      throw new Mistake([], 'Give either "path" or "scripts"');
    }
  },

  check(tool, source) {
    if (tool.writes && source.type === 'sqlite' && source.scripts) {
      throw new Mistake(['writes'], 'A database that scripts build in memory keeps no change');
    }
    const statement = parseStatement(tool.sql, DIALECTS[source.type]);
    checkStatement(statement, tool, DIALECTS[source.type]);
    return statement.slots.map(({ name }) => ({ name, path: ['sql'] }));
  },

  async open(source, folder) {
    const driver = await openDriver(source, folder);
    return {
      run: (tool, call) => run(driver, DIALECTS[source.type], tool, call),
      close: () => driver.close(),
    };
  },
};
