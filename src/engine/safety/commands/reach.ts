// How much of the machine is lost with a file and all that is under it.
import { posix } from 'node:path';
import { anyOf } from '../../regexps.ts';
import { literal } from '../path-patterns.ts';
import type { PathTarget, Surroundings } from '../surroundings.ts';
import type { Place } from './shell/place.ts';
import { NAME, UNSET, type Value, withSamples } from './shell/values.ts';
import { ABSOLUTE, targetOf } from './targets.ts';

/** `unsure` is the root or the home folder, but only if a `cd` has failed. */
export type Reach = 'root' | 'home' | 'system' | 'unsure';

/** Also a drive, as Windows or Git Bash writes it. */
const ROOT = /^(\/|[a-z]:\/?|\/[a-z])$/i;
const ALL_HOMES = /^\/(home|Users)$/;
const SYSTEM_FOLDER = anyOf([
  /^\/(bin|boot|dev|etc|lib(32|64)?|opt|proc|sbin|srv|sys)$/,
  /^\/(usr(\/(s?bin|lib))?|var(\/lib)?)$/,
  /^\/(home|Users)(\/[^/]+)?$/,
  /^\/(System|Library|Applications)$/,
]);
/** To empty these is routine, even if a throw-away home is in there. */
const TEMPORARY = /^(\/private)?(\/var)?\/tmp(\/|$)/;
/** Last parts of a pattern that match all there is, such as `*`, `?*` and `[!.]*`. */
const ALL_NAMES = /^(\?\*+|\*+\??|\[[!^]\.\]\*|\[a-z(A-Z)?\]\*)$/;
/** The same for dot files, such as `.*`, `.??*` and `.[!.]*`. */
const ALL_DOT_FILES = /^\.(\[[!^]\.\]|\?+)?\*$/;

export function reachOf(file: Value, place: Place): Reach | undefined {
  if (file.found) {
    if (!file.found.everything) return undefined;
    const reaches = file.found.roots.map((root) => reachOf(root, place));
    return (['root', 'home', 'system'] as const).find((reach) => reaches.includes(reach));
  }
  const text = likeliest(file.text);
  const target =
    text && targetOf({ text, pattern: file.pattern && likeliest(file.pattern) }, place);
  if (!target) return undefined;
  const reach = reachOfTarget(target, place);
  const isGuess = place.scope.strayed && !ABSOLUTE.test(text);
  return isGuess && (reach === 'root' || reach === 'home') ? 'unsure' : reach;
}

/** With the likeliest text in place of what is not known. A name under /home is the user's. */
function likeliest(text: string): string {
  return withSamples(text).replaceAll(UNSET, '').replaceAll(NAME, 'user');
}

function reachOfTarget({ path, glob }: PathTarget, { surroundings }: Place): Reach | undefined {
  const names = posix.normalize(path).replace(/\/$/, '').split('/');
  const depth = names.length;
  while (glob && ALL_NAMES.test(names.at(-1) ?? '')) names.pop();
  const joined = names.join('/') || '/';
  const plain = glob ? literal(joined) : joined;
  // A link is followed only where a slash comes after it.
  const isFollowed = names.length < depth || /\/\.?$/.test(path);
  const folders = isFollowed ? [plain, surroundings.resolve(plain)] : [plain];

  if (folders.some((folder) => ROOT.test(folder))) return 'root';
  if (folders.some((folder) => holdsHome(folder, surroundings))) return 'home';
  if (ALL_HOMES.test(plain)) return 'home';
  const isDotFiles = glob && ALL_DOT_FILES.test(names.at(-1) ?? '');
  if (isDotFiles && holdsHome(posix.dirname(plain), surroundings)) return 'system';
  return folders.some((folder) => SYSTEM_FOLDER.test(folder)) ? 'system' : undefined;
}

function holdsHome(folder: string, surroundings: Surroundings): boolean {
  const user = surroundings.variable('USER') || 'user';
  const own = surroundings.home;
  const homes = [own, surroundings.resolve(own), '/root', `/home/${user}`];
  if (homes.includes(folder)) return true;
  return !TEMPORARY.test(folder) && homes.some((home) => home.startsWith(`${folder}/`));
}
