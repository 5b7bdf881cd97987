// What a pattern or a whole folder gives away by its name, before anyone looks at the disk.
import { posix } from 'node:path';
import type { Rating } from '../conversation/events.ts';
import { isCredential, usualPlaces } from './credential-files.ts';
import { literal, reaches } from './path-patterns.ts';
import { below, rated } from './paths.ts';
import type { PathTarget } from './surroundings.ts';

/** Undefined unless the target aims at credentials, or covers a place where they usually are. */
export function rateAim({ path, glob, deep }: PathTarget, home: string): Rating | undefined {
  const covers = (place: string): boolean =>
    glob ? reaches(path, place, deep) : Boolean(deep) && below(place, path) !== undefined;
  const place = usualPlaces(home).find(covers);
  if (place) return rated('high', 'reads-credentials', place);
  const shortest = glob && posix.normalize(literal(path).replaceAll('*', ''));
  return shortest && isCredential(shortest) ? rated('high', 'reads-credentials', path) : undefined;
}
