import { existsSync } from 'node:fs';
import { hasWildcard, literal, nameMatcher } from '../../safety/path-patterns.ts';
import type { Lister } from './disk-view.ts';

const MAX_MATCHES = 5000;

/**
 * The paths that bash makes of an absolute pattern, or undefined if they are too many.
 * `dots` lets `.*` match `..`, as it does before bash 5.2.
 */
export function expand(pattern: string, list: Lister, dots = false): string[] | undefined {
  if (!hasWildcard(pattern)) return [literal(pattern)];
  const [root = '', ...parts] = pattern.split('/');
  let paths = [literal(root)];
  for (const part of parts) {
    const next = hasWildcard(part)
      ? matchesIn(paths, part, list, dots)
      : paths.map((path) => `${path}/${literal(part)}`);
    if (!next) return undefined;
    paths = next;
  }
  const found = hasWildcard(parts.at(-1) ?? '') ? paths : paths.filter((path) => existsSync(path));
  return found.length > 0 ? found.sort() : [literal(pattern)];
}

function matchesIn(
  folders: string[],
  part: string,
  list: Lister,
  dots: boolean,
): string[] | undefined {
  const matches = nameMatcher(part);
  if (!matches) return undefined;
  const paths: string[] = [];
  for (const folder of folders) {
    const names = list(`${folder}/`)?.map((entry) => entry.name);
    if (!names) return undefined;
    if (dots) names.push('..');
    for (const name of names.filter(matches)) paths.push(`${folder}/${name}`);
    if (paths.length > MAX_MATCHES) return undefined;
  }
  return paths;
}
