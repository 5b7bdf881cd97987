// Rates access to one file, for tools and commands alike.
import { isAbsolute, relative, sep } from 'node:path';
import type { Rating } from '../conversation/events.ts';
import type { Message } from '../conversation/messages.ts';
import { isCredential } from './credential-files.ts';
import { guardedPart } from './guarded-files.ts';

/**
 * The names of one file, from the one that was given, through each link, to the real one. They are
 * absolute, normalised and with forward slashes, and those of a folder end in a slash.
 */
export type Names = string[];

/** What is known of a machine. A folder that has several names is listed under each. */
export interface Zones {
  workspace: string[];
  home: string[];
  belayHome: string[];
  writeAllow?: { globs: string[]; matches(relativePath: string): boolean };
  isHidden(path: string): boolean;
  /** The file has a credential's name, but its text shows that it is none. */
  isCleared(path: string): boolean;
}

const MAX_PATH = 4096;
const MAX_DEPTH = 128;
/** These lead somewhere else for each process, and at each moment. */
const SHIFTING = /^\/(proc\/[^/]+(\/task\/[^/]+)?\/(cwd(\/|$)|fd\/[^/]+\/.)|dev\/fd\/[^/]+\/.)/;
/** A file that some process has open. It could be any file, such as Belay's store. */
const HELD_OPEN = /^\/proc\/\d+(\/task\/[^/]+)?\/(fd|map_files)\/./;
/** Bash's own sockets, and shares on Windows. */
const NETWORK = /^\/(dev\/(tcp|udp))?\/./;
const SETTINGS_IN_HOME = /^(\.|(appdata|library)\/)/i;

/** For the system's own form of paths. A folder counts as inside itself. */
export function isInside(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** The rest of a name after `folder`, or undefined if it is not there. */
export function below(name: string, folder: string): string | undefined {
  const start = folder.endsWith('/') ? folder : `${folder}/`;
  return `${name}/`.startsWith(start) ? name.slice(start.length) : undefined;
}

/** Beyond any real path, and slow to follow. */
export function isOverlong(path: string): boolean {
  return path.length > MAX_PATH || path.split('/').length > MAX_DEPTH;
}

export function unknownPath(path: string): Rating {
  return rated('high', 'path-unknown', path.slice(0, 200));
}

export function rated(level: Rating['level'], code: Message['code'], path: string): Rating {
  return { level, reason: { code, args: { path } } };
}

export function rateRead(names: Names, zones: Zones): Rating {
  const real = names.at(-1) ?? '';
  const shifting = names.find((name) => SHIFTING.test(name) || HELD_OPEN.test(name));
  if (shifting) return unknownPath(shifting);
  const credential = credentialAmong(names, zones);
  if (credential) return rated('high', 'reads-credentials', credential);
  const hidden = names.find(zones.isHidden);
  if (hidden) return rated('medium', 'reads-hidden', hidden);
  if (inWorkspace(real, zones)) return { level: 'safe', reason: { code: 'reads-workspace' } };

  const personal = names.find((name) => isAmong(name, zones.home) && !inWorkspace(name, zones));
  if (personal) return rated('medium', 'reads-home', personal);
  const remote = names.find((name) => NETWORK.test(name));
  if (remote) return rated('medium', 'reads-network', remote);
  return { level: 'safe', reason: { code: 'reads-outside' } };
}

export function rateWrite(names: Names, zones: Zones): Rating {
  const real = names.at(-1) ?? '';
  const ways = zones.workspace.flatMap((folder) => below(real, folder) ?? []);
  if (zones.writeAllow && !ways.some(zones.writeAllow.matches)) {
    const args = { path: real, globs: zones.writeAllow.globs.join(', ') };
    return { level: 'high', reason: { code: 'edits-not-allowed', args } };
  }
  const shifting = names.find((name) => SHIFTING.test(name));
  if (shifting) return unknownPath(shifting);
  if (ways.length === 0) return { level: 'high', reason: { code: 'edits-outside' } };
  const name = names.map(guardedPart).find(Boolean);
  if (name) return { level: 'high', reason: { code: 'edits-guarded', args: { name } } };
  const credential = credentialAmong(names, zones);
  if (credential) return rated('high', 'edits-credentials', credential);
  const hidden = names.find(zones.isHidden);
  if (hidden) return rated('high', 'edits-hidden', hidden);
  if (!inWorkspace(real, zones)) return rated('high', 'edits-home', real);
  return { level: 'low', reason: { code: 'edits-workspace' } };
}

function credentialAmong(names: Names, { belayHome, isCleared }: Zones): string | undefined {
  return names.find((name) => isAmong(name, belayHome) || (isCredential(name) && !isCleared(name)));
}

/** Protected folders are known in any letter case. */
function isAmong(name: string, folders: string[]): boolean {
  return folders.some((folder) => below(name.toLowerCase(), folder.toLowerCase()) !== undefined);
}

/** To open the home folder, or one above it, is not to hand over the settings of every program. */
function inWorkspace(name: string, { workspace, home }: Zones): boolean {
  const owner = home.find((folder) => SETTINGS_IN_HOME.test(below(name, folder) ?? ''));
  return workspace.some(
    (folder) => below(name, folder) !== undefined && !(owner && below(owner, folder) !== undefined),
  );
}
