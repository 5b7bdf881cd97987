// Real database servers, on loopback and in temporary folders.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { MongoClient } from 'mongodb';
import mysql from 'mysql2/promise';
import pg from 'pg';
import { mariadb, mongod, postgres } from '../../scripts/programs.mjs';
import { freePort } from './ports.ts';

/** With the characters that end a URL's password. */
export const PASSWORD = 'p@ss/w#rd:9?';

/** PostgreSQL refuses to run as root. */
const NOBODY = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};

const run = promisify(execFile);
const withPassword = (url) => url.replace('${DB_PASSWORD}', encodeURIComponent(PASSWORD));
const newFolder = () => mkdtempSync(join(tmpdir(), 'belay-database-'));

/** A server that can be killed and started again. It is up once `probe` succeeds. */
async function launch({ program, args, folder, probe, user = {}, signal = 'SIGKILL' }) {
  let child;
  let closed;

  async function start() {
    let log = '';
    child = spawn(program, args, { cwd: folder, ...user });
    closed = once(child, 'close');
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (log += text));
    const deadline = Date.now() + 90_000;
    for (;;) {
      const refusal = await probe().then(() => undefined, String);
      if (!refusal) return;
      if ((child.exitCode ?? child.signalCode) !== null || Date.now() > deadline) {
        await remove();
        throw new Error(`${program} did not start: ${refusal}\n${log}`);
      }
      await sleep(50);
    }
  }

  async function kill() {
    child.kill(signal);
    await closed;
  }

  async function remove() {
    await kill();
    rmSync(folder, { recursive: true, force: true });
  }

  await start();
  return { start, kill, remove };
}

// Each gives a toolbox's `source`, which reads DB_PASSWORD, and `sql` or `use` for the test itself.

export function startSqlite() {
  const folder = newFolder();
  const path = join(folder, '数据 1.db');
  async function sql(text) {
    const database = new DatabaseSync(path, { timeout: 10_000 });
    try {
      return text.startsWith('SELECT') ? database.prepare(text).all() : database.exec(text);
    } finally {
      database.close();
    }
  }
  return {
    source: { type: 'sqlite', path },
    sql,
    remove: () => rmSync(folder, { recursive: true }),
  };
}

export async function startPostgres() {
  const [folder, port, program] = [newFolder(), await freePort(), realpathSync(postgres())];
  if (NOBODY.uid) chownSync(folder, NOBODY.uid, NOBODY.gid);
  writeFileSync(join(folder, 'password'), PASSWORD);
  const setup = '-D data -U belay --pwfile=password -A scram-sha-256 -E UTF8 --no-locale --no-sync';
  await run(join(dirname(program), 'initdb'), setup.split(' '), { cwd: folder, ...NOBODY });

  async function sql(text) {
    const client = new pg.Client({
      host: '127.0.0.1',
      port,
      user: 'belay',
      password: PASSWORD,
      database: 'postgres',
    });
    await client.connect();
    return (await client.query(text).finally(() => client.end())).rows;
  }
  const args = ['-D', 'data', '-F', '-h', '127.0.0.1', '-p', String(port), '-k', ''];
  // SIGKILL would leave its other processes running.
  const server = await launch({
    program,
    args,
    folder,
    probe: () => sql('SELECT 1'),
    user: NOBODY,
    signal: 'SIGQUIT',
  });
  const url = `postgres://belay:\${DB_PASSWORD}@127.0.0.1:${port}/postgres`;
  return { ...server, sql, url: withPassword(url), source: { type: 'postgres', url } };
}

export async function startMariadb() {
  const [folder, port, program] = [newFolder(), await freePort(), mariadb()];
  const common = [
    '--no-defaults',
    `--datadir=${folder}/data`,
    '--innodb-log-file-size=8M',
    '--debug-no-sync',
  ];
  await run('mariadb-install-db', [...common, '--skip-test-db', '--force']);
  writeFileSync(
    join(folder, 'setup.sql'),
    `CREATE DATABASE IF NOT EXISTS belay CHARACTER SET utf8mb4;
     GRANT ALL ON *.* TO belay@'127.0.0.1' IDENTIFIED BY '${PASSWORD}';\n`,
  );

  async function sql(text) {
    const account = { user: 'belay', password: PASSWORD, database: 'belay' };
    const connection = await mysql.createConnection({
      host: '127.0.0.1',
      port,
      ...account,
      multipleStatements: true,
    });
    return (await connection.query(text).finally(() => connection.end()))[0];
  }
  const args = [
    ...common,
    `--port=${port}`,
    '--bind-address=127.0.0.1',
    '--skip-name-resolve',
    `--socket=${folder}/socket`,
    `--init-file=${folder}/setup.sql`,
    ...(NOBODY.uid ? ['--user=root'] : []),
  ];
  const server = await launch({ program, args, folder, probe: () => sql('SELECT 1') });
  const url = `mysql://belay:\${DB_PASSWORD}@127.0.0.1:${port}/belay`;
  return { ...server, sql, url: withPassword(url), source: { type: 'mysql', url } };
}

export async function startMongo() {
  const [folder, port] = [newFolder(), await freePort()];

  async function use(work) {
    const options = { serverSelectionTimeoutMS: 2000, minHeartbeatFrequencyMS: 50, journal: true };
    const client = new MongoClient(`mongodb://127.0.0.1:${port}/belay`, options);
    return work(client.db()).finally(() => client.close());
  }
  const args = [
    '--dbpath',
    folder,
    '--port',
    String(port),
    '--bind_ip',
    '127.0.0.1',
    '--nounixsocket',
  ];
  const probe = () => use((database) => database.command({ ping: 1 }));
  const server = await launch({ program: mongod(), args, folder, probe });
  await use((database) =>
    database.command({ createUser: 'belay', pwd: PASSWORD, roles: ['readWrite'] }),
  );
  const url = `mongodb://belay:\${DB_PASSWORD}@127.0.0.1:${port}/belay`;
  return { ...server, use, source: { type: 'mongodb', url } };
}
