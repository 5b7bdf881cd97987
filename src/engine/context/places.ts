// Where rules and skills are looked for. This is all that a project without any pays for.
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { isInside } from '../safety/paths.ts';
import { forwardSlashes, statOf } from '../sources/files/disk-view.ts';

export const AGENTS_FILE = 'AGENTS.md';

/** Only the user's own files may lie outside the workspace. A project may be a stranger's. */
export type Owner = 'project' | 'user';

export interface Place {
  holds: 'agents' | 'rules' | 'skills';
  /** A folder, but for an `AGENTS.md`. */
  path: string;
  owner: Owner;
  /** The workspace folder that it speaks for. Absent if it speaks for all. */
  folder?: string;
}

export interface Workspace {
  home: string;
  folders: string[];
  /** The folders are not trusted, so nothing in them may instruct the model. */
  restricted: boolean;
  /** Of the user's own places, only those in `home` count. */
  standsAlone?: boolean;
}

function placesIn(base: string, belay: string): Pick<Place, 'holds' | 'path'>[] {
  return [
    { holds: 'rules', path: join(belay, 'rules') },
    { holds: 'rules', path: join(base, '.kiro', 'steering') },
    { holds: 'skills', path: join(belay, 'skills') },
    { holds: 'skills', path: join(base, '.agents', 'skills') },
    { holds: 'skills', path: join(base, '.claude', 'skills') },
  ];
}

export function ownerOf(path: string, { folders }: Workspace): Owner {
  // To open the home folder is not to make a stranger's of all that is in it.
  const projects = folders.filter((folder) => !isInside(homedir(), folder));
  return projects.some((folder) => isInside(path, folder)) ? 'project' : 'user';
}

/** In order of precedence, whether they exist or not. */
export function placesOf(workspace: Workspace, packages: string[]): Place[] {
  const { home, folders, restricted, standsAlone } = workspace;
  const own = placesIn(homedir(), home).map((place): Place => ({ ...place, owner: 'user' }));
  const ofProjects = folders.flatMap((folder) =>
    [
      { holds: 'agents', path: join(folder, AGENTS_FILE) } as const,
      ...placesIn(folder, join(folder, '.belay')),
    ].map((place): Place => ({ ...place, owner: 'project', folder })),
  );
  const configured = packages.map((path): Place => ({
    holds: 'skills',
    path,
    owner: ownerOf(path, workspace),
  }));
  const others = [...ofProjects, ...configured].filter(
    ({ path, owner }) =>
      !(restricted && owner === 'project') && !own.some((place) => place.path === path),
  );
  return [...others, ...own.filter(({ path }) => !standsAlone || isInside(path, home))];
}

/** The `AGENTS.md` of each folder on the way to these paths, below the top and outermost first. */
export function nestedPlaces(paths: string[], { folders, restricted }: Workspace): Place[] {
  const candidates = new Map<string, string>();
  for (const folder of restricted ? [] : folders) {
    for (const path of paths.filter((each) => isAbsolute(each) && isInside(each, folder))) {
      let reached = folder;
      for (const name of relative(folder, path).split(sep)) {
        // What a package says to its own developers is no rule of this project.
        if (name === '' || name === 'node_modules') break;
        reached = join(reached, name);
        if (!statOf(reached)?.isDirectory()) break;
        candidates.set(join(reached, AGENTS_FILE), folder);
      }
    }
  }
  return [...candidates]
    .filter(([path]) => !folders.includes(dirname(path)) && statOf(path))
    .map(([path, folder]) => ({ holds: 'agents', path, owner: 'project', folder }));
}

/** The short form of a path, which no other file has. */
export function labelOf(path: string, { folders }: Workspace): string {
  const folder = folders.find((each) => isInside(path, each));
  const name = folder && basename(folder);
  if (folder && folders.filter((each) => basename(each) === name).length === 1) {
    return forwardSlashes(relative(folders.length > 1 ? dirname(folder) : folder, path));
  }
  return forwardSlashes(isInside(path, homedir()) ? join('~', relative(homedir(), path)) : path);
}
