import * as fs from 'node:fs';
import { basename, dirname, join, posix, sep } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorText } from '../../engine/conversation/messages.ts';
import { encodingOf, toText } from '../../engine/sources/files/encoding.ts';
import { paced } from './pace.ts';

export const MARKDOWN = /\.(md|markdown|mdx)$/i;

const MAX_PAGE_BYTES = 5_000_000;
/** A save is often several writes and a rename. */
const SETTLE_MS = 20;
/** On Linux, Node's recursive watch takes a watch for each file, those in node_modules too. */
const WATCHES_TREE = process.platform !== 'linux';

const isLeftOut = (name: string): boolean => name.startsWith('.') || name === 'node_modules';
const isWithin = (path: string, folder: string): boolean =>
  folder === '' || path === folder || path.startsWith(`${folder}/`);

function warn(path: string, error: unknown): void {
  const { code } = error as NodeJS.ErrnoException;
  if (code !== 'ENOENT' && code !== 'ENOTDIR') console.error(`${path}: ${errorText(error)}`);
}

function entriesOf(folder: string): fs.Dirent[] {
  try {
    return fs.readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    warn(folder, error);
    return [];
  }
}

/** Small files are read several times faster without the thread pool. */
async function readPage(file: string): Promise<string | undefined> {
  try {
    const stats = fs.lstatSync(file);
    if (!stats.isFile()) return undefined;
    if (stats.size > MAX_PAGE_BYTES) throw new Error('Left out, as it is larger than 5 MB.');
    const bytes = fs.readFileSync(file);
    const encoding = await encodingOf(bytes);
    if (!encoding) throw new Error('Left out, as it is not text.');
    return toText(bytes, encoding).replace(/\r\n?/g, '\n');
  } catch (error) {
    warn(file, error);
    return undefined;
  }
}

/**
 * The Markdown files of a folder, in memory and kept up to date. This is all that touches the disk:
 * it follows no link and reads nothing hidden, so no path from a client or a page can lead outside.
 */
export class MarkdownFolder {
  /** By their path from the root, with forward slashes. */
  readonly texts = new Map<string, string>();
  readonly #root: string;
  readonly #onChange: (paths: Set<string>) => Promise<void>;
  readonly #watchers = new Map<string, fs.FSWatcher>();
  readonly #signal: AbortSignal;
  #stale = new Set<string>();
  #work = Promise.resolve();

  /** `root` is a real path. `onChange` gets the files that came, changed or went. */
  constructor(root: string, signal: AbortSignal, onChange: (paths: Set<string>) => Promise<void>) {
    this.#root = root;
    this.#signal = signal;
    this.#onChange = onChange;
    // Generators delete their whole output folder and write it anew.
    this.#watch(dirname(root), false, (event, name) => {
      if (event === 'rename' && name === basename(root)) this.#touch('');
    });
    this.#touch('');
  }

  /** Resolves once every change noticed so far has been handed on. */
  settled(): Promise<void> {
    return this.#work;
  }

  #touch(path: string): void {
    if (path.split('/').some(isLeftOut)) return;
    if (this.#stale.size === 0) this.#work = this.#work.then(() => this.#refresh());
    this.#stale.add(path);
  }

  async #refresh(): Promise<void> {
    await sleep(SETTLE_MS);
    if (this.#signal.aborted) return;
    const stale = [...this.#stale];
    this.#stale = new Set();
    const before = new Map(stale.flatMap((path) => this.#forget(path)));
    const found = new Map<string, string>();
    for await (const path of paced(this.#filesAt(stale), this.#signal)) {
      const text = await readPage(join(this.#root, path));
      if (text !== undefined) found.set(path, text);
    }

    const changed = new Set<string>();
    for (const path of [...before.keys(), ...found.keys()].sort()) {
      const text = found.get(path);
      if (text !== before.get(path)) changed.add(path);
      if (text === undefined) this.texts.delete(path);
      else this.texts.set(path, text);
    }
    await this.#onChange(changed);
  }

  /** Stops watching what is at `path`, and gives the files known there. */
  #forget(path: string): [string, string][] {
    const text = this.texts.get(path);
    if (text !== undefined) return [[path, text]];
    if (!WATCHES_TREE && !this.#watchers.has(path)) return [];
    for (const [folder, watcher] of this.#watchers) {
      if (!isWithin(folder, path)) continue;
      watcher.close();
      this.#watchers.delete(folder);
    }
    return [...this.texts].filter(([each]) => isWithin(each, path));
  }

  *#filesAt(paths: string[]): Generator<string> {
    for (const path of paths) {
      const full = join(this.#root, path);
      try {
        if (fs.realpathSync.native(full) === full) yield* this.#files(path, fs.lstatSync(full));
      } catch (error) {
        warn(full, error);
      }
    }
  }

  *#files(path: string, kind: fs.Stats | fs.Dirent): Generator<string> {
    if (kind.isFile() && MARKDOWN.test(path)) yield path;
    if (!kind.isDirectory()) return;
    this.#watchFolder(path);
    for (const entry of entriesOf(join(this.#root, path))) {
      if (!isLeftOut(entry.name)) yield* this.#files(posix.join(path, entry.name), entry);
    }
  }

  #watchFolder(folder: string): void {
    if (this.#watchers.has(folder) || (WATCHES_TREE && folder !== '')) return;
    const watcher = this.#watch(join(this.#root, folder), WATCHES_TREE, (event, name) => {
      // With no name, the system has lost track of what changed.
      if (name === null) this.#touch(folder);
      else if (event === 'rename' || MARKDOWN.test(name)) {
        this.#touch(posix.join(folder, name.replaceAll(sep, '/')));
      }
    });
    if (watcher) this.#watchers.set(folder, watcher);
  }

  #watch(
    full: string,
    recursive: boolean,
    listener: fs.WatchListener<string>,
  ): fs.FSWatcher | undefined {
    const warnUnwatched = (error: unknown): void => warn(`Not watching ${full}`, error);
    try {
      return fs.watch(full, { recursive }, listener).on('error', warnUnwatched).unref();
    } catch (error) {
      warnUnwatched(error);
      return undefined;
    }
  }
}
