// What the model reads of a rule or a skill.
import { basename, dirname, relative, resolve } from 'node:path';
import type { Mistake } from '../config/mistake.ts';
import { errorText } from '../conversation/messages.ts';
import { forwardSlashes, isForeignShare, statOf } from '../sources/files/disk-view.ts';
import { realOf } from '../sources/files/real-path.ts';
import type { Entry } from './entry.ts';
import type { Sources } from './library.ts';
import { filesBelow, SKILL_FILE } from './search.ts';

/** For all the rules of the system prompt, and for all that one message brings in by itself. */
export const MAX_UNASKED_BYTES = 128_000;
const MAX_TEXT_BYTES = 64_000;
const MAX_EMBEDS = 20;
const LISTED_FILES = 30;
const EMBED = /#\[\[file:([^\]\n]{1,1000})\]\]/g;
export const ARGUMENTS = '$ARGUMENTS';

/** The user's own folders that the files of an entry may be in. A project's must be in the workspace. */
export function ownFolders({ path, place }: Entry): string[] {
  if (place.owner === 'project') return [];
  // Tools that manage dotfiles link file by file.
  const real = realOf(path);
  const beside = basename(real) === basename(path) ? [dirname(real)] : [];
  return [realOf(place.path), realOf(dirname(path)), ...beside];
}

/** For a text that is too long to be sent. */
export function pointerTo({ kind, path }: Entry): string {
  return kind === 'skill'
    ? `The text is long. Read it with load_skill and the referencePath ${basename(path)}.`
    : `The text is long. Read what you need of ${path}.`;
}

export function isTooLong(text: string): boolean {
  return Buffer.byteLength(text) > MAX_TEXT_BYTES;
}

export function referenceOf(entry: Entry, given: string): string {
  return resolve(dirname(entry.path), given.trim().replaceAll('\\', '/'));
}

/** A path is relative to the workspace folder or, failing that, to the rule. */
function embedded(given: string, entry: Entry, { workspace, reader }: Sources): Promise<string> {
  const bases = entry.place.folder ? [entry.place.folder] : workspace.folders;
  const paths = bases.map((base) => resolve(base, given.replaceAll('\\', '/')));
  const found = paths.find((path) => !isForeignShare(path, bases) && statOf(path));
  return reader.read(found ?? referenceOf(entry, given), given, ownFolders(entry));
}

/** The files that `#[[file:…]]` names follow the text. Their own such marks stay as they are. */
async function ruleText(entry: Entry, sources: Sources, mistakes: Mistake[]): Promise<string> {
  const { path: file, body, bodyLine } = entry;
  const marks = [...body.matchAll(EMBED)].map(({ 1: name = '', index }) => ({ name, index }));
  const seen = new Set<string>();
  let text = body.trim();
  for (const { name, index } of marks) {
    const given = name.trim();
    if (seen.has(given) || seen.size > MAX_EMBEDS) continue;
    seen.add(given);
    try {
      if (seen.size > MAX_EMBEDS) throw new Error(`A rule can embed ${MAX_EMBEDS} files.`);
      const content = (await embedded(given, entry, sources)).trim();
      const longer = `${text}\n\n<file name=${JSON.stringify(given)}>\n${content}\n</file>`;
      if (isTooLong(longer)) throw new Error(`With ${given}, the rule is larger than 64 KB.`);
      text = longer;
    } catch (error) {
      const line = bodyLine + body.slice(0, index).split('\n').length - 1;
      mistakes.push({ file, line, message: `${errorText(error)} It is left out.`, mild: true });
    }
  }
  return text;
}

/** Those that it declares, and then the others in its folder. */
export function filesOf({ path, references }: Entry): string[] {
  const folder = dirname(path);
  const { paths, cut } = filesBelow(folder, LISTED_FILES);
  const others = paths
    .map((each) => forwardSlashes(relative(folder, each)))
    .filter((each) => each.toLowerCase() !== SKILL_FILE.toLowerCase())
    .filter((each) => !references.some((reference) => reference.path.replace('./', '') === each));
  const declared = references.map(({ path: each, description }) =>
    description ? `${each} (${description})` : each,
  );
  return [...declared, ...others, ...(cut ? ['and more'] : [])];
}

function skillText(entry: Entry, given?: string): string {
  const body = entry.body.trim().replaceAll(ARGUMENTS, () => given || "(see the user's message)");
  const files = filesOf(entry);
  if (files.length === 0) return body;
  const how = `To read one, call load_skill with ${JSON.stringify(entry.id)} and its referencePath`;
  return [`${body}\n\nThis skill has files in ${dirname(entry.path)}. ${how}:`, ...files].join(
    '\n- ',
  );
}

interface Options {
  /** What the user wrote after `/name`. */
  given?: string;
  /** Hears of the files that cannot be embedded. */
  mistakes?: Mistake[];
}

/** Masked. */
export async function textOf(
  entry: Entry,
  sources: Sources,
  { given, mistakes = [] }: Options = {},
): Promise<string> {
  if (isTooLong(entry.body)) return pointerTo(entry);
  const text =
    entry.kind === 'skill' ? skillText(entry, given) : await ruleText(entry, sources, mistakes);
  return Buffer.byteLength(text) > MAX_UNASKED_BYTES
    ? pointerTo(entry)
    : sources.secrets.mask(text);
}
