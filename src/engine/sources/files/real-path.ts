import { existsSync, lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, parse, resolve, sep } from 'node:path';

/** As many as Linux follows. */
const MAX_LINKS = 40;
/** Other ways to the root, which cannot be read as links: a process's view, and that of macOS. */
const ROOT_ALIAS = /^\/(proc\/[^/]+(\/task\/[^/]+)?\/root|System\/Volumes\/Data)$/;

/** Follows every symlink, also on the way to a file that does not exist yet. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOTDIR') throw new Error(`${path} leads through a file, not a folder.`);
    if (code !== 'ENOENT') throw error;
    return linkTrail(path).at(-1) ?? path;
  }
}

/** The path, what each link on its way makes of it, and last its real name. Never fails. */
export function linkTrail(path: string): string[] {
  if (existingRealPath(path) === path && !path.startsWith('/System/')) return [path];
  const trail: string[] = [];
  let next: string | undefined = path;
  while (next !== undefined && trail.length < MAX_LINKS) {
    trail.push(resolve(next));
    next = followFirstLink(next);
  }
  return [...new Set(trail), asOnDisk(trail.at(-1) ?? path)];
}

function followFirstLink(path: string): string | undefined {
  const { root } = parse(path);
  const names = path.slice(root.length).split(sep === '/' ? '/' : /[\\/]/);
  let reached = root;
  for (const [at, name] of names.entries()) {
    reached = join(reached, name);
    const target = ROOT_ALIAS.test(reached) ? '/' : linkTarget(reached);
    if (target === undefined) continue;
    // Not `join`, which would drop a `..` before the link in front of it is followed.
    const start = isAbsolute(target) ? [target] : [dirname(reached), target];
    return [...start, ...names.slice(at + 1)].join(sep);
  }
  return undefined;
}

function linkTarget(path: string): string | undefined {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return stats?.isSymbolicLink() ? readlinkSync(path) : undefined;
  } catch {
    return undefined;
  }
}

/** With the letter case and the long names that the disk has, as far as the path exists. */
function asOnDisk(path: string): string {
  if (dirname(path) === path) return path;
  return existingRealPath(path) ?? join(asOnDisk(dirname(path)), basename(path));
}

function existingRealPath(path: string): string | undefined {
  try {
    return existsSync(path) ? realpathSync.native(path) : undefined;
  } catch {
    return undefined;
  }
}
