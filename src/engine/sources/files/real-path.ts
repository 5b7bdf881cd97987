import { existsSync, lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, join, parse, resolve, sep } from 'node:path';

/** As many as Linux follows. */
const MAX_LINKS = 40;
/** Other ways to the root, which cannot be read as links: a process's view, and that of macOS. */
const ROOT_ALIAS = /^\/(proc\/[^/]+(\/task\/[^/]+)?\/root|System\/Volumes\/Data)$/;
/** These depend on who follows them, so they stay in the trail even if a `..` comes next. */
const PROCESS_LINK = /^\/(proc\/.+\/cwd|(proc\/.+|dev)\/fd\/\d+)$/;

/** Follows every symlink, also on the way to a file that does not exist yet. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOTDIR') throw new Error(`${path} leads through a file, not a folder.`);
    if (code !== 'ENOENT') throw error;
    return realOf(path);
  }
}

/** As `realPath`, but never fails. */
export function realOf(path: string): string {
  return linkTrail(path).at(-1) ?? path;
}

/** The path, what each link on its way makes of it, and last its real name. Never fails. */
export function linkTrail(path: string): string[] {
  if (existingRealPath(path) === path && !path.startsWith('/System/')) return [path];
  const trail = new Set([resolve(path)]);
  let [reached, ahead] = split(path, sep);
  let links = 0;
  while (ahead.length > 0 && links < MAX_LINKS) {
    // One name at a time, so that a `..` climbs from where the link before it leads.
    reached = join(reached, ahead.shift() ?? '');
    if (PROCESS_LINK.test(reached)) trail.add([reached, ...ahead].join(sep));
    const target = ROOT_ALIAS.test(reached) ? '/' : linkTarget(reached);
    if (target === undefined) continue;
    const [start, names] = split(target, dirname(reached));
    reached = start;
    ahead = [...names, ...ahead];
    trail.add(resolve(reached, ...ahead));
    links++;
  }
  const real = asOnDisk(resolve(reached, ...ahead));
  trail.delete(real);
  return [...trail, real];
}

function split(path: string, from: string): [start: string, names: string[]] {
  const { root } = parse(path);
  return [resolve(from, root), path.slice(root.length).split(sep === '/' ? '/' : /[\\/]/)];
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
