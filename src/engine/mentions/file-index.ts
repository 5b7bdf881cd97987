import { isAbsolute } from 'node:path';
import { isInside } from '../safety/paths.ts';
import { forwardSlashes, statOf } from '../sources/files/disk-view.ts';
import { follow } from '../sources/files/locate.ts';
import { type Listing, loneListing } from './listing.ts';
import { type Match, rank } from './ranking.ts';
import { type Scanner, scanWorkspace } from './scan.ts';

const MAX_RECENT = 30;

export interface FindOptions {
  /** Absolute paths of files, the one that was opened last first. */
  recent?: string[];
  /** 30 by default, and at most 300. */
  limit?: number;
}

/** The files and folders that `@` completes. */
export class FileIndex {
  readonly #folders: () => string[];
  readonly #scanner: () => Promise<Scanner>;
  #built?: { folders: string; listings: Listing[] };
  #running?: Promise<void>;
  #next?: Promise<void>;

  constructor(folders: () => string[], scanner: () => Promise<Scanner>) {
    this.#folders = folders;
    this.#scanner = scanner;
  }

  /** Best first. It waits only for the first scan of these workspace folders. */
  async find(query: string, { recent = [], limit = 30 }: FindOptions = {}): Promise<Match[]> {
    while (this.#built?.folders !== this.#folders().join('\0')) {
      await (this.#running ?? this.refresh());
    }
    const opened = recent
      .slice(0, MAX_RECENT)
      .flatMap((path) => this.#matchAt(path) ?? [])
      .map(({ label, path, isFolder }) => loneListing(label, path, isFolder));
    const typed = (isAbsolute(query) && this.#matchAt(query)?.label) || query;
    return rank(typed, this.#built.listings, opened, limit);
  }

  /** Scans anew while `find` goes on answering. All calls during a scan share one more. */
  refresh(): Promise<void> {
    if (!this.#running) {
      return (this.#running = this.#scan().finally(() => (this.#running = undefined)));
    }
    return (this.#next ??= Promise.allSettled([this.#running]).then(() => {
      this.#next = undefined;
      return this.#running ?? this.refresh();
    }));
  }

  async #scan(): Promise<void> {
    const folders = this.#folders();
    const listings = await scanWorkspace(folders, await this.#scanner());
    this.#built = { folders: folders.join('\0'), listings };
  }

  /** Undefined for what is gone, or outside the workspace. */
  #matchAt(given: string): Match | undefined {
    const folders = this.#folders();
    const stats = folders.some((folder) => isInside(given, folder)) && statOf(given);
    if (!stats) return undefined;
    const { path, label } = follow(given, folders);
    return { label: forwardSlashes(label), path, isFolder: stats.isDirectory() };
  }
}
