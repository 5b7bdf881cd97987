// What an installed package holds.
import { existsSync, globSync, readFileSync } from 'node:fs';
import { join, posix, relative } from 'node:path';

const RELATIVE_IMPORT = /(?:from|import\(?)\s*"(\.\.?\/[^"]+\.js)"/g;

/** Sorted, and without the packages that npm has put there or the chunks, whose names change. */
export function filesIn(folder) {
  return globSync('**/{*,.*}', { cwd: folder, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .filter((path) => !/^node_modules\/|^dist\/chunks\/.*\.js$/.test(path))
    .sort();
}

/** These files and all that they import, at once or on use. */
function importsOf(folder, entries) {
  const imported = new Set(entries);
  for (const path of imported) {
    if (!existsSync(join(folder, path))) continue;
    for (const [, target] of readFileSync(join(folder, path), 'utf8').matchAll(RELATIVE_IMPORT)) {
      imported.add(posix.join(posix.dirname(path), target));
    }
  }
  return imported;
}

export function missingImports(folder, entries) {
  return [...importsOf(folder, entries)].filter((path) => !existsSync(join(folder, path)));
}

export function unusedChunks(folder, entries) {
  const imported = importsOf(folder, entries);
  return globSync('dist/chunks/*.js', { cwd: folder }).filter((path) => !imported.has(path));
}
