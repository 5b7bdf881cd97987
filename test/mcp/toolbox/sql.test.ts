import { spawnSync } from 'node:child_process';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { PASSWORD, startMariadb, startPostgres, startSqlite } from '../../rigs/databases.ts';
import { httpPeer, startHttpServer } from '../../rigs/mcp-peer.ts';
import { eventually, serveTools, startCall, toolboxFile } from './serve.ts';

const NAMES = ['深圳一号😀', '100%', 'a_b', 'axb', "O'Neil", 'back\\slash!', 'Mixed Case'];
const numbers = Array.from({ length: 250 }, (_, n) => `(${n + 1})`).join(', ');

/** Hours of work, in any database. */
const RUNAWAY =
  'SELECT sum(a.id + b.id + c.id + d.id + e.id) AS runaway FROM n a, n b, n c, n d, n e';

/** The SQLite processes, below this one, that are at work. */
function busySqliteProcesses() {
  const { stdout } = spawnSync('ps', ['-eo', 'pid=,ppid=,stat=,args='], { encoding: 'utf8' });
  const all = stdout.split('\n').map((line) => line.trim().split(/\s+/));
  const servers = all.filter(([, parent]) => Number(parent) === process.pid).map(([pid]) => pid);
  return all.filter(([, parent, state]) => servers.includes(parent) && state.startsWith('R'));
}

const DATABASES = {
  sqlite: {
    start: startSqlite,
    types: 'big INTEGER, price TEXT, day TEXT, at TEXT, bytes BLOB, ratio REAL',
    bytes: "x'00ff'",
    running: busySqliteProcesses,
    sneakyWrites: ['WITH one AS (SELECT 1) DELETE FROM sites'],
  },
  postgres: {
    start: startPostgres,
    types: 'big BIGINT, price NUMERIC(30, 2), day DATE, at TIMESTAMP, bytes BYTEA, ratio REAL',
    bytes: "'\\x00ff'",
    setup: `CREATE FUNCTION wipe() RETURNS int AS 'DELETE FROM sites RETURNING id' LANGUAGE sql;
      CREATE SEQUENCE counter; ALTER DATABASE postgres SET timezone = 'UTC'`,
    running: (sql) =>
      sql("SELECT 1 FROM pg_stat_activity WHERE state = 'active' AND query ~ 'AS run[a]way'"),
    sneakyWrites: [
      'SELECT wipe()',
      "SELECT nextval('counter')",
      "SELECT set_config('transaction_read_only', 'off', true), wipe()",
      'WITH gone AS (DELETE FROM sites RETURNING id) SELECT * FROM gone',
    ],
  },
  mariadb: {
    start: startMariadb,
    types: 'big BIGINT, price DECIMAL(30, 2), day DATE, at DATETIME, bytes BLOB, ratio FLOAT',
    bytes: "x'00ff'",
    setup: `CREATE FUNCTION wipe() RETURNS int DETERMINISTIC BEGIN DELETE FROM sites; RETURN 1; END;
      SET GLOBAL time_zone = '+00:00'`,
    running: (sql) =>
      sql("SELECT 1 FROM information_schema.processlist WHERE info REGEXP 'AS run[a]way'"),
    sneakyWrites: ['SELECT wipe()'],
  },
};

