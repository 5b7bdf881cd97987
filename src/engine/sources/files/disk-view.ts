// Looks at the disk for a rating. What cannot be seen is absent, as it is for the command.
import { type Dirent, readdirSync, type Stats, statSync } from 'node:fs';
import { sep } from 'node:path';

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
