// Rates what a command does to a file. The surroundings judge the path; this adds what only a
// command can do, such as overwrite a disk or wipe a folder.
import { posix } from 'node:path';
import type { Rating } from '../../conversation/events.ts';
import { isAbove } from '../levels.ts';
import { below } from '../paths.ts';
import type { PathTarget } from '../surroundings.ts';
import { type Effect, effectOf, type Finding, levelOf } from './effects.ts';
import { rateNamedFiles } from './named-files.ts';
import { type Place, spend } from './shell/place.ts';
import {
  escapePattern,
  type Found,
  hasMarks,
  known,
  NAME,
  NUMBER,
  PATH,
  UNKNOWN,
  UNSET,
  type Value,
  withSamples,
} from './shell/values.ts';

const ABSOLUTE = /^([a-z]:)?\//i;
const WHOLE_NUMBER = new RegExp(`/${NUMBER}(?=/|$)`, 'g');
const VAGUE = new RegExp(`[${NUMBER}${NAME}]`);
/** Only an administrator, or the user, puts settings there. */
const OWN_SETTINGS = /^(\/usr\/local|\/opt\/homebrew)?\/(etc|nginx\/conf)\/|^~\/\.kube\//;
const EMPTY_SOURCE = /^(-|\/dev\/(null|zero|u?random|stdin|fd\/(0|63)))$/;
const SINK = /^\/dev\/(null|stdout|stderr|fd\/([12]|63))$/;
const SOCKET = /^\/dev\/(tcp|udp)\//;
const DISK =
  /^\/dev\/(([shv]|xv)d[a-z*?[]|[shv]d$|nvme|mmcblk|md[\d/]|dm-|r?disk|root$|nbd|rbd|dasd|a?da\d|\*|(?!shm|fd|pts|tcp|udp|mqueue|hugepages|input|snd|net|bus|dri|serial)[^/]+\/.)/;
const SYSTEM_FOLDER =
  /^\/(bin|boot|dev|etc|lib(32|64)?|opt|proc|sbin|srv|sys|usr(\/(s?bin|lib))?|var(\/lib)?|(home|Users)(\/[^/]+)?|System|Library|Applications)$/;
/** To empty these is routine, even if a throw-away home is in there. */
const TEMPORARY = /^(\/private)?(\/var)?\/tmp(\/|$)/;
/** Last parts of a pattern that match all there is. */
const ALL_NAMES = /^(\?\*+|\*+\??|\[[!^]\.\]\*|\[a-z(A-Z)?\]\*)$/;

/** What the rules for paths found, as an effect of a command. */
const PATH_EFFECTS: Partial<Record<Rating['reason']['code'], Effect>> = {
  'reads-credentials': 'shows-credentials',
  'reads-hidden': 'shows-private',
  'reads-home': 'shows-private',
  'reads-network': 'connects',
  'reads-unchecked': 'shows-unchecked',
  'path-unknown': 'unknown-file',
  'edits-unchecked': 'unknown-file',
  'edits-outside': 'writes-outside',
};

/** How much of the machine a file stands for, if all that is under it is meant. */
export type Reach = 'root' | 'home' | 'system' | 'unsure';

export function worst(findings: Finding[]): Finding {
  let result: Finding = 'only-reads';
  for (const each of findings) {
    // Among equals, that a private file is read is what the user would least expect.
    const isTelling = levelOf(each) === levelOf(result) && effectOf(each) === 'shows-private';
    if (isTelling || isAbove(levelOf(each), levelOf(result))) result = each;
  }
  return result;
}

/** Whether the shell has left the workspace or, on another machine, the folder it starts in. */
export function isAway({ scope: { cwd }, surroundings }: Place): boolean {
  if (cwd === undefined) return true;
  if (surroundings.folders.length === 0) return cwd !== surroundings.home;
  const real = surroundings.resolve(cwd);
  return surroundings.folders.every((folder) => below(real, folder) === undefined);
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
  // A name that is all digits is like any other such. A part of a name could complete any name.
  const plain = text.replace(WHOLE_NUMBER, '/1');
  const glob = pattern !== undefined || VAGUE.test(plain);
  const written = glob ? (pattern ?? escapePattern(text)).replace(WHOLE_NUMBER, '/1') : plain;
  // `..` stays, as where it leads depends on the links before it.
  const path = written
    .split(VAGUE)
    .join('*')
    .replace(/\/(\.?\/)+/g, '/');
  return hasMarks(path) ? undefined : { path, glob };
}

/** The folders that a value can stand for, if they can be told. */
export function foldersOf(folder: Value, place: Place): string[] | undefined {
  const target = targetOf(folder, place);
  if (!target || hasMarks(folder.text)) return undefined;
  return target.glob ? place.surroundings.expand(target.path) : [target.path];
}

/** The files under `roots`, as a program would list them. */
export function filesUnder(roots: Value[], place: Place, filter?: Partial<Found>): Value {
  const found = { roots: roots.map((root) => absolute(root, place)), names: [], ...filter };
  return { text: PATH, found, many: true };
}

/** As it is if the programs that give its numbers and names fail. */
function withoutVague({ text, pattern }: Value): Value {
  return { text: text.split(VAGUE).join(''), pattern: pattern?.split(VAGUE).join('') };
}

/** The files that a value stands for. */
function filesOf(file: Value): Value[] {
  if (!file.found) return VAGUE.test(file.text) ? [file, withoutVague(file)] : [file];
  const { roots, names } = file.found;
  const named = (root: Value, name: string): Value => ({
    text: `${root.text}/${name}`,
    pattern: `${root.pattern ?? escapePattern(root.text)}/${name}`,
  });
  return roots.flatMap((root) => [root, ...names.map((name) => named(root, name))]);
}

function findingOf({ level, reason }: Rating, { path }: PathTarget, otherwise: Effect): Finding {
  const effect = PATH_EFFECTS[reason.code] ?? otherwise;
  return { effect, level, path: String(reason.args?.path ?? posix.normalize(path)) };
}

/** For showing a file's contents, or with `deep` those of all files under it. */
export function rateReading(file: Value, place: Place, deep = false): Finding {
  if (EMPTY_SOURCE.test(file.text)) return 'only-reads';
  const names = file.found?.onlyNamed && !deep ? file.found.names : undefined;
  const findings = filesOf(file).map((each): Finding => {
    if (SOCKET.test(each.text)) return 'connects';
    const target = targetOf(each, place);
    if (!target) return 'unknown-file';
    if (DISK.test(posix.normalize(target.path))) return 'reads-secrets';
    const isRoot = file.found?.roots.includes(each);
    const rating =
      isRoot && names && !target.glob
        ? rateNamedFiles(target.path, names, place.surroundings)
        : place.surroundings.rateRead({ ...target, deep: isRoot ?? deep });
    return rating.level === 'safe' ? 'only-reads' : findingOf(rating, target, 'shows-private');
  });
  return worst(findings);
}

/** A count or a checksum gives little away, so only a credential file that is named asks. */
export function rateMeasuring(file: Value, place: Place): Finding {
  if (known(absolute(file, place)) === undefined) return 'only-reads';
  const finding = rateReading(file, place);
  return levelOf(finding) === 'high' ? finding : 'only-reads';
}

export function rateSettings(file: Value, place: Place): Finding {
  const { home, folders } = place.surroundings;
  const path = posix.normalize(known(absolute(file, place)) ?? '');
  const isProjects = folders.some((folder) => path.startsWith(`${folder}/`));
  const short = path.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
  return OWN_SETTINGS.test(short) && !isProjects ? 'only-reads' : 'runs-code';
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
    const rating = place.surroundings.rateWrite({ ...target, deep });
    return isAbove(rating.level, 'medium') ? findingOf(rating, target, 'writes-guarded') : effect;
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
  const length = names.length;
  while (glob && ALL_NAMES.test(names.at(-1) ?? '')) names.pop();
  const joined = names.join('/') || '/';
  const plain = glob ? joined.replace(/\\(.)/g, '$1') : joined;
  // A link is followed only where a slash comes after it.
  const isFollowed = names.length < length || /\/\.?$/.test(path);
  const folders = isFollowed ? [plain, surroundings.resolve(plain)] : [plain];

  if (folders.some((folder) => /^(\/|[a-z]:\/?|\/[a-z])$/i.test(folder))) return 'root';
  const homes = [surroundings.home, surroundings.resolve(surroundings.home), '/root'];
  homes.push(`/home/${surroundings.variable('USER') || 'user'}`);
  const holdsHome = (folder: string): boolean =>
    homes.some(
      (home) => home === folder || (home.startsWith(`${folder}/`) && !TEMPORARY.test(folder)),
    );
  if (folders.some(holdsHome) || /^\/(home|Users)$/.test(plain)) return 'home';
  const isDotFiles = glob && /^\.(\[[!^]\.\]|\?+)?\*$/.test(names.at(-1) ?? '');
  if (isDotFiles && holdsHome(posix.dirname(plain))) return 'system';
  return folders.some((folder) => SYSTEM_FOLDER.test(folder)) ? 'system' : undefined;
}