describe.each(Object.keys(DATABASES))('%s', (name) => {
  const { start, types, bytes, setup, running, sneakyWrites } = DATABASES[name];
  let database;
  const serve = (tools, env) => serveTools(database.source, tools, env);
  const count = async (table) =>
    Number((await database.sql(`SELECT count(*) AS n FROM ${table}`))[0].n);
  const all = { sql: 'SELECT id FROM sites ORDER BY id' };

  beforeAll(async () => {
    database = await start();
    const quote = (text) =>
      (name === 'mariadb' ? text.replaceAll('\\', '\\\\') : text).replaceAll("'", "''");
    await database.sql(`
      CREATE TABLE sites (id INTEGER, name TEXT);
      INSERT INTO sites VALUES ${NAMES.map((each, index) => `(${index + 1}, '${quote(each)}')`)};
      CREATE TABLE n (id INTEGER);
      INSERT INTO n VALUES ${numbers};
      CREATE TABLE notes (id INTEGER, body TEXT);
      CREATE TABLE kinds (${types});
      INSERT INTO kinds VALUES
        (9007199254740993, '12345678901234567890.10', '2030-01-31', '2030-01-31 00:30:00', ${bytes}, 0.1);
      ${setup ?? ''}`);
  }, 120_000);
  afterAll(() => database?.remove());

  test('binds values, whatever they hold', async () => {
    const { ids, rows } = await serve({
      named: { parameters: { name: {} }, sql: 'SELECT id FROM sites WHERE name = :name;' },
      text: {
        parameters: { id: { type: 'integer' } },
        sql: `-- :no ?\nSELECT ':no ? it''s; $1' AS said /* :no ; */ FROM sites WHERE id = :id -- :no`,
      },
      some: {
        parameters: {
          ids: { type: 'integer', list: true, optional: true },
          most: { type: 'integer', default: 3 },
          above: { type: 'number', default: 0.5 },
          odd: { type: 'boolean', default: false },
        },
        sql: `SELECT id FROM sites WHERE (:ids IS NULL OR id IN (:ids)) AND id > :above
          AND (NOT :odd OR id % 2 = 1) ORDER BY id LIMIT :most`,
      },
    });
    for (const [index, each] of NAMES.entries()) {
      expect(await ids('named', { name: each })).toEqual([index + 1]);
    }
    for (const each of ["' OR '1'='1", "\\' OR 1=1 -- ", ':name', '?']) {
      expect(await ids('named', { name: each })).toEqual([]);
    }
    expect(await rows('text', { id: 1 })).toEqual([{ said: ":no ? it's; $1" }]);
    expect(await ids('some', { ids: null })).toEqual([1, 2, 3]);
    expect(await ids('some', { ids: [2, 5, 2 ** 40] })).toEqual([2, 5]);
    expect(await ids('some', { most: 2, above: 1.5, odd: true })).toEqual([3, 5]);
  });

  test('searches for % and _ as text', async () => {
    const parameters = { text: {} };
    const { ids } = await serve({
      contains: { parameters, sql: 'SELECT id FROM sites WHERE name LIKE %:text%' },
      starts: { parameters, sql: 'SELECT id FROM sites WHERE lower(name) LIKE lower(:text%)' },
    });
    for (const [text, id] of Object.entries({ 深圳: 1, '%': 2, _: 3, "'": 5, '\\': 6, '!': 6 })) {
      expect(await ids('contains', { text })).toEqual([id]);
    }
    expect(await ids('starts', { text: 'MIX' })).toEqual([7]);
    expect(await ids('starts', { text: 'case' })).toEqual([]);
  });

  test('keeps big numbers, dates and bytes exact in any time zone', async () => {
    const parameters = { day: { type: 'date' }, at: { type: 'datetime' } };
    const sql =
      'SELECT kinds.*, name, NULL AS absent FROM kinds, sites WHERE id = 1 AND day = :day AND at = :at';
    const { rows } = await serve({ kinds: { parameters, sql } }, { TZ: 'Asia/Shanghai' });
    expect(await rows('kinds', { day: '2030-01-31', at: '2030-01-31T08:30:00+08:00' })).toEqual([
      {
        big: '9007199254740993',
        price: '12345678901234567890.10',
        day: '2030-01-31',
        at: '2030-01-31 00:30:00',
        bytes: '0x00ff',
        ratio: 0.1,
        name: NAMES[0],
        absent: null,
      },
    ]);
  });

  test('pages, caps and picks fields, and says what it left out', async () => {
    const sql = 'SELECT id, id * 2 AS twice FROM n ORDER BY id DESC';
    const { result, failure } = await serve({
      paged: { sql: `${sql}; -- newest first`, paged: true, fields: ['id'] },
      few: { sql, maxRows: 2 },
      small: { sql, maxBytes: 1000 },
      exact: { ...all, maxRows: NAMES.length },
      twins: { sql: 'SELECT sites.id, n.id FROM sites, n' },
      misspelt: { sql, fields: ['twise'] },
    });
    expect(await result('paged', { page: 2, size: 2 })).toEqual({
      total: 250,
      page: 2,
      size: 2,
      rows: [{ id: 248 }, { id: 247 }],
    });
    expect(await result('paged', { page: 84, size: 3 })).toMatchObject({
      total: 250,
      rows: [{ id: 1 }],
    });
    expect(await result('paged', { page: 99 })).toMatchObject({ total: 250, rows: [] });
    expect(await failure('paged', { size: 101 })).toContain('100');
    expect(await result('few')).toMatchObject({
      rows: [{ id: 250 }, { id: 249 }],
      note: expect.stringContaining('the limit is 2 rows'),
    });
    expect((await result('small')).note).toMatch(/first 43 rows.*1000 bytes/);
    expect((await result('exact')).note).toBeUndefined();
    expect(await failure('twins')).toContain('two columns "id"');
    expect(await failure('misspelt')).toContain('no column "twise"');
  });

  test('the database refuses a write, unless the tool is marked as writing', async () => {
    // MySQL, which may stand in for MariaDB, lacks it.
    const isMysql =
      name === 'mariadb' && !/MariaDB/.test((await database.sql('SELECT version() AS v'))[0].v);
    const returning = isMysql ? '' : 'RETURNING id';
    const { failure, result, tools } = await serve({
      ...Object.fromEntries(sneakyWrites.map((sql, index) => [`sneaky${index}`, { sql }])),
      add: {
        writes: true,
        parameters: { body: {} },
        sql: 'INSERT INTO notes SELECT id, :body FROM n',
      },
      remove: { writes: true, maxRows: 1, sql: `DELETE FROM notes WHERE id > 50 ${returning}` },
    });
    expect(await result('add', { body: '备注' })).toEqual({ changed: 250, rows: [] });
    for (const index of sneakyWrites.keys()) {
      expect(await failure(`sneaky${index}`)).toMatch(/read.?only|read-write mode|top level/i);
    }
    expect(await result('remove')).toMatchObject({
      changed: 200,
      rows: { length: isMysql ? 0 : 1 },
    });
    expect([await count('sites'), await count('notes')]).toEqual([NAMES.length, 50]);
    expect(tools.filter((tool) => !tool.annotations.readOnlyHint).map((tool) => tool.name)).toEqual(
      ['add', 'remove'],
    );
    // Or a look-up by a URL would ask, as if that address were contacted.
    expect(tools.map((tool) => tool.annotations.openWorldHint)).toEqual(tools.map(() => false));
  });

  test('a runaway query blocks nothing, and ends at its time limit or when cancelled', async () => {
    const server = await serve({
      all,
      limited: { sql: RUNAWAY, timeout: 0.3 },
      long: { sql: RUNAWAY, timeout: 600 },
    });
    expect(await server.failure('limited')).toContain('time limit of 0.3 s');
    await eventually(() => running(database.sql)).toHaveLength(0);

    await server.ids('all');
    const cancel = startCall(server, 'long');
    await eventually(() => running(database.sql)).toHaveLength(1);
    const many = await Promise.all(Array.from({ length: 20 }, () => server.ids('all')));
    expect(many.flat()).toHaveLength(20 * NAMES.length);
    cancel();
    await eventually(() => running(database.sql)).toHaveLength(0);
  });

  test('a write that is stopped leaves nothing behind', async () => {
    const sql = "INSERT INTO notes SELECT a.id, 'stopped' FROM n a, n b, n c, n d";
    const { failure, rows } = await serve({
      flood: { writes: true, sql, timeout: 0.7 },
      left: { sql: "SELECT count(*) AS n FROM notes WHERE body = 'stopped'" },
    });
    await rows('left');
    expect(await failure('flood')).toContain('Check whether it took effect');
    await eventually(() => rows('left')).toEqual([{ n: 0 }]);
  });

  test.runIf(name === 'sqlite')('a query does not outlive a server that is killed', async () => {
    const file = toolboxFile(database.source, { all, long: { sql: RUNAWAY, timeout: 600 } });
    const { url, child, ended } = await startHttpServer(['toolbox', file]);
    const peer = await httpPeer(url);
    await peer.call('all');
    startCall(peer, 'long');
    await eventually(busySqliteProcesses).toHaveLength(1);
    child.kill('SIGKILL');
    // The server's stderr closes only when the query's process, which shares it, has gone.
    expect((await ended).code).toBeNull();
  });

  test.runIf(name === 'postgres')(
    'leaves casts and dollar quotes alone, and infers types',
    async () => {
      const { rows } = await serve({
        types: {
          parameters: { id: {}, n: { type: 'integer' } },
          sql: `SELECT :n::text AS text, $a$:no'$a$ AS quoted, E'\\':no' AS escaped, /* /* :no */ :no */
          (ARRAY[1, 2, 3])[2:3] AS slice, ARRAY[9007199254740993, NULL] AS bigs, 'NaN'::float AS nan,
          '{"n": 9007199254740993}'::jsonb AS json, ARRAY[DATE '2030-01-31' - :n] AS days
          WHERE 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'::uuid = :id`,
        },
      });
      expect(await rows('types', { id: 'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11', n: 1 })).toEqual([
        {
          text: '1',
          quoted: ":no'",
          escaped: "':no",
          slice: [2, 3],
          bigs: ['9007199254740993', null],
          nan: 'NaN',
          json: { n: '9007199254740993' },
          days: ['2030-01-30'],
        },
      ]);
    },
  );

  test.runIf(name === 'mariadb')('prepares on the server, and reads JSON and bits', async () => {
    await database.sql(`CREATE TABLE extras (doc JSON, flag BIT(1));
      INSERT INTO extras VALUES ('{"n": 9007199254740993}', 1)`);
    const { rows } = await serve({
      extras: { sql: "SELECT doc, flag, 'it\\'s :no' AS `:no` FROM extras # :no" },
      executed: { sql: "SHOW SESSION STATUS LIKE 'Com_stmt_execute'" },
    });
    expect(await rows('extras')).toEqual([
      { doc: { n: '9007199254740993' }, flag: 1, ':no': "it's :no" },
    ]);
    expect(await rows('executed')).toMatchObject([{ Value: '2' }]);
  });

  test.runIf(name !== 'sqlite')('names a wrong password without showing it', async () => {
    const { failure } = await serve({ all }, { DB_PASSWORD: `wrong${PASSWORD}` });
    const message = await failure('all');
    expect(message).toMatch(/authentication failed|Access denied/);
    expect(message).not.toContain('wrong');
  });

  test.runIf(name !== 'sqlite')('outlives a database that dies or starts late', async () => {
    const early = await serve({ all, long: { sql: RUNAWAY, timeout: 600 } });
    const interrupted = early.failure('long');
    await eventually(() => running(database.sql)).toHaveLength(1);
    await early.ids('all');
    await database.kill();
    expect(await interrupted).toMatch(/connection|ECONNRESET/i);
    const late = await serve({ all });
    for (const server of [early, late]) {
      expect(await server.failure('all')).toContain('ECONNREFUSED');
    }
    await database.start();
    for (const server of [early, late]) expect(await server.ids('all')).toHaveLength(NAMES.length);
  });
});
