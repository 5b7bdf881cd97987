// All that a move or a deletion takes. A link counts as itself, and is never followed.
import { hash } from 'node:crypto';
import { accessSync, constants, lstatSync, readdirSync, type Stats } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { leavesOf } from '../../../conversation/changed-files.ts';
import { type Entry, type FileName, nameOf } from '../../../conversation/changes.ts';
import type { Rating } from '../../../conversation/events.ts';
import { isInside } from '../../../safety/paths.ts';
import { sum } from '../../../sum.ts';
import type { ToolContext } from '../../../tools/tool.ts';
import { forwardSlashes, statOf } from '../disk-view.ts';
import { absolutePath, confined, follow, missing } from '../locate.ts';
import { isInGit, statItself, typeOf } from '../places.ts';
import { realPath } from '../real-path.ts';

const MAX_ENTRIES = 1000;

export interface Spot extends FileName {
  /** Absolute, but with the links on its way not followed. */
  asked: string;
}

export interface Tree extends Spot {
  entries: Entry[];
  stats: Stats[];
  bytes: number;
  /** Differs once anything in it has changed. */
  version: string;
}

/** Follows the links on the way, but keeps the last name as it is given. */
export function spotOf(given: string, folders: string[]): Spot {
  const asked = absolutePath(given, folders);
  const name = basename(asked);
  const folder = follow(dirname(asked), folders);
  if (statOf(folder.path)?.isFile()) {
    throw new Error(`${given} leads through a file, not a folder.`);
  }
  const path = join(folder.path, name);
  if (isInGit(path) || isInGit(asked)) throw gitError(given);
  const label = folder.label === folder.path ? path : `${folder.label}/${name}`;
  return { asked, path, label: label.replace(/^\.\/(?!~)/, '') };
}

export function treeAt(given: string, { folders }: ToolContext): Tree {
  const spot = spotOf(given, folders);
  const top = statItself(spot.path);
  if (!top) throw missing(spot.path, folders, 'Find it with list_files.');
  // Undo must bring it back in the letter case that the disk has.
  const name = top.isSymbolicLink() ? spot : follow(spot.path, folders);
  const holds = (folder: string): boolean =>
    [folder, realPath(folder)].some((each) => isInside(each, name.path));
  if (folders.some(holds)) throw new Error(`${spot.path} is or holds a workspace folder.`);

  const tree = { ...spot, ...name };
  const { entries, stats } = walk(tree);
  const stamps = stats.map(({ ino, size, mtimeMs, ctimeMs }) => [ino, size, mtimeMs, ctimeMs]);
  const version = hash('sha256', JSON.stringify([tree.path, entries, stamps]), 'base64url');
  const bytes = sum(stats, (each) => (each.isFile() ? each.size : 0));
  return { ...tree, entries, stats, bytes, version: version.slice(0, 22) };
}

function walk(top: FileName): Pick<Tree, 'entries' | 'stats'> {
  const entries: Entry[] = [];
  const stats: Stats[] = [];

  function visit(name: string): void {
    const path = join(top.path, name);
    if (isInGit(path)) throw gitError(top.label);
    if (entries.length === MAX_ENTRIES) throw tooMuch(top, `${MAX_ENTRIES} files and folders`);
    const own = lstatSync(path);
    const type = typeOf(own);
    if (!type) throw new Error(`${path} is a pipe, socket or device, not a file.`);
    entries.push({ name, type, mode: own.mode & 0o7777 });
    stats.push(own);
    if (type !== 'folder') return;
    // Found out now, and not when half of it is gone.
    accessSync(path, constants.W_OK);
    for (const child of readdirSync(path).sort()) visit(name ? `${name}/${child}` : child);
  }

  accessSync(dirname(top.path), constants.W_OK);
  visit('');
  return { entries, stats };
}

export function tooMuch({ label }: FileName, limit: string): Error {
  return new Error(
    `${label} holds over ${limit}, which is more than undo keeps. If it must go, use run_command.`,
  );
}

function gitError(label: string): Error {
  return new Error(`${label} is or holds a part of .git, which is for git commands alone.`);
}

export function overtaken({ label }: FileName): Error {
  return new Error(`${label} changed while this call waited. Nothing was done. Look at it again.`);
}

/** The rating of each file as an edit, were the tree at `spot`. */
export function ratingsAt({ asked, label }: Spot, tree: Tree, context: ToolContext): Rating[] {
  return leavesOf(tree.entries).map((entry) => {
    const path = forwardSlashes(nameOf(entry, { path: asked, label }).path);
    return confined(context.surroundings.rateWrite({ path, itself: true }));
  });
}

/** Such as ` (3 files)`, for a folder. */
export function sizeOf({ entries }: Tree): string {
  const count = entries.filter(({ type }) => type !== 'folder').length;
  return entries[0]?.type === 'folder' ? ` (${count} ${count === 1 ? 'file' : 'files'})` : '';
}
