// What an installed package holds.
import { existsSync, globSync, readFileSync } from 'node:fs';
import { join, posix, relative } from 'node:path';

const RELATIVE_IMPORT = /(?:from|import\(?)\s*"(\.\.?\/[^"]+\.js)"/g;

/**
 * Sorted, and without the packages that npm has put there. Chunks are left out too: one build makes
 * them for all entries, so each package has a few that only the other needs.
 */
export function filesIn(folder) {
  return globSync('**/{*,.*}', { cwd: folder, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .filter((path) => !/^node_modules\/|^dist\/chunks\/.*\.js$/.test(path))
    .sort();
}

/** Of all that these files import, at once or on use, what is not there. */
export function missingImports(folder, entries) {
  const imported = new Set(entries);
  const missing = [];
  for (const path of imported) {
    if (!existsSync(join(folder, path))) {
      missing.push(path);
      continue;
    }
    for (const [, target] of readFileSync(join(folder, path), 'utf8').matchAll(RELATIVE_IMPORT)) {
      imported.add(posix.join(posix.dirname(path), target));
    }
  }
  return missing;
}
