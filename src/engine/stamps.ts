// Tells whether a file has been saved, made or removed, without reading it.
import { statSync } from 'node:fs';

/** By path. */
export type Stamps = Record<string, string>;

/** The same for all links to a file, and empty if no file is there. */
export function stampOf(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile()) return '';
    return [stats.dev, stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join();
  } catch {
    // A part of the path is a file, or may not be entered.
    return '';
  }
}

/** Returns a check that looks at each file once, however many scripts import it. */
export function stampCheck(): (stamps: Stamps) => boolean {
  const seen: Stamps = {};
  return (stamps) =>
    Object.entries(stamps).every(([path, stamp]) => (seen[path] ??= stampOf(path)) === stamp);
}
