// Reads the files of rules and skills, and keeps each for as long as it stays the same.
import { dirname, join } from 'node:path';
import type { LoadedConfig } from '../config/load.ts';
import type { Mistake } from '../config/mistake.ts';
import { errorText } from '../conversation/messages.ts';
import type { Log } from '../ports.ts';
import type { Secrets } from '../safety/secrets/secrets.ts';
import { statOf } from '../sources/files/disk-view.ts';
import { IGNORE_FILE } from '../sources/files/hidden.ts';
import { clip } from '../sources/files/lines.ts';
import { realOf } from '../sources/files/real-path.ts';
import { stampOf } from '../stamps.ts';
import { type Entry, type Found, LineError, plainEntry } from './entry.ts';
import { Library, type Sources } from './library.ts';
import { labelOf, ownerOf, type Place, type Workspace } from './places.ts';
import { Reader } from './reader.ts';
import type { Relevance } from './relevance.ts';
import { search } from './search.ts';

const MAX_FILES = { agents: Infinity, rules: 500, skills: 2000 };
const MAX_PROMPT_BYTES = 64_000;

/** A skill or an `auto` rule is found by its description, so it must have something of the kind. */
function described(entry: Entry): Entry {
  if (entry.description || (entry.kind === 'rule' && entry.applies !== 'auto')) return entry;
  const description = clip(/^[ \t]*([^\s#].*)/m.exec(entry.body)?.[1] ?? '', 200);
  const message = 'There is no description, so the first line stands in for it.';
  const mistake = { file: entry.path, line: 1, message, mild: true } as const;
  return { ...entry, description, mistakes: [...entry.mistakes, mistake] };
}

async function readEntry(found: Found, label: string, reader: Reader): Promise<Entry> {
  const { path, place } = found;
  try {
    const real = place.owner === 'user' ? realOf(path) : '';
    const text = await reader.read(path, 'The file', /\.md$/i.test(real) ? [dirname(real)] : []);
    const plain = plainEntry(found, label, text);
    const hasKeys = place.holds !== 'agents' && /^\s*---\s*\n/.test(text);
    return described(hasKeys ? (await import('./keys.ts')).withKeys(plain) : plain);
  } catch (error) {
    const line = error instanceof LineError ? error.line : 1;
    const mistakes = [{ file: path, line, message: errorText(error) }];
    return { ...plainEntry(found, label), broken: true, mistakes };
  }
}

function findAll(places: Place[], { folders }: Workspace, mistakes: Mistake[]): Found[] {
  const room = { ...MAX_FILES };
  return places.flatMap((place) => {
    const { holds, path: top } = place;
    const report = (file: string, message: string): unknown =>
      mistakes.push({ file, line: 1, message });
    const { paths, strays, cut } = search(place, folders, room[holds]);
    room[holds] -= paths.length;
    if (!statOf(top)) report('Settings', `skills.paths names ${top}, which does not exist.`);
    if (cut) report(top, `Not all is read: at most ${MAX_FILES[holds]} ${holds} in 5000 folders.`);
    for (const link of strays) report(link, 'The link leads out of the workspace.');
    return paths.map((path) => ({ path, place }));
  });
}

async function readPrompt(path: string, { workspace, reader }: Sources): Promise<string> {
  const isOwn = ownerOf(path, workspace) === 'user';
  const name = 'The system prompt file';
  if (!isOwn && workspace.restricted) return '';
  const text = await reader.read(path, name, isOwn ? [dirname(realOf(path))] : []);
  if (Buffer.byteLength(text) > MAX_PROMPT_BYTES) throw new Error(`${name} is larger than 64 KB.`);
  return text.trim();
}

export class Shelves {
  readonly #secrets: Secrets;
  readonly #log: Log;
  readonly #logged = new Set<string>();
  #kept = new Map<string, { stamp: string; entry: Entry }>();
  /** All else that decides whether a file is read, and what it is called. */
  #circumstances = '';
  #relevance?: Promise<Relevance>;

  constructor(secrets: Secrets, log: Log) {
    this.#secrets = secrets;
    this.#log = log;
  }

  async open(places: Place[], workspace: Workspace, config: LoadedConfig): Promise<Library> {
    const reader = new Reader(workspace, config.permissions);
    const sources: Sources = {
      workspace,
      reader,
      settings: config.skills,
      secrets: this.#secrets,
      read: (found) => readEntry(found, labelOf(found.path, workspace), reader),
      report: this.#report,
      relevance: () =>
        (this.#relevance ??= import('./relevance.ts').then(({ Relevance }) => new Relevance())),
    };
    const ignored = workspace.folders.map((folder) => stampOf(join(folder, IGNORE_FILE)));
    const circumstances = JSON.stringify([workspace, config.permissions, ignored]);
    if (circumstances !== this.#circumstances) this.#kept = new Map();
    this.#circumstances = circumstances;

    const mistakes: Mistake[] = [];
    const entries = await this.#readAll(findAll(places, workspace, mistakes), sources);
    const file = config.systemPromptFile;
    const custom =
      file &&
      (await readPrompt(file, sources).catch((error) => {
        mistakes.push({ file, line: 1, message: `${errorText(error)} Belay's own is used.` });
        return undefined;
      }));
    [...mistakes, ...entries.flatMap((entry) => entry.mistakes)].forEach(this.#report);
    return new Library({ entries, custom, mistakes }, sources);
  }

  /** Once, and not what is mild. */
  readonly #report = ({ file, line, message, mild }: Mistake): void => {
    const text = `${file}, line ${line}: ${message}`;
    if (mild || this.#logged.has(text)) return;
    this.#logged.add(text);
    this.#log.warn(text);
  };

  /** A file that several links lead to counts once. */
  async #readAll(files: Found[], { read }: Sources): Promise<Entry[]> {
    const before = this.#kept;
    const kept = new Map<string, { stamp: string; entry: Entry }>();
    const stamps = new Set<string>();
    for (const found of files) {
      const stamp = stampOf(found.path);
      if (stamps.has(stamp)) continue;
      const known = before.get(found.path);
      const entry = known?.stamp === stamp ? known.entry : await read(found);
      kept.set(found.path, { stamp, entry });
      if (!entry.broken) stamps.add(stamp);
    }
    if (this.#kept === before) this.#kept = kept;
    return [...kept.values()].map(({ entry }) => entry);
  }
}
