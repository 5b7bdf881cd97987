// Results that were too long for the model, each in a file that holds it as it was printed.
import { randomBytes } from 'node:crypto';
import { closeSync, existsSync, mkdirSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { readdir, rm, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { headOf, tailOf } from './excerpts.ts';

export interface OutputLimits {
  /** The bytes kept from the start of one output. */
  start: number;
  /** The bytes kept from its end. */
  end: number;
  /** The bytes of all conversations' outputs. */
  total: number;
}

const LIMITS: OutputLimits = { start: 56_000_000, end: 8_000_000, total: 1_000_000_000 };
const HANDLE = /^out-[\da-f]{6}$/;

/** Always a folder of its own below `root`, also for an id such as `..`. */
export function folderOf(root: string, conversation: string): string {
  return join(root, basename(conversation).replace(/^\.*$/, '_'));
}

/** The stored outputs of one conversation. */
export class Outputs {
  readonly #folder: string;
  readonly #root: string;
  readonly #limits: OutputLimits;
  #sweeping = Promise.resolve();
  #sweepWaits = false;

  /** `root` holds a folder for each conversation. */
  constructor(root: string, conversation: string, limits = LIMITS) {
    this.#folder = join(folderOf(root, conversation), 'outputs');
    this.#root = root;
    this.#limits = limits;
  }

  create(): { handle: string; file: OutputFile } {
    const handle = `out-${randomBytes(3).toString('hex')}`;
    if (this.pathOf(handle)) return this.create();
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    return { handle, file: new OutputFile(this.#place(handle), this.#limits) };
  }

  /** Undefined if the conversation never had it, or it has been removed. */
  pathOf(handle: string): string | undefined {
    const path = this.#place(handle);
    return HANDLE.test(handle) && existsSync(path) ? path : undefined;
  }

  remove(handle: string): void {
    rmSync(this.#place(handle), { force: true });
  }

  /** Removes the oldest outputs of any conversation until the rest fit. It never fails. */
  sweep(): Promise<void> {
    // The outputs of fifty hosts end together, and one pass serves them all.
    if (this.#sweepWaits) return this.#sweeping;
    this.#sweepWaits = true;
    this.#sweeping = this.#sweeping.then(() => {
      this.#sweepWaits = false;
      return removeOldest(this.#root, this.#limits.total);
    });
    return this.#sweeping;
  }

  #place(handle: string): string {
    return join(this.#folder, `${handle}.txt`);
  }
}

/** Writes the start of an output as it comes. What follows waits in a ring, which keeps the end. */
export class OutputFile {
  readonly #descriptor: number;
  readonly #limits: OutputLimits;
  #written = 0;
  #ring?: Buffer;
  #ringed = 0;

  constructor(path: string, limits: OutputLimits) {
    this.#descriptor = openSync(path, 'wx', 0o600);
    this.#limits = limits;
  }

  /** Whether the middle is lost. */
  get hasGap(): boolean {
    return this.#ringed > this.#limits.end;
  }

  write(text: string): void {
    const bytes = Buffer.from(text);
    if (this.#ring) return this.#keep(bytes);
    const start = headOf(bytes, this.#limits.start - this.#written);
    writeFileSync(this.#descriptor, start);
    this.#written += start.length;
    if (start.length < bytes.length) this.#keep(bytes.subarray(start.length));
  }

  close(): void {
    try {
      if (this.#ring) writeFileSync(this.#descriptor, this.#rest(this.#ring));
    } finally {
      this.#ring = undefined;
      closeSync(this.#descriptor);
    }
  }

  #keep(bytes: Buffer): void {
    const ring = (this.#ring ??= Buffer.allocUnsafe(this.#limits.end));
    const last = bytes.subarray(-ring.length);
    this.#ringed += bytes.length;
    const copied = last.copy(ring, (this.#ringed - last.length) % ring.length);
    last.copy(ring, 0, copied);
  }

  #rest(ring: Buffer): Buffer {
    if (!this.hasGap) return ring.subarray(0, this.#ringed);
    const oldest = this.#ringed % ring.length;
    const inOrder = Buffer.concat([ring.subarray(oldest), ring.subarray(0, oldest)]);
    const end = tailOf(inOrder, ring.length - 1);
    const notice = `\n[Belay: ${this.#ringed - end.length} bytes were not stored here, as the output is too long.]\n`;
    return Buffer.concat([Buffer.from(notice), end]);
  }
}

/** Other windows sweep and delete too, so any file may be gone at any step. */
async function removeOldest(root: string, total: number): Promise<void> {
  const conversations = await pathsIn(root);
  const paths = await Promise.all(conversations.map((folder) => pathsIn(join(folder, 'outputs'))));
  const files = await Promise.all(
    paths.flat().map(async (path) => {
      const { size = 0, nlink = 1, mtimeMs = 0 } = (await stat(path).catch(() => {})) ?? {};
      // A fork has a link to the same bytes.
      return { path, size: size / Math.max(nlink, 1), mtimeMs };
    }),
  );
  let kept = 0;
  for (const { path, size } of files.sort((a, b) => b.mtimeMs - a.mtimeMs)) {
    kept += size;
    // On Windows a file in use stays, until a later sweep.
    if (kept > total) await rm(path).catch(() => {});
  }
}

async function pathsIn(folder: string): Promise<string[]> {
  const names = await readdir(folder).catch(() => []);
  return names.map((name) => join(folder, name));
}
