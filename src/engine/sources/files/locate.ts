// Turns a path as the model wrote it into one file of the workspace, or outside it.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, isAbsolute, join, normalize, relative, resolve, sep } from 'node:path';
import * as z from 'zod';
import type { Rating } from '../../conversation/events.ts';
import { isInside } from '../../safety/paths.ts';
import type { ToolContext } from '../../tools/tool.ts';
import { forwardSlashes, fromShell, isForeignShare } from './disk-view.ts';
import { realPath } from './real-path.ts';

/** Left undescribed, small models make up absolute paths. */
export const filePath = z.string().describe('Relative path');

export interface Place {
  /** Absolute, with links followed, but under its workspace folder as the editor spells that. */
  path: string;
  /** The short form, which leads back to the same file. */
  label: string;
  read: Rating;
  edit: Rating;
}

export function locate(given: string, { folders, surroundings }: ToolContext): Place {
  const asked = absolutePath(given, folders);
  const target = { path: forwardSlashes(asked) };
  return {
    ...follow(asked, folders),
    read: surroundings.rateRead(target),
    edit: confined(surroundings.rateWrite(target)),
  };
}

/** Where an absolute path leads now. */
export function follow(asked: string, folders: string[]): Pick<Place, 'path' | 'label'> {
  const real = realPath(asked);
  const roots = folders.map((folder) => ({ folder, real: realPath(folder) }));
  const root = roots.find((root) => isInside(real, root.real));
  const path = root ? join(root.folder, relative(root.real, real)) : real;
  return { path, label: root ? labelOf(path, root.folder, folders) : path };
}

/** With links followed, so that the user is shown where a command really runs. */
export function folderAt(given: string, folders: string[]): string {
  return follow(absolutePath(given, folders), folders).path;
}

/** A command that writes past `write.allow` asks, but an edit there is not even proposed. */
export function confined(rating: Rating): Rating {
  return rating.reason.code === 'edits-not-allowed' ? { ...rating, level: 'refused' } : rating;
}

/** Says that nothing is at `path` and, if it looks made up, how to give a real one. */
export function missing(path: string, folders: string[], advice: string): Error {
  const madeUp = folders.length > 0 && !folders.some((folder) => isInside(path, folder));
  const relativeAdvice = `Try again with a relative path, such as "${basename(path)}" or ".".`;
  return new Error(`${path} does not exist. ${madeUp ? relativeAdvice : advice}`.trimEnd());
}

/** With several workspace folders, a relative path may start with a folder's name. */
export function absolutePath(given: string, folders: string[]): string {
  if (given.includes('\0')) throw new Error('A path cannot hold a NUL character.');
  if (isForeignShare(given, folders)) {
    throw new Error(
      `${given} is on a network share outside the workspace. Only a command can use it.`,
    );
  }
  if (/^~($|[\\/])/.test(given)) return walk(homedir(), given.slice(2));
  if (isAbsolute(given)) return walk(fromShell(given));
  if (folders.length <= 1) return walk(folders[0] ?? homedir(), given);

  const [first, ...rest] = normalize(given).split(sep);
  const named = folders.filter((folder) => basename(folder) === first);
  const choices = named.length
    ? named.map((folder) => resolve(folder, ...rest))
    : [...new Set(folders.map((folder) => walk(folder, given)))];
  const existing = choices.filter((choice) => existsSync(choice));
  const [only, ...others] = existing.length ? existing : choices;
  if (only && others.length === 0) return only;
  const trouble = existing.length ? 'is in several' : 'is in none';
  const paths = [only, ...others].join(' or ');
  throw new Error(`${given} ${trouble} of the workspace folders. Say which you mean: ${paths}`);
}

/** As `resolve`, but a `..` after a link climbs from where that leads, as it does for a command. */
function walk(...parts: string[]): string {
  const path = parts.join(sep);
  const climb = /^.*\/\.\.(?=\/|$)/s.exec(path)?.[0];
  return climb ? resolve(realPath(climb) + path.slice(climb.length)) : resolve(path);
}

function labelOf(path: string, folder: string, folders: string[]): string {
  const name = basename(folder);
  if (folders.filter((other) => basename(other) === name).length > 1) return path;
  const label = join(folders.length > 1 ? name : '.', relative(folder, path));
  return label.replaceAll(sep, '/').replace(/^~($|\/)/, './$&');
}
