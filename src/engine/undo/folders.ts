// The folders of this machine that come and go with the files in them.
import { chmodSync, mkdirSync } from 'node:fs';
import { dirname, sep } from 'node:path';
import { statOf } from '../sources/files/disk-view.ts';
import { follow } from '../sources/files/locate.ts';
import { isInGit, missingFolders, removeIfEmpty, statItself } from '../sources/files/places.ts';
import type { Deed } from './ledger.ts';

export class Folders {
  /** Only these are ever removed, and only when they are empty. */
  readonly #made: Set<string>;
  readonly #modes: Map<string, number>;
  /** A path is spelled by the workspace folders of its time, which may be links. */
  readonly #workspaces: string[][];

  constructor(deeds: Deed[], workspace: string[]) {
    const local = deeds.filter(({ steps }) => !steps[0]?.host);
    const lost = local.flatMap((deed) => deed.lost);
    this.#made = new Set(local.flatMap(({ made }) => made).filter((path) => !isInGit(path)));
    this.#modes = new Map(lost.toReversed().map(({ path, mode }) => [path, mode]));
    this.#workspaces = [...new Set(local.map(({ folders }) => folders)), workspace];
  }

  /** What has taken the place of a folder on the way to `path`, if anything has. */
  inTheWayOf(path: string): 'file' | 'link' | undefined {
    const folder = dirname(missingFolders(path)[0] ?? path);
    if (!statOf(folder)?.isDirectory()) return 'file';
    const isStraight = this.#workspaces.some((folders) => follow(folder, folders).path === folder);
    return isStraight ? undefined : 'link';
  }

  wasMade(folder: string): boolean {
    return this.#made.has(folder);
  }

  makeFor(path: string): void {
    for (const folder of missingFolders(path)) this.#make(folder);
  }

  /** After a file has left `path`. */
  pruneAbove(path: string): void {
    for (let folder = dirname(path); this.#made.has(folder); folder = dirname(folder)) {
      removeIfEmpty(folder);
    }
  }

  /** Before a file returns to `path`. */
  pruneAt(path: string): void {
    if (!this.#made.has(path)) return;
    const within = [...this.#made].filter((folder) => (folder + sep).startsWith(path + sep));
    for (const folder of within.sort().toReversed()) this.#remove(folder);
  }

  /** Once all files of a call are back, its empty folders follow. */
  takeBack({ made, lost }: Deed): void {
    for (const folder of made.toReversed()) this.#remove(folder);
    for (const { path, mode } of lost) {
      if (this.inTheWayOf(path)) continue;
      const there = statItself(path);
      if (there?.isDirectory() && this.#made.has(path)) chmodSync(path, mode);
      if (there) continue;
      this.makeFor(path);
      this.#make(path);
    }
  }

  #make(folder: string): void {
    const mode = this.#modes.get(folder);
    mkdirSync(folder, { mode });
    // The umask may have taken bits away.
    if (mode !== undefined) chmodSync(folder, mode);
  }

  #remove(folder: string): void {
    if (this.#made.has(folder) && !this.inTheWayOf(folder)) removeIfEmpty(folder);
  }
}
