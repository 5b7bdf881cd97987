// Rates a read of only those files under a folder that have certain names, as `--include` asks for.
import { posix } from 'node:path';
import type { Rating } from '../../conversation/events.ts';
import { riskiest } from '../levels.ts';
import { hasWildcard, literal } from '../path-patterns.ts';
import { below } from '../paths.ts';
import type { Surroundings } from '../surroundings.ts';
import type { Place } from './shell/place.ts';
import { escapePattern } from './shell/values.ts';

/** Such a name means the same to every program. */
const SIMPLE_NAME = /^(\*\.)?[\w.-]+$/;

/** Looks closer only at the folders that would ask as a whole. */
export function rateNamedFiles(
  folder: string,
  names: string[],
  surroundings: Surroundings,
): Rating {
  const whole = surroundings.rateRead({ path: folder, deep: true });
  // On another host, log files are taken to be plain wherever they are.
  const isUnseen = surroundings.folders.length === 0 && whole.reason.code === 'reads-unchecked';
  if (isUnseen && names.every((name) => name === '*.log')) {
    return surroundings.rateRead({ path: `${escapePattern(folder)}/*.log`, glob: true });
  }
  const isByName =
    whole.reason.code === 'reads-credentials' || whole.reason.code === 'reads-hidden';
  if (!isByName || !names.every((name) => SIMPLE_NAME.test(name))) return whole;
  const own = surroundings.rateRead({ path: folder });
  const start = escapePattern(folder);
  const inner = ['*/', '.*/'].map((pattern) => matches(`${start}/${pattern}`, surroundings));
  if (own.level !== 'safe' || inner.includes(undefined)) return whole;

  // To these programs, unlike the shell, a star also matches a leading dot.
  const patterns = names.flatMap((name) =>
    hasWildcard(name) ? [name, `.${name}`, name.slice(1)] : name,
  );
  return riskiest(own, [
    ...patterns.map((name) => surroundings.rateRead({ path: `${start}/${name}`, glob: true })),
    ...inner.flatMap((paths = []) =>
      paths.map((path) => rateNamedFiles(path.slice(0, -1), names, surroundings)),
    ),
  ]);
}

/** The files that match a pattern, or undefined if they cannot be seen. */
export function matches(pattern: string, surroundings: Surroundings): string[] | undefined {
  const paths = surroundings.expand(pattern);
  // A pattern that matches nothing comes back as it is.
  return paths?.length === 1 && paths[0] === literal(pattern) ? [] : paths;
}

export function upFrom(folder: string): string[] {
  const parent = posix.dirname(folder);
  return parent === folder ? [folder] : [folder, ...upFrom(parent)];
}

/** Whether a file of the workspace may match `pattern`, in the current folder or one above. */
export function isInProject(pattern: string, { scope: { cwd }, surroundings }: Place): boolean {
  if (cwd === undefined) return true;
  return upFrom(surroundings.resolve(cwd))
    .filter((folder) => surroundings.folders.some((root) => below(folder, root) !== undefined))
    .some((folder) => matches(`${escapePattern(folder)}/${pattern}`, surroundings)?.length !== 0);
}
