// Finds the files of rules and skills below a place.
import { type Dirent, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isInside } from '../safety/paths.ts';
import { statOf } from '../sources/files/disk-view.ts';
import { realOf } from '../sources/files/real-path.ts';
import type { Place } from './places.ts';

export const SKILL_FILE = 'SKILL.md';
const MAX_DEPTH = 4;
const MAX_FOLDERS = 5000;

export interface Findings {
  paths: string[];
  /** Links to folders that are not followed, since a project has no say there. */
  strays: string[];
  /** It stopped at a limit. */
  cut: boolean;
}

/** In the same order on every machine. */
function childrenOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
      .filter(({ name }) => !name.startsWith('.') && name !== 'node_modules')
      .sort((one, other) => (one.name < other.name ? -1 : 1));
  } catch {
    return [];
  }
}

interface Walk {
  /** The real paths of the folders that links may lead into. Absent if they may lead anywhere. */
  bounds?: string[];
  limit: number;
  /** The files that count in a folder, and whether to look below it. */
  pick(folder: string, names: () => string[]): [names: string[], goesOn: boolean];
}

function walk(top: string, { bounds, limit, pick }: Walk): Findings {
  const findings: Findings = { paths: [], strays: [], cut: false };
  const followed = new Set<string>();
  let folders = 0;

  function mayFollow(link: string): boolean {
    const real = realOf(link);
    const isStray = bounds?.every((bound) => !isInside(real, bound));
    if (isStray) findings.strays.push(link);
    if (isStray || followed.has(real)) return false;
    followed.add(real);
    return true;
  }

  function visit(folder: string, depth: number): void {
    findings.cut ||= ++folders > MAX_FOLDERS || findings.paths.length > limit;
    if (findings.cut) return;
    let children: Dirent[] | undefined;
    const listed = (): Dirent[] => (children ??= childrenOf(folder));
    const isFolder = (child: Dirent): boolean | undefined =>
      child.isSymbolicLink()
        ? statOf(join(folder, child.name))?.isDirectory()
        : child.isDirectory();
    const files = (): string[] => listed().flatMap((child) => (isFolder(child) ? [] : child.name));
    const [names, goesOn] = pick(folder, files);
    for (const name of names.slice(0, limit + 1)) findings.paths.push(join(folder, name));
    if (!goesOn || depth === MAX_DEPTH) return;
    for (const child of listed().filter(isFolder)) {
      const path = join(folder, child.name);
      if (child.isDirectory() || mayFollow(path)) visit(path, depth + 1);
    }
  }

  if (mayFollow(top)) visit(top, 0);
  const { paths, cut } = findings;
  return { ...findings, paths: paths.slice(0, limit), cut: cut || paths.length > limit };
}

const pickRules: Walk['pick'] = (_, names) => [names().filter((name) => /\.md$/i.test(name)), true];

const pickSkill: Walk['pick'] = (folder, names) => {
  // The usual name spares a listing.
  const name = statOf(join(folder, SKILL_FILE))
    ? SKILL_FILE
    : names().find((each) => each.toLowerCase() === SKILL_FILE.toLowerCase());
  return name ? [[name], false] : [[], true];
};

export function search({ holds, path, owner }: Place, folders: string[], limit: number): Findings {
  if (holds === 'agents') return { paths: [path], strays: [], cut: false };
  const bounds = owner === 'project' ? folders.map(realOf) : undefined;
  return walk(path, { bounds, limit, pick: holds === 'skills' ? pickSkill : pickRules });
}

/** The first files below a skill's folder. */
export function filesBelow(folder: string, limit: number): Findings {
  return walk(folder, { bounds: [realOf(folder)], limit, pick: (_, names) => [names(), true] });
}
