// Bounds how much of the disk one command line can make the rater look at.
import type { Rating } from '../../conversation/events.ts';
import { unknownPath } from '../paths.ts';
import type { PathTarget, Surroundings } from '../surroundings.ts';

const MAX_FILES = 2000;
/** Patterns and whole folders, of which each can take a second. */
const MAX_WIDE = 200;
const MAX_MS = 2000;

/** Looks at each thing once. Past the bounds, nothing is known of a path. */
export function withBoundedLooks(surroundings: Surroundings): Surroundings {
  const deadline = performance.now() + MAX_MS;
  const left = { files: MAX_FILES, wide: MAX_WIDE };
  const seen = new Map<string, unknown>();

  function look<Result>(
    key: string,
    kind: keyof typeof left,
    see: () => Result,
  ): Result | undefined {
    if (!seen.has(key) && left[kind]-- > 0 && performance.now() < deadline) seen.set(key, see());
    return seen.get(key) as Result | undefined;
  }

  function rate(access: 'rateRead' | 'rateWrite', target: PathTarget): Rating {
    const kind = target.glob || target.deep ? 'wide' : 'files';
    const rating = look(access + JSON.stringify(target), kind, () => surroundings[access](target));
    return rating ?? unknownPath(target.path);
  }

  return {
    ...surroundings,
    resolve: (path) => look(`resolve ${path}`, 'files', () => surroundings.resolve(path)) ?? path,
    expand: (pattern) => look(`expand ${pattern}`, 'wide', () => surroundings.expand(pattern)),
    rateRead: (target) => rate('rateRead', target),
    rateWrite: (target) => rate('rateWrite', target),
  };
}
