import type { ChildProcess } from 'node:child_process';
import type { Run } from '../../tools/tool.ts';
import { drain, DYING_MS, type Launch, launch } from './launch.ts';
import { forwardText } from './plain-text.ts';
import { ProcessTree } from './process-tree.ts';
import { VIM_MS, VIM_WARNING } from './unattended.ts';

export interface Command extends Launch {
  seconds: number;
}

export interface Exit {
  code?: number;
  signal?: string;
  /** Set when Belay ended it. */
  cut?: 'stopped' | 'timed-out' | 'needs-terminal';
  /** Something that it started is still writing to its output, or could. */
  background: boolean;
}

export async function execute(command: Command, run: Run): Promise<Exit> {
  run.signal.throwIfAborted();
  const tree = new ProcessTree();
  const { child, streams } = launch(command, tree);
  const { ended, endIn } = supervise(child, tree, run.signal);
  endIn(command.seconds * 1000, 'timed-out');
  const output = (text: string): void => {
    if (VIM_WARNING.test(text)) endIn(VIM_MS, 'needs-terminal');
    run.output(text);
  };
  const flushes = streams.map((stream) => forwardText(stream, output));
  const holdsOutput = (): boolean => streams.some((stream) => stream.readable);
  try {
    const cut = await ended;
    await drain(streams);
    const exit = { code: child.exitCode ?? undefined, signal: child.signalCode ?? undefined };
    return { ...exit, cut, background: holdsOutput() };
  } finally {
    for (const flush of flushes) flush();
    for (const handle of [child, ...streams]) handle.unref();
    tree.release(holdsOutput);
  }
}

interface Supervision {
  ended: Promise<Exit['cut']>;
  /** Ends the command after a while, unless it has ended by then. */
  endIn(ms: number, why: Exit['cut']): void;
}

function supervise(child: ChildProcess, tree: ProcessTree, signal: AbortSignal): Supervision {
  const { promise, resolve, reject } = Promise.withResolvers<Exit['cut']>();
  const timers: NodeJS.Timeout[] = [];
  let cut: Exit['cut'];
  let running = true;
  const end = (why: Exit['cut']): void => {
    if (cut) return;
    cut = why;
    tree.end();
    timers.push(setTimeout(resolve, DYING_MS, cut));
  };
  const stop = (): void => end('stopped');
  signal.addEventListener('abort', stop);
  child.once('exit', () => resolve(cut)).once('error', reject);
  return {
    ended: promise.finally(() => {
      running = false;
      timers.forEach(clearTimeout);
      signal.removeEventListener('abort', stop);
    }),
    endIn(ms, why) {
      if (running) timers.push(setTimeout(end, ms, why));
    },
  };
}
