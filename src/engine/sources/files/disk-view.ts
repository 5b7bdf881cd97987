// Looks at the disk for a rating. What cannot be seen is absent, as it is for the command.
import { type Dirent, readdirSync, type Stats, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { sep } from 'node:path';
import { linkTrail } from './real-path.ts';

const MAX_NAMES = 50_000;
const MAX_MS = 1000;

/** Ratings know paths by forward slashes, as Git Bash does. */
export function forwardSlashes(path: string): string {
  return sep === '/' ? path : path.replaceAll(sep, '/');
}

/** Git Bash writes C:/Users as /c/Users. */
export function fromShell(path: string, platform = process.platform): string {
  if (platform !== 'win32') return path;
  const drive = /^(?:(?:\/proc)?\/cygdrive)?\/([a-z])(?:\/|$)/i;
  return path.replace(drive, (_, letter: string) => `${letter.toUpperCase()}:/`);
}

/** The `host/share` of a path such as \\host\share\a, in lower case. */
function shareOf(path: string): string | undefined {
  const share = /^(?:[\\/]{2,}|[\\/](?=\?\?))([^\\/]*)[\\/]*([^\\/]*)/.exec(path);
  return share ? `${share[1]}/${share[2]}`.toLowerCase() : undefined;
}

/**
 * On Windows, even to look at a share is to contact its host and to sign in there. So none is looked
 * at but those that `folders` or the user's home lie on, also by way of a mapped drive.
 */
export function isForeignShare(path: string, folders: string[]): boolean {
  const share = process.platform === 'win32' ? shareOf(path) : undefined;
  if (share === undefined) return false;
  const isOnShare = (own: string): boolean => shareOf(own) === share;
  const own = [...folders, homedir()];
  return !own.some(isOnShare) && !own.flatMap(linkTrail).some(isOnShare);
}

export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Gives undefined once it has listed too much, or for too long. */
export type Lister = (folder: string) => Dirent[] | undefined;

export function boundedLister(): Lister {
  const deadline = performance.now() + MAX_MS;
  let names = 0;
  return (folder) => {
    if (names > MAX_NAMES || performance.now() > deadline) return undefined;
    try {
      const entries = readdirSync(folder, { withFileTypes: true });
      names += entries.length;
      return names > MAX_NAMES ? undefined : entries;
    } catch {
      return [];
    }
  };
}
