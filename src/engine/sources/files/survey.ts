// Rates all that is under a folder, for commands such as `grep -r`.
import type { Rating } from '../../conversation/events.ts';
import { telltaleOf } from '../../safety/credential-files.ts';
import { isAbove, riskiest } from '../../safety/levels.ts';
import { list } from '../../safety/list.ts';
import type { Names } from '../../safety/paths.ts';
import { forwardSlashes, fromShell, type Lister, statOf } from './disk-view.ts';
import { IGNORE_FILE } from './hidden.ts';
import { linkTrail } from './real-path.ts';

/** Published packages and what tools make of the sources: vast, and none of the user's secrets. */
const NOT_ENTERED = new Set(
  list(`node_modules bower_components .pnpm-store .venv venv site-packages __pycache__ .tox
    .mypy_cache .git .hg .svn`),
);

export interface Survey {
  rating: Rating;
  /** False if the folder was too large to see all of it. */
  complete: boolean;
  /** When each folder and file that the rating rests on was last changed. */
  stamps: Map<string, number | undefined>;
}

export function namesOf(path: string): Names {
  const trail = linkTrail(fromShell(path)).map(forwardSlashes);
  if (!statOf(trail.at(-1) ?? path)?.isDirectory()) return trail;
  return trail.map((name) => (name.endsWith('/') ? name : `${name}/`));
}

/** Follows links, as `grep -R` does. Stops at the first file that is rated high. */
export function survey(top: Names, rate: (names: Names) => Rating, entriesOf: Lister): Survey {
  const stamps = new Map(ignoreFilesAbove(top).map((path) => [path, changedAt(path)]));
  let rating = rate(top);
  const folders = [top];
  for (const names of folders) {
    if (isAbove(rating.level, 'medium')) break;
    const real = names.at(-1) ?? '';
    if (stamps.has(real) || NOT_ENTERED.has(real.split('/').at(-2) ?? '')) continue;
    stamps.set(real, changedAt(real));
    const entries = entriesOf(real);
    if (!entries) return { rating, complete: false, stamps };
    for (const entry of entries) {
      const path = real + entry.name;
      if (entry.name === IGNORE_FILE || telltaleOf(path)) stamps.set(path, changedAt(path));
      const spelled = names.map((name) => name + entry.name + (entry.isDirectory() ? '/' : ''));
      const child = entry.isSymbolicLink() ? throughLink(spelled, namesOf(path)) : spelled;
      rating = riskiest(rating, [rate(child)]);
      if (child.at(-1)?.endsWith('/')) folders.push(child);
    }
  }
  return { rating, complete: true, stamps };
}

/** Whether a new survey would see the same. A file's new name changes its folder's stamp. */
export function isCurrent({ stamps }: Survey): boolean {
  for (const [path, stamp] of stamps) if (changedAt(path) !== stamp) return false;
  return true;
}

/** NaN, which equals nothing, while a second change could still fall into the same clock tick. */
function changedAt(path: string): number | undefined {
  const time = statOf(path)?.ctimeMs;
  return time !== undefined && Date.now() - time < 50 ? NaN : time;
}

function throughLink(spelled: Names, onward: Names): Names {
  const slash = onward.at(-1)?.endsWith('/') ? '/' : '';
  return [...spelled.slice(0, -1).map((name) => name + slash), ...onward];
}

function ignoreFilesAbove(names: Names): string[] {
  return names.flatMap((name) =>
    [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index + 1) + IGNORE_FILE),
  );
}
