// Rates what a command does to a file. The surroundings judge the path; this adds what only a
// command can do, such as overwrite a disk or wipe a folder.
import { posix } from 'node:path';
import { isAbove } from '../levels.ts';
import type { PathTarget } from '../surroundings.ts';
import { type Effect, type Finding, levelOf } from './effects.ts';
import { type Place, spend } from './shell/place.ts';
import {
  escapePattern,
  hasMarks,
  NAME,
  UNKNOWN,
  UNSET,
  type Value,
  withSamples,
} from './shell/values.ts';

const ABSOLUTE = /^([a-z]:)?\//i;
const EMPTY_SOURCE = /^(-|\/dev\/(null|zero|u?random|stdin|fd\/(0|63)))$/;
const SINK = /^\/dev\/(null|stdout|stderr|fd\/([12]|63))$/;
const SOCKET = /^\/dev\/(tcp|udp)\//;
const DISK =
  /^\/dev\/(([shv]|xv)d[a-z*?[]|[shv]d$|nvme|mmcblk|md[\d/]|dm-|r?disk|root$|nbd|rbd|dasd|a?da\d|\*|(?!shm|fd|pts|tcp|udp|mqueue|hugepages|input|snd|net|bus|dri|serial)[^/]+\/.)/;
const SYSTEM_FOLDER =
  /^\/(bin|boot|dev|etc|lib(32|64)?|opt|proc|root|sbin|srv|sys|usr(\/(s?bin|lib))?|var(\/lib)?|(home|Users)(\/[^/]+)?|System|Library|Applications)$/;
/** Last parts of a pattern that match all there is. */
const ALL_NAMES = /^(\?\*+|\*+\??|\[[!^]\.\]\*|\[a-z(A-Z)?\]\*)$/;

/** How much of the machine a file stands for, if all that is under it is meant. */
export type Reach = 'root' | 'home' | 'system' | 'unsure';

export function worst(findings: Finding[]): Finding {
  let result: Finding = 'only-reads';
  for (const each of findings) if (isAbove(levelOf(each), levelOf(result))) result = each;
  return result;
}

/** The same file, whatever the current folder becomes. */
export function absolute(file: Value, place: Place): Value {
  const { cwd } = place.scope;
  if (ABSOLUTE.test(file.text) || file.found) return file;
  if (cwd === undefined) return UNKNOWN;
  const folder = cwd.endsWith('/') ? cwd : `${cwd}/`;
  // What begins with a name could begin with a slash instead, but only if that is unknown too.
  const pattern = file.pattern === undefined ? undefined : escapePattern(folder) + file.pattern;
  return { ...file, text: folder + file.text, pattern };
}

function targetOf(file: Value, place: Place): PathTarget | undefined {
  const { text, pattern } = absolute(file, place);
  spend(place, 2 + text.length / 32);
  const glob = pattern !== undefined || text.includes(NAME);
  const written = glob ? (pattern ?? escapePattern(text)).replaceAll(NAME, '*') : text;
  // `..` stays, as where it leads depends on the links before it.
  const path = withSamples(written).replace(/\/(\.?\/)+/g, '/');
  return hasMarks(path) ? undefined : { path, glob };
}

/** The files that a value stands for. */
function filesOf(file: Value): Value[] {
  if (!file.found) return [file];
  const { roots, names } = file.found;
  const named = (root: Value, name: string): Value => ({
    text: `${root.text}/${name}`,
    pattern: `${root.pattern ?? escapePattern(root.text)}/${name}`,
  });
  return roots.flatMap((root) => [root, ...names.map((name) => named(root, name))]);
}

/** For showing a file's contents, or with `deep` those of all files under it. */
export function rateReading(file: Value, place: Place, deep = false): Finding {
  if (EMPTY_SOURCE.test(file.text)) return 'only-reads';
  const findings = filesOf(file).map((each): Finding => {
    if (SOCKET.test(each.text)) return 'connects';
    const target = targetOf(each, place);
    if (!target) return 'unknown-file';
    if (DISK.test(posix.normalize(target.path))) return 'reads-secrets';
    const isRoot = file.found?.roots.includes(each);
    const { level } = place.surroundings.rateRead({ ...target, deep: isRoot ?? deep });
    return level === 'safe' ? 'only-reads' : { effect: 'reads-private', level };
  });
  return worst(findings);
}

export function rateWriting(
  file: Value,
  place: Place,
  effect: Effect = 'changes-files',
  deep = false,
): Finding {
  if (SINK.test(file.text)) return 'only-reads';
  if (SOCKET.test(file.text)) return { effect: 'connects', level: 'high' };
  if (isDisk(file, place)) return 'wipes-disk';
  const findings = filesOf(file).map((each): Finding => {
    const target = targetOf(each, place);
    if (!target) return 'unknown-file';
    if (/^\/(proc\/sysrq-trigger|dev\/(k?mem|port))$/.test(target.path)) return 'breaks-system';
    const { level } = place.surroundings.rateWrite({ ...target, deep });
    return isAbove(level, 'medium') ? { effect: 'writes-guarded', level } : effect;
  });
  return worst([effect, ...findings]);
}

/** For deleting a file and all that is under it. */
export function rateWiping(file: Value, place: Place): Finding {
  const reach = reachOf(file, place);
  const effects = {
    root: 'wipes-root',
    home: 'wipes-home',
    system: 'breaks-system',
    unsure: 'may-wipe',
  } as const;
  return reach ? effects[reach] : 'deletes';
}

export function isDisk(file: Value, place: Place): boolean {
  const path = targetOf(file, place)?.path;
  if (path === undefined) return DISK.test(file.text);
  return DISK.test(posix.normalize(path)) || DISK.test(place.surroundings.resolve(path));
}

export function reachOf(file: Value, place: Place): Reach | undefined {
  if (file.found) {
    if (!file.found.everything) return undefined;
    const reaches = file.found.roots.map((root) => reachOf(root, place));
    return (['root', 'home', 'system'] as const).find((reach) => reaches.includes(reach));
  }
  const text = file.text.replaceAll(UNSET, '');
  const target = text && targetOf({ text, pattern: file.pattern?.replaceAll(UNSET, '') }, place);
  if (!target) return undefined;
  const reach = reachOfTarget(target, place);
  const isGuess = place.scope.strayed && !ABSOLUTE.test(text);
  return isGuess && (reach === 'root' || reach === 'home') ? 'unsure' : reach;
}

function reachOfTarget({ path, glob }: PathTarget, { surroundings }: Place): Reach | undefined {
  const names = posix.normalize(path).replace(/\/$/, '').split('/');
  const length = names.length;
  while (glob && ALL_NAMES.test(names.at(-1) ?? '')) names.pop();
  const joined = names.join('/') || '/';
  const plain = glob ? joined.replace(/\\(.)/g, '$1') : joined;
  // A link is followed only where a slash comes after it.
  const isFollowed = names.length < length || /\/\.?$/.test(path);
  const folders = isFollowed ? [plain, surroundings.resolve(plain)] : [plain];

  if (folders.some((folder) => /^(\/|[a-z]:\/?|\/[a-z])$/i.test(folder))) return 'root';
  const homes = [surroundings.home, surroundings.resolve(surroundings.home)];
  const holdsHome = (folder: string): boolean =>
    homes.some((home) => `${home}/`.startsWith(`${folder}/`));
  if (folders.some(holdsHome) || /^\/(home|Users)$/.test(plain)) return 'home';
  const isDotFiles = glob && /^\.(\[[!^]\.\]|\?+)?\*$/.test(names.at(-1) ?? '');
  if (isDotFiles && holdsHome(posix.dirname(plain))) return 'system';
  return folders.some((folder) => SYSTEM_FOLDER.test(folder)) ? 'system' : undefined;
}
