// node:sqlite blocks, and not even a worker thread can be ended in the middle of a statement.
// So queries run in child processes, which can.
import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import pLimit from 'p-limit';
import type { SourceOf } from '../../file/schema.ts';
import type { Outcome } from '../../rows.ts';
import { stoppable } from '../../stopping.ts';
import { type Driver, IDLE_MS, MOST_CONNECTIONS, type Query } from './driver.ts';
import type { Reply, Request } from './sqlite-process.ts';

const RECOVERY: Query = {
  text: 'SELECT count(*) FROM sqlite_schema',
  values: [],
  writes: true,
  limits: { maxRows: 1, maxBytes: 100 },
  backstopMs: 10_000,
};

function ask(child: ChildProcess, request: Request): Promise<Reply> {
  return new Promise((answered, failed) => {
    child.removeAllListeners('exit').removeAllListeners('error');
    child.once('message', answered).on('error', failed);
    child.once('exit', () => failed(new Error('The process that ran the query has died.')));
    child.send(request);
  });
}

async function kill(child: ChildProcess): Promise<void> {
  if (child.kill('SIGKILL')) await once(child, 'exit');
}

export async function openSqlite(source: SourceOf<'sqlite'>, folder: string): Promise<Driver> {
  // Imported on use, it is a file of its own in the bundle too.
  const { program } = await import('./sqlite-process.ts');
  const database = {
    path: source.path && resolve(folder, source.path),
    scripts: source.scripts?.map((script) => resolve(folder, script)) ?? [],
  };
  const limit = pLimit(MOST_CONNECTIONS);
  const idle = new Map<ChildProcess, NodeJS.Timeout>();
  let closed = false;

  function retire(child: ChildProcess): void {
    clearTimeout(idle.get(child));
    idle.delete(child);
    child.kill('SIGKILL');
  }

  function take(): ChildProcess {
    for (const [child, timer] of idle) {
      clearTimeout(timer);
      idle.delete(child);
      if (child.connected) return child;
    }
    return fork(program, {
      execArgv: ['--no-warnings'],
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
  }

  async function run(query: Query, signal: AbortSignal): Promise<Outcome> {
    signal.throwIfAborted();
    const child = take();
    const reply = await stoppable(
      signal,
      () => ask(child, { ...database, query }),
      () => kill(child),
    );
    if (closed) retire(child);
    else idle.set(child, setTimeout(retire, IDLE_MS, child));
    if ('error' in reply) throw new Error(reply.error);
    return reply;
  }

  async function runAndRecover(query: Query, signal: AbortSignal): Promise<Outcome> {
    try {
      return await run(query, signal);
    } finally {
      // A killed write leaves a journal, which blocks readers until a writer rolls it back.
      if (query.writes && signal.aborted) await run(RECOVERY, new AbortController().signal);
    }
  }

  return {
    query: (query, signal) => limit(runAndRecover, query, signal),
    async close() {
      closed = true;
      for (const child of idle.keys()) retire(child);
    },
  };
}
