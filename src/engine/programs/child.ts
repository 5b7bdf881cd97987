// The process of an MCP server or an outside agent, which is spoken to over stdio. It needs no SDK,
// so it can start while that is still being loaded.
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { spawn } from 'cross-spawn';
import type { ServerEntry } from '../config/server-schema.ts';
import { forwardText } from '../sources/shell/plain-text.ts';
import { ProcessTree } from '../sources/shell/process-tree.ts';
import { atMost } from '../waiting.ts';
import { SetupError } from './setup-error.ts';

/** How long it gets to end by itself once its input has closed. */
const GRACE_MS = 500;
/** How long its last words are awaited, when a process that it started holds its output open. */
const DRAIN_MS = 100;
/** Built, this file is a chunk in a folder beside `cli.js`. */
const OWN_CLI = import.meta.filename.endsWith('.ts') ? '../../cli/main.ts' : '../cli.js';

/** The command `belay` stands for Belay's own program, installed or not. */
export function withOwnProgram(entry: ServerEntry): ServerEntry {
  if (entry.command !== 'belay') return entry;
  const { args = [], env, ...rest } = entry;
  return {
    ...rest,
    command: process.execPath,
    args: [resolve(import.meta.dirname, OWN_CLI), ...args],
    env: process.versions.electron ? { ...env, ELECTRON_RUN_AS_NODE: '1' } : env,
  };
}

/** Windows ignores the case of names, and of `Path` and `PATH` would pick either. */
function environmentOf(inherited: NodeJS.ProcessEnv, own: ServerEntry['env']): NodeJS.ProcessEnv {
  const fold = (name: string): string => (process.platform === 'win32' ? name.toUpperCase() : name);
  const all = [...Object.entries(inherited), ...Object.entries(own ?? {})];
  return Object.fromEntries(all.map(([name, value]) => [fold(name), value ?? undefined]));
}

function startFault(error: NodeJS.ErrnoException, command: string): SetupError {
  if (error.code !== 'ENOENT') return new SetupError(`"${command}" cannot be run (${error.code}).`);
  const advice = /\s/.test(command)
    ? 'Its arguments belong in "args".'
    : 'Install it, or give its full path.';
  return new SetupError(`The command "${command}" was not found. ${advice}`);
}

export class Child {
  readonly process: ChildProcessWithoutNullStreams;
  /** Resolves to why it ended. */
  readonly ended: Promise<Error>;
  readonly #tree = new ProcessTree();
  #closed?: Promise<void>;

  constructor(entry: ServerEntry, inherited: NodeJS.ProcessEnv, stderr: (text: string) => void) {
    const { command = '', args = [], env, cwd = '' } = withOwnProgram(entry);
    if (!existsSync(cwd)) throw new SetupError(`Its folder ${cwd} does not exist.`);
    const child = spawn(command, args, {
      cwd,
      env: { ...environmentOf(inherited, env), ...this.#tree.variables, PWD: cwd },
      detached: process.platform !== 'win32',
      windowsHide: true,
    });
    this.process = child;
    if (child.pid) this.#tree.watch(child.pid);
    child.stdin.on('error', () => {});
    const flush = forwardText(child.stderr, stderr);
    this.ended = new Promise((done) => {
      function end(code: number | null, signal: string | null): void {
        flush();
        done(new Error(signal ? `It was ended by ${signal}.` : `It exited with code ${code}.`));
      }
      child.on('error', (error) => done(startFault(error, command)));
      child.once('exit', (...how) => setTimeout(end, DRAIN_MS, ...how).unref());
      child.once('close', end);
    });
  }

  /** Ends it with all that it started. */
  close(): Promise<void> {
    return (this.#closed ??= this.#close());
  }

  async #close(): Promise<void> {
    const child = this.process;
    if (!child.pid) return;
    child.stdin.end();
    // Windows finds a process's children only while it lives.
    if (process.platform !== 'win32') await atMost(GRACE_MS, this.ended);
    this.#tree.end();
    this.#tree.release(() => false);
    await atMost(GRACE_MS, this.ended);
    child.unref();
    for (const stream of child.stdio) stream?.destroy();
  }
}
