// Belay's side of a process that scripts run in.
import { type ChildProcess, spawn } from 'node:child_process';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { setImmediate as tick } from 'node:timers/promises';
import { forwardText } from '../shell/plain-text.ts';
import { ProcessTree } from '../shell/process-tree.ts';
import { atMost } from '../../waiting.ts';
import { causeOfDeath, HEAP_MB, LAST_WORDS_CHARACTERS } from './last-words.ts';
import { type Answer, type Fault, type Report, REPORTS_FD, type Request } from './protocol.ts';
import type { Stamps } from '../../stamps.ts';

/** How long its last reports are awaited, when a process that it started holds its output open. */
const DRAIN_MS = 100;
/** What is left after that has been told to end, and is killed a second later. */
const END_MS = 500;
/** Built, this file is a chunk in a folder beside the program. */
const PROGRAM = import.meta.filename.endsWith('.ts') ? 'child/main.ts' : '../script-process.js';

export interface Setting {
  cwd: string;
  env: NodeJS.ProcessEnv;
}

export interface Listener {
  output(text: string): void;
  report(report: Report): void;
}

const DEAF: Listener = { output() {}, report() {} };

function start({ cwd, env }: Setting, variables: NodeJS.ProcessEnv): ChildProcess {
  const flags = [`--max-old-space-size=${HEAP_MB}`, '--disable-warning=ExperimentalWarning'];
  const asNode = process.versions.electron ? { ELECTRON_RUN_AS_NODE: '1' } : {};
  return spawn(process.execPath, [...flags, resolve(import.meta.dirname, PROGRAM)], {
    cwd,
    env: { ...env, ...asNode, ...variables, PWD: cwd },
    stdio: ['ignore', 'pipe', 'pipe', 'pipe', 'ipc'],
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
}

export class ScriptProcess {
  readonly setting: Setting;
  readonly exited: Promise<void>;
  /** The files of the script that it loaded last. */
  stamps: Stamps = {};
  readonly #child: ChildProcess;
  readonly #streams: Readable[];
  readonly #tree = new ProcessTree();
  #listener?: Listener;
  #answer?: (answer: Answer) => void;
  #idle = Promise.withResolvers<void>();
  /** Why it is of no more use. */
  #fate?: Fault;
  #lastWords = '';
  #ended?: Promise<void>;

  constructor(setting: Setting) {
    this.setting = setting;
    const child = (this.#child = start(setting, this.#tree.variables));
    if (child.pid) this.#tree.watch(child.pid);
    this.#streams = [child.stdout, child.stderr].filter((stream) => stream !== null);
    child.stderr?.on('data', (chunk: Buffer) => {
      this.#lastWords = (this.#lastWords + chunk).slice(-LAST_WORDS_CHARACTERS);
    });
    const input = child.stdio[REPORTS_FD] as Readable;
    createInterface({ input })
      .on('line', (line) => this.#read(line))
      .on('error', () => {});
    this.exited = this.#fateOf(child).then((fate) => void this.end(fate));
  }

  get isAlive(): boolean {
    return this.#fate === undefined;
  }

  /** Resolves once the last call has left nothing running, or the process is being ended. */
  get idle(): Promise<void> {
    return this.#idle.promise;
  }

  send(request: Request): void {
    // If that fails, it has ended, and that is the news.
    if (this.#child.connected) this.#child.send(request, () => {});
  }

  /** If the process ends first, the answer is a fault that says why. */
  async ask(request: Request, listener = DEAF): Promise<Answer> {
    if (this.#fate !== undefined) return { type: 'fault', ...this.#fate };
    if (request.type === 'load') this.stamps = {};
    const { promise, resolve } = Promise.withResolvers<Answer>();
    const flushes = this.#streams.map((stream) => forwardText(stream, listener.output));
    this.#idle = Promise.withResolvers();
    this.#listener = listener;
    this.#answer = resolve;
    this.send(request);
    const answer = await promise;
    // What it printed came first, but on other pipes. Two ticks have a round of reading between
    // them.
    await tick().then(tick);
    for (const flush of flushes) flush();
    this.#listener = undefined;
    return answer;
  }

  /** Ends it with all that it started. */
  end(fate: Fault = { message: 'It was ended.' }): Promise<void> {
    this.#fate ??= fate;
    this.#answer?.({ type: 'fault', ...this.#fate });
    this.#idle.resolve();
    return (this.#ended ??= this.#end());
  }

  async #end(): Promise<void> {
    const child = this.#child;
    if (child.pid) this.#tree.end();
    await atMost(END_MS, this.exited);
    this.#tree.release(() => false);
    child.unref();
    if (child.connected) child.disconnect();
    for (const stream of child.stdio) stream?.destroy();
  }

  #fateOf(child: ChildProcess): Promise<Fault> {
    return new Promise((done) => {
      const tell = (code: number | null, signal: string | null): void =>
        done(causeOfDeath(this.#lastWords, code, signal));
      child.on('error', ({ message }) =>
        done({ message: `No process starts in ${this.setting.cwd}: ${message}` }),
      );
      child.once('exit', (...how) => setTimeout(tell, DRAIN_MS, ...how)).once('close', tell);
    });
  }

  #read(line: string): void {
    try {
      this.#take(JSON.parse(line) as Report);
    } catch {
      void this.end({ message: `It wrote to file descriptor ${REPORTS_FD}, which is Belay's.` });
    }
  }

  #take(report: Report): void {
    if (report.type === 'file') this.stamps[report.path] ??= report.stamp;
    else if (report.type === 'idle') this.#idle.resolve();
    else if (report.type === 'log' || report.type === 'form') this.#listener?.report(report);
    else this.#answer?.(report);
  }
}
