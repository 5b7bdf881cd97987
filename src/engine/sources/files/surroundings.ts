// This machine, as the rules for paths need to know it.
import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { posix } from 'node:path';
import picomatch from 'picomatch';
import { belayHome } from '../../config/load.ts';
import type { Rating } from '../../conversation/events.ts';
import { telltaleOf } from '../../safety/credential-files.ts';
import { isAbove, riskiest } from '../../safety/levels.ts';
import { literal } from '../../safety/path-patterns.ts';
import {
  isOverlong,
  unknownPath,
  type Names,
  rated,
  rateRead,
  rateWrite,
  type Zones,
} from '../../safety/paths.ts';
import type { PathTarget, Surroundings } from '../../safety/surroundings.ts';
import { rateAim } from '../../safety/wide-reads.ts';
import { boundedLister, forwardSlashes, fromShell, isForeignShare, statOf } from './disk-view.ts';
import { expand } from './expand.ts';
import { hiddenTest } from './hidden.ts';
import { linkTrail, realOf } from './real-path.ts';
import { isCurrent, namesOf, type Survey, survey } from './survey.ts';

export interface Machine {
  folders: string[];
  home?: string;
  belayHome?: string;
  /** Globs, relative to a workspace folder, that confine edits. An empty list allows none. */
  writeAllow?: string[];
  /** The one that commands get. */
  environment?: NodeJS.ProcessEnv;
}

/** Reading or writing. */
interface Access {
  rate(names: Names, zones: Zones): Rating;
  unchecked(path: string): Rating;
  surveys: Map<string, Survey>;
}

/** Bash gives these a value of its own, whatever the environment says. */
const SET_BY_SHELL = [
  /^(BASH|COMP_|EPOCH|HIST|[^A-Za-z_])/,
  /^(_|BELAY_COMMAND|DIRSTACK|FUNCNAME|IFS|LINENO|(OLD)?PWD|OPT(ARG|ERR|IND)|PIPESTATUS|PS\d)$/,
  /^(E?UID|GROUPS|HOSTNAME|(HOST|MACH|OS)TYPE|PPID|S?RANDOM|REPLY|SECONDS|SHELLOPTS|SHLVL)$/,
];
/** And these, if the environment has none. */
const DEFAULTED_BY_SHELL = /^(HOME|PATH|SHELL|TERM)$/;
/** The command may have opened any folder as one of these. */
const DESCRIPTOR = /^\/(proc\/.+|dev)\/fd\//;
const MAX_TELLTALE_BYTES = 2 ** 20;

export function localSurroundings(machine: Machine): Surroundings {
  const { home = homedir(), environment = process.env } = machine;
  const fixed = {
    workspace: machine.folders.flatMap(spellings),
    home: spellings(home),
    // A program with a home of its own gets no further into the user's.
    belayHome: [...new Set([machine.belayHome ?? belayHome(), belayHome()])].flatMap(spellings),
    writeAllow: machine.writeAllow && confinement(machine.writeAllow),
    isCleared,
  };
  const zones = (): Zones => ({ ...fixed, isHidden: hiddenTest() });
  const realHome = resolve(home);
  /** It is not looked up on the disk. */
  const isOffLimits = (path: string): boolean =>
    isOverlong(path) || isForeignShare(path, fixed.workspace);
  const reading: Access = {
    rate: rateRead,
    unchecked: (path) => rated('medium', 'reads-unchecked', path),
    surveys: new Map(),
  };
  const writing: Access = {
    rate: rateWrite,
    unchecked: (path) => rated('high', 'edits-unchecked', path),
    surveys: new Map(),
  };

  return {
    home: forwardSlashes(home),
    folders: machine.folders.map(resolve),
    resolve: (path) => (isOffLimits(path) ? path : resolve(path)),
    expand: (pattern) =>
      isOffLimits(pattern) ? undefined : expand(fromShell(pattern), boundedLister()),
    variable: (name) => variable(name, environment),
    rateRead: (target) =>
      isOffLimits(target.path)
        ? unknownPath(target.path)
        : (aimOf(target, realHome) ?? rateTarget(target, reading, zones())),
    walkRater: () => walkRater(zones()),
    rateWrite: (target) =>
      isOffLimits(target.path) ? unknownPath(target.path) : rateTarget(target, writing, zones()),
  };
}

