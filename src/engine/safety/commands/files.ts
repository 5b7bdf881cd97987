// Rates what a command does to a file. The surroundings judge the path; this adds what only a
// command can do, such as overwrite a disk or wipe a folder.
import { posix } from 'node:path';
import type { Rating } from '../../conversation/events.ts';
import { anyOf } from '../../regexps.ts';
import { isAbove } from '../levels.ts';
import type { PathTarget } from '../surroundings.ts';
import { type Effect, type Finding, levelOf, worst } from './effects.ts';
import { rateNamedFiles } from './named-files.ts';
import { type Reach, reachOf } from './reach.ts';
import type { Place } from './shell/place.ts';
import { known, type Value } from './shell/values.ts';
import { absolute, filesOf, targetOf } from './targets.ts';

/** Only an administrator, or the user, puts settings there. */
const OWN_SETTINGS = /^(\/usr\/local|\/opt\/homebrew)?\/(etc|nginx\/conf)\/|^~\/\.kube\//;
/** Descriptor 63 is that of `<(…)` and `>(…)`, whose commands are rated by themselves. */
const EMPTY_SOURCE = /^(-|\/dev\/(null|zero|u?random|stdin|fd\/(0|63)))$/;
const SINK = /^\/dev\/(null|stdout|stderr|fd\/([12]|63))$/;
const SOCKET = /^\/dev\/(tcp|udp)\//;
const KERNEL = /^\/(proc\/sysrq-trigger|dev\/(k?mem|port))$/;
const DISK = anyOf([
  /^\/dev\/(([shv]|xv)d[a-z*?[]|[shv]d$|\*)/,
  /^\/dev\/(nvme|mmcblk|md[\d/]|dm-|r?disk|root$|nbd|rbd|dasd|a?da\d)/,
  // A volume group can have any name, so any other folder is taken for one.
  /^\/dev\/(?!shm|fd|pts|tcp|udp|mqueue|hugepages|input|snd|net|bus|dri|serial)[^/]+\/./,
]);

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

const WIPE_EFFECTS: Record<Reach, Effect> = {
  root: 'wipes-root',
  home: 'wipes-home',
  system: 'breaks-system',
  unsure: 'may-wipe',
};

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
    if (KERNEL.test(target.path)) return 'breaks-system';
    const rating = place.surroundings.rateWrite({ ...target, deep });
    return isAbove(rating.level, 'medium') ? findingOf(rating, target, 'writes-guarded') : effect;
  });
  return worst([effect, ...findings]);
}

/** For deleting a file and all that is under it. */
export function rateWiping(file: Value, place: Place): Finding {
  const reach = reachOf(file, place);
  return reach ? WIPE_EFFECTS[reach] : 'deletes';
}

export function isDisk(file: Value, place: Place): boolean {
  const path = targetOf(file, place)?.path;
  if (path === undefined) return DISK.test(file.text);
  return DISK.test(posix.normalize(path)) || DISK.test(place.surroundings.resolve(path));
}
