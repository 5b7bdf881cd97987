// Starts the processes of scripts, and keeps some for the next call.
import { isDeepStrictEqual } from 'node:util';
import { atMost } from '../../waiting.ts';
import { ScriptProcess, type Setting } from './process.ts';
import type { Answer } from './protocol.ts';
import { stampCheck, type Stamps } from '../../stamps.ts';

const MAX_KEPT = 4;
const KEPT_MS = 60_000;
/** For what a call has left running, such as a write that it did not await. */
const SETTLE_MS = 1000;
/** A call that follows another at once waits this long for its process. A new one takes longer. */
const HANDOVER_MS = 30;

export interface Loaded {
  answer: Answer;
  stamps: Stamps;
}

interface Kept {
  path: string;
  timer: NodeJS.Timeout;
}

export class Runner {
  readonly #loadSeconds: number;
  readonly #all = new Set<ScriptProcess>();
  /** Each has one script loaded and no call. Oldest first. */
  readonly #kept = new Map<ScriptProcess, Kept>();
  /** By path: the last call's process, until it is kept or ended. */
  readonly #settling = new Map<string, Promise<void>>();
  #isClosed = false;

  constructor(loadSeconds: number) {
    this.#loadSeconds = loadSeconds;
  }

  get isClosed(): boolean {
    return this.#isClosed;
  }

  start(setting: Setting): ScriptProcess {
    if (this.#isClosed) throw new Error('Belay is closing.');
    const child = new ScriptProcess(setting);
    this.#all.add(child);
    void child.exited.then(() => this.#all.delete(child));
    return child;
  }

  async load(child: ScriptProcess, path: string): Promise<Loaded> {
    const late = `It did not load within ${this.#loadSeconds} s. Do slow work inside run().`;
    const timer = setTimeout(() => void child.end({ message: late }), this.#loadSeconds * 1000);
    const answer = await child.ask({ type: 'load', path });
    clearTimeout(timer);
    return { answer, stamps: child.stamps };
  }

  /** A process that has loaded the script as it is now. */
  async take(path: string, setting: Setting): Promise<ScriptProcess | undefined> {
    await atMost(HANDOVER_MS, Promise.resolve(this.#settling.get(path)));
    for (const [child, kept] of this.#kept) {
      if (kept.path !== path) continue;
      this.#forget(child);
      const fits = isDeepStrictEqual(child.setting, setting) && stampCheck()(child.stamps);
      if (child.isAlive && fits) return child;
      void child.end();
    }
    return undefined;
  }

  /** After a call. A process in which something still runs is not used again. */
  release(child: ScriptProcess, path: string): void {
    this.#settling.set(path, this.#keep(child, path));
  }

  async #keep(child: ScriptProcess, path: string): Promise<void> {
    let isIdle = false;
    await atMost(
      SETTLE_MS,
      child.idle.then(() => (isIdle = true)),
    );
    if (!isIdle || !child.isAlive) return void child.end();
    const timer = setTimeout(() => this.#retire(child), KEPT_MS).unref();
    this.#kept.set(child, { path, timer });
    const [oldest = child] = this.#kept.keys();
    if (this.#kept.size > MAX_KEPT) this.#retire(oldest);
  }

  /** Its next call starts afresh. */
  drop(path: string): void {
    for (const [child, kept] of this.#kept) if (kept.path === path) this.#retire(child);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([...this.#all].map((child) => child.end()));
  }

  #forget(child: ScriptProcess): void {
    clearTimeout(this.#kept.get(child)?.timer);
    this.#kept.delete(child);
  }

  #retire(child: ScriptProcess): void {
    this.#forget(child);
    void child.end();
  }
}