function resolve(path: string): string {
  return forwardSlashes(realOf(fromShell(path)));
}

function spellings(folder: string): string[] {
  return [...new Set(linkTrail(folder).map(forwardSlashes))];
}

function confinement(globs: string[]): Zones['writeAllow'] {
  const patterns = globs.map((glob) => glob.replace(/\/$/, '/**').replace(/^(!?)\.?\//, '$1'));
  const allowed = patterns.filter((glob) => !glob.startsWith('!'));
  const ignore = patterns.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1));
  const matches = picomatch(allowed, { dot: true, ignore });
  return { globs, matches: (path) => matches(path) };
}

function variable(name: string, environment: NodeJS.ProcessEnv): string | undefined {
  if (SET_BY_SHELL.some((names) => names.test(name))) return undefined;
  if (Object.hasOwn(environment, name)) return environment[name] ?? '';
  return DEFAULTED_BY_SHELL.test(name) ? undefined : '';
}

function isCleared(path: string): boolean {
  const telltale = telltaleOf(path);
  const stats = telltale && statOf(path);
  if (!telltale || !stats?.isFile() || stats.size > MAX_TELLTALE_BYTES) return false;
  try {
    // Without its NULs, UTF-16 reads as ASCII.
    return stats.size === 0 || !telltale.test(readFileSync(path, 'latin1').replaceAll('\0', ''));
  } catch {
    return false;
  }
}

function aimOf(target: PathTarget, home: string): Rating | undefined {
  if (!target.glob && !target.deep) return undefined;
  return rateAim(target.glob ? target : { ...target, path: resolve(target.path) }, home);
}

/** Links are followed up to the last name, which stays. */
function ownNames(path: string): Names {
  return namesOf(posix.dirname(path)).map((folder) => posix.join(folder, posix.basename(path)));
}

/** Only folders can be links here, and each is looked at once. */
function walkRater(zones: Zones): (path: string) => Rating {
  const folders = new Map<string, Names>();
  return (path) => {
    if (isOverlong(path)) return unknownPath(path);
    const folder = posix.dirname(path);
    const names = folders.get(folder) ?? namesOf(folder).map((name) => posix.join(name, '/'));
    folders.set(folder, names);
    const file = posix.basename(path);
    return rateRead(
      names.map((name) => name + file),
      zones,
    );
  };
}

function rateTarget(target: PathTarget, access: Access, zones: Zones): Rating {
  const { path, glob, deep, itself } = target;
  if (itself) return access.rate(ownNames(path), zones);
  const list = boundedLister();
  const rate = (names: Names): Rating => access.rate(names, zones);

  function rateOne(one: string): Rating {
    const names = namesOf(one);
    if (deep && names.some((name) => DESCRIPTOR.test(name))) return unknownPath(one);
    if (!deep || !names.at(-1)?.endsWith('/')) return rate(names);
    const key = names.join('\0');
    const earlier = access.surveys.get(key);
    const seen = earlier && isCurrent(earlier) ? earlier : survey(names, rate, list);
    if (!seen.complete) return riskiest(seen.rating, [access.unchecked(one)]);
    access.surveys.set(key, seen);
    return seen.rating;
  }

  if (!glob) return rateOne(path);
  const matches = expand(fromShell(path), list, true);
  // The pattern counts as a name too: `~/.ssh/*` asks whether or not anything is there.
  let worst = rate(namesOf(literal(path)));
  if (!matches) return riskiest(worst, [access.unchecked(path)]);
  for (const match of matches) {
    if (isAbove(worst.level, 'medium')) break;
    worst = riskiest(worst, [rateOne(match)]);
  }
  return worst;
}
