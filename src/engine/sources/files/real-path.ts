import { lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, join, sep, isAbsolute } from 'node:path';

/** Follows every symlink, also on the way to a file that does not exist yet. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOTDIR') throw new Error(`${path} leads through a file, not a folder.`);
    if (code !== 'ENOENT' || dirname(path) === path) throw error;
  }
  const folder = realPath(dirname(path));
  const missing = join(folder, basename(path));
  if (!lstatSync(missing, { throwIfNoEntry: false })?.isSymbolicLink()) return missing;
  // Not `join`, which would drop a `..` before the link in front of it is followed.
  const target = readlinkSync(missing);
  return realPath(isAbsolute(target) ? target : folder + sep + target);
}
