import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { extname, join, sep } from 'node:path';

const MAX_BYTES = 64_000;

function rulesOf(folder: string): string[] {
  const path = join(folder, 'AGENTS.md');
  if (!existsSync(path)) return [];
  // In a cloned repository, this could be a link to a key or to a device.
  const real = realpathSync(path);
  const stats = statSync(real);
  const isOwnPage = real.startsWith(realpathSync(folder) + sep) && extname(real) === '.md';
  if (!isOwnPage || !stats.isFile()) return [];
  if (stats.size > MAX_BYTES) return [`The project's rules are in ${path}. Read what you need.`];
  return [
    `The project's rules, from ${path}:\n${new TextDecoder().decode(readFileSync(real)).trim()}`,
  ];
}

/** The `AGENTS.md` at the top of each folder. */
export function projectRules(folders: string[]): string[] {
  return folders.flatMap(rulesOf);
}
