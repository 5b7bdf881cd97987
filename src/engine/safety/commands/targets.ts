// Which files a word of a command stands for.
import { below } from '../paths.ts';
import type { PathTarget } from '../surroundings.ts';
import { type Place, spend } from './shell/place.ts';
import {
  escapePattern,
  type Found,
  hasMarks,
  NAME,
  NUMBER,
  PATH,
  UNKNOWN,
  type Value,
} from './shell/values.ts';

export const ABSOLUTE = /^([a-z]:)?\//i;
const WHOLE_NUMBER = new RegExp(`/${NUMBER}(?=/|$)`, 'g');
const VAGUE = new RegExp(`[${NUMBER}${NAME}]`);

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
  const pattern = file.pattern === undefined ? undefined : escapePattern(folder) + file.pattern;
  return { ...file, text: folder + file.text, pattern };
}

/** As the rules for paths take it. Undefined if a part of it could be any text. */
export function targetOf(file: Value, place: Place): PathTarget | undefined {
  const { text, pattern } = absolute(file, place);
  spend(place, 2 + text.length / 32);
  // Where a whole name is a number, any number will do. Elsewhere, what is vague becomes a star.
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
export function filesOf(file: Value): Value[] {
  if (!file.found) return VAGUE.test(file.text) ? [file, withoutVague(file)] : [file];
  const { roots, names } = file.found;
  const named = (root: Value, name: string): Value => ({
    text: `${root.text}/${name}`,
    pattern: `${root.pattern ?? escapePattern(root.text)}/${name}`,
  });
  return roots.flatMap((root) => [root, ...names.map((name) => named(root, name))]);
}
