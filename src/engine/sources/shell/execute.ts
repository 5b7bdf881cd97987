import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync } from 'node:fs';
import type { Socket } from 'node:net';
import type { Run } from '../../tools/tool.ts';
import { openPipe } from './pipe.ts';
import { forwardText } from './plain-text.ts';
import { ProcessTree } from './process-tree.ts';
import { commandEnvironment, shell } from './shell.ts';

/** How long output is awaited after the shell has ended, when a background job holds it open. */
const DRAIN_MS = 50;
/** How long a shell gets to die. One that runs as another user cannot be made to. */
const DYING_MS = 3000;

export interface Command {
  command: string;
  cwd: string;
  seconds: number;
}

export interface Exit {
  code?: number;
  signal?: string;
  /** Set when Belay ended it. */
  cut?: 'stopped' | 'timed-out';
  /** Something that it started is still writing to its output, or could. */
  background: boolean;
}

export async function execute({ command, cwd, seconds }: Command, run: Run): Promise<Exit> {
  run.signal.throwIfAborted();
  const tree = new ProcessTree();
  const { child, streams } = start(command, cwd, tree);
  const flushes = streams.map((stream) => forwardText(stream, run.output));
  const holdsOutput = (): boolean => streams.some((stream) => stream.readable);
  try {
    const cut = await exitOrEnd(child, tree, seconds, run.signal);
    await drain(streams.filter((stream) => stream.readable));
    const exit = { code: child.exitCode ?? undefined, signal: child.signalCode ?? undefined };
    return { ...exit, cut, background: holdsOutput() };
  } finally {
    for (const flush of flushes) flush();
    for (const handle of [child, ...streams]) handle.unref();
    tree.release(holdsOutput);
  }
}

function start(
  command: string,
  cwd: string,
  tree: ProcessTree,
): { child: ChildProcess; streams: Socket[] } {
  const { program, args } = shell();
  const pipe = openPipe();
  const output = pipe?.writer ?? 'pipe';
  try {
    const child = spawn(program, args(command), {
      cwd,
      env: { ...commandEnvironment(), ...tree.variables, PWD: cwd },
      // A session of its own has no terminal on which a password prompt could wait.
      detached: process.platform !== 'win32',
      stdio: ['ignore', output, output],
      windowsHide: true,
    });
    if (child.pid) tree.watch(child.pid);
    return { child, streams: pipe ? [pipe.reader] : ([child.stdout, child.stderr] as Socket[]) };
  } finally {
    if (pipe) closeSync(pipe.writer);
  }
}

function exitOrEnd(
  child: ChildProcess,
  tree: ProcessTree,
  seconds: number,
  signal: AbortSignal,
): Promise<Exit['cut']> {
  const { promise, resolve, reject } = Promise.withResolvers<Exit['cut']>();
  let cut: Exit['cut'];
  let timer = setTimeout(() => end('timed-out'), seconds * 1000);
  const stop = (): void => end('stopped');
  function end(why: Exit['cut']): void {
    cut = why;
    tree.end();
    clearTimeout(timer);
    timer = setTimeout(() => resolve(cut), DYING_MS);
  }
  signal.addEventListener('abort', stop);
  child.once('exit', () => resolve(cut)).once('error', reject);
  return promise.finally(() => {
    clearTimeout(timer);
    signal.removeEventListener('abort', stop);
  });
}

async function drain(streams: Socket[]): Promise<void> {
  if (streams.length === 0) return;
  const { promise: waited, resolve } = Promise.withResolvers<void>();
  // On a busy host the timer can come before the last read, which one more turn of the loop does.
  const timer = setTimeout(() => setImmediate(resolve), DRAIN_MS);
  await Promise.race([waited, Promise.allSettled(streams.map((stream) => once(stream, 'end')))]);
  clearTimeout(timer);
}
