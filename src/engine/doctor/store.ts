// Looks at the store, which is neither made, migrated nor mended.
import { constants, existsSync } from 'node:fs';
import { access, stat, statfs } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { errorText } from '../conversation/messages.ts';
import { inWorker } from '../in-worker.ts';
import { LOCKED } from '../store/explained.ts';
import { FORMAT } from '../store/migrations.ts';
import { BUSY_MS } from '../store/sqlite.ts';
import type { Verdict, Visit } from './finding.ts';

const LEAST_FREE_MB = 100;
const OTHERS_MAY_ACCESS = 0o077;

/**
 * For a thread of its own: it reads the whole file, and Node's SQLite blocks meanwhile. Only a writer
 * notices another's lock, so one begins on a sound store, and writes nothing.
 */
const INSPECTION = `
  const { parentPort, workerData } = process.getBuiltinModule('node:worker_threads');
  const { DatabaseSync } = process.getBuiltinModule('node:sqlite');
  function open(readOnly) {
    const db = new DatabaseSync(workerData, { readOnly });
    db.exec('pragma busy_timeout = ${BUSY_MS}');
    return db;
  }
  const db = open(true);
  const first = (query) => Object.values(db.prepare(query).get())[0];
  const integrity = first('pragma quick_check(1)');
  const hasFormat = first("select count(*) from sqlite_schema where name = 'format'");
  const format = hasFormat ? first('select max(version) from format') : 0;
  db.close();
  if (integrity === 'ok' && format <= ${FORMAT}) {
    const writer = open(false);
    try {
      writer.exec('begin immediate; rollback');
    } catch (error) {
      // The check of permissions tells why else it cannot be written.
      if (error.message === '${LOCKED}') throw error;
    } finally {
      writer.close();
    }
  }
  parentPort.postMessage({ integrity, format });
`;

async function contents({ t, signal, verdictOn }: Visit, path: string): Promise<Verdict> {
  if (!existsSync(path)) return { status: 'ok', text: t('{0} is made on first use.', path) };
  const options = { eval: true, workerData: path };
  const { integrity, format } = await inWorker<{ integrity: string; format: number }>(
    INSPECTION,
    options,
    signal,
  ).catch((error: unknown) => ({ integrity: errorText(error), format: 0 }));
  if (format > FORMAT) return verdictOn({ code: 'store-newer', args: { path } });
  if (integrity === 'ok') {
    return { status: 'ok', text: t('{0} is intact, in format {1}.', path, format) };
  }
  if (integrity === LOCKED) return verdictOn({ code: 'store-locked', args: { path } });
  const { text } = verdictOn({ code: 'store-failed', args: { path } });
  const advice = t(
    'If it is damaged, close Belay and restore a backup, or move belay.db and the files named after it away to start anew.',
  );
  return { status: 'failed', text: `${text} ${advice}\nSQLite: ${integrity}` };
}

/** The folder itself, or the one that it would be made in. */
function nearest(folder: string): string {
  return existsSync(folder) || folder === dirname(folder) ? folder : nearest(dirname(folder));
}

async function space({ t }: Visit, home: string): Promise<Verdict | undefined> {
  const { bavail, bsize } = await statfs(nearest(home));
  const free = Math.floor((bavail * bsize) / 1e6);
  if (free >= LEAST_FREE_MB) return undefined;
  const text = t('Only {0} MB are free at {1}. Free some space.', free, home);
  return { status: free > 0 ? 'warning' : 'failed', text };
}

async function permissions({ t }: Visit, home: string, path: string): Promise<Verdict | undefined> {
  const folder = nearest(home);
  if (!(await stat(folder)).isDirectory()) {
    return {
      status: 'failed',
      text: t('{0} is not a folder. Move it, or set BELAY_HOME.', folder),
    };
  }
  for (const place of [folder, path].filter(existsSync)) {
    try {
      await access(place, constants.R_OK | constants.W_OK);
    } catch {
      const text = t('You cannot write to {0}. Make it yours, or set BELAY_HOME.', place);
      return { status: 'failed', text };
    }
  }
  // Windows has no such modes. Belay closes each file that it writes, so an open folder is no leak.
  if (process.platform === 'win32') return undefined;
  for (const file of [path, join(home, 'secrets.json')].filter(existsSync)) {
    if (((await stat(file)).mode & OTHERS_MAY_ACCESS) === 0) continue;
    const text = t('Other users can read {0}. Make it private with "chmod 600".', file);
    return { status: 'warning', text };
  }
  return undefined;
}

export async function checkStore(visit: Visit, home: string): Promise<void> {
  const path = join(home, 'belay.db');
  const checks = [
    () => contents(visit, path),
    () => space(visit, home),
    () => permissions(visit, home, path),
  ];
  await Promise.all(checks.map((work) => visit.check({ area: 'store' }, work)));
}
