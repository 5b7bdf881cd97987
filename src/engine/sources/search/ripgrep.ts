// What list_files and search_files share: where to look, and running ripgrep there.
import { once } from 'node:events';
import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, normalize, sep } from 'node:path';
import type { ToolResult } from '../../conversation/events.ts';
import { errorText } from '../../conversation/messages.ts';
import { riskiest } from '../../safety/levels.ts';
import type { Surroundings } from '../../safety/surroundings.ts';
import { type Action, resultBytes, type ToolContext } from '../../tools/tool.ts';
import { forwardSlashes } from '../files/disk-view.ts';
import { locate, missing, type Place } from '../files/locate.ts';

/** How ripgrep ends a line that is longer than `--max-columns`. */
export const CUT_SHORT = /\[\.\.\. .{1,30}\]$/;

type Start = Pick<Place, 'path' | 'label' | 'read'>;

export interface Scan {
  places: Start[];
  glob: string | undefined;
  surroundings: Surroundings;
  program: string;
  signal: AbortSignal;
  window?: number;
}

export interface Folder extends Pick<Place, 'path' | 'read'> {
  surroundings: Surroundings;
}

export interface Query {
  flags: string[];
  /** The labels of the only files to look at, as an earlier query has given them. */
  files?: string[];
  /** Ends each record of the output. */
  separator: string;
  /** Ripgrep is stopped once a place has given this many. */
  maxRecords: number;
  /** Makes the test for which files under a folder may be shown, by their paths from there. */
  sieve(folder: Folder): (way: string) => boolean;
}

export interface Found {
  /** Each starts with a file's label, which a NUL parts from anything else. */
  records: string[];
  /** False when ripgrep was stopped early. */
  complete: boolean;
}

export function fileOf(record: string): string {
  return record.slice(0, record.indexOf('\0'));
}

/** Without a path, the scan covers every workspace folder. */
export function scanAction(
  { path = '.', glob }: { path?: string; glob?: string },
  context: ToolContext,
  answer: (scan: Scan) => Promise<string>,
): Action {
  const paths = /^\.[\\/]?$/.test(normalize(path)) ? context.folders : [path];
  const places = paths.map((one) => locate(one, context));
  const [first] = places;
  if (!first) throw new Error('No folder is open. Give an absolute path.');
  return {
    rating: riskiest(
      first.read,
      places.map((place) => place.read),
    ),
    proposal: { kind: 'read', path: first.path },
    async run({ signal }): Promise<ToolResult> {
      if (!existsSync(first.path)) {
        const advice = /[*?]/.test(path)
          ? 'Wildcards belong in "glob".'
          : 'Try again without "path".';
        throw missing(first.path, context.folders, advice);
      }
      const program = await context.ripgrep();
      const { surroundings, window } = context;
      const scan = { places, glob, program, signal, surroundings, window };
      return { success: true, message: await answer(scan) };
    },
  };
}

export async function ripgrep(scan: Scan, query: Query): Promise<Found> {
  const found = await Promise.all(scan.places.map((place) => scanPlace(place, scan, query)));
  const [only, ...others] = found;
  if (only && others.length === 0) return only;
  // One workspace folder may lie inside another.
  const records = [...new Set(found.flatMap((one) => one.records))];
  return { records, complete: found.every((one) => one.complete) };
}

function scanPlace(place: Start, scan: Scan, query: Query): Promise<Found> {
  return (isFolder(place.path) ? scanFolder : scanFile)(place, scan, query);
}

function scanFile({ path, label }: Start, scan: Scan, query: Query): Promise<Found> {
  const target = `./${basename(path)}`;
  const start = { cwd: dirname(path), targets: [target] };
  return collect(start, scan, query, (record) => label + record.slice(target.length));
}

async function scanFolder({ path, label, read }: Start, scan: Scan, query: Query): Promise<Found> {
  const prefix = label === '.' ? '' : label.replace(/\/?$/, '/');
  const own = query.files?.filter((file) => file.startsWith(prefix));
  const targets = own?.map((file) => `./${file.slice(prefix.length)}`) ?? ['.'];
  if (targets.length === 0) return { records: [], complete: true };
  const isWanted = await globFilter(scan.glob, prefix);
  const isShown = query.sieve({
    path: forwardSlashes(path),
    read,
    surroundings: scan.surroundings,
  });

  return collect({ cwd: path, targets }, scan, query, (given) => {
    const record = given.slice('./'.length);
    const way = query.separator === '\0' ? record : fileOf(record);
    // A warning about a binary file names it without the NUL, so its name cannot be judged.
    const isNamed = query.separator === '\0' || record.includes('\0');
    return isNamed && isWanted(way) && isShown(way) ? prefix + record : undefined;
  });
}

/** `labelled` gives a record as it is kept, or nothing for one to leave out. */
async function collect(
  { cwd, targets }: { cwd: string; targets: string[] },
  scan: Scan,
  query: Query,
  labelled: (record: string) => string | undefined,
): Promise<Found> {
  const flags = [...query.flags, ...walkFlags(cwd), ...nameFlags(scan.glob), '--', ...targets];
  const records: string[] = [];
  const complete = await eachRecord({ ...scan, flags, cwd }, query.separator, (given) => {
    const record = labelled(given);
    if (record !== undefined) records.push(record);
    return records.length < query.maxRecords;
  });
  return { records, complete };
}

function isFolder(path: string): boolean {
  const stats = statSync(path);
  if (stats.isDirectory() || stats.isFile()) return stats.isDirectory();
  throw new Error(`${path} is a pipe, socket or device, not a file.`);
}

function walkFlags(folder: string): string[] {
  const flags = ['--no-config', '--no-messages', '--null', '--hidden', '--glob=!.git'];
  if (sep !== '/') flags.push('--path-separator=/');
  // Inside a repository, this flag would also bring in the .gitignore files above its root.
  if (!inRepository(folder)) flags.push('--no-require-git');
  return flags;
}

function inRepository(folder: string): boolean {
  if (existsSync(join(folder, '.git'))) return true;
  return dirname(folder) !== folder && inRepository(dirname(folder));
}

/** Ripgrep's own --glob overrides ignore files, so the glob is matched here. */
async function globFilter(glob = '', prefix: string): Promise<(way: string) => boolean> {
  if (glob === '') return () => true;
  const { default: picomatch } = await import('picomatch');
  const negated = glob.startsWith('!');
  const pattern = negated ? glob.slice(1) : glob;
  const matches = picomatch(pattern.includes('/') ? pattern : `**/${pattern}`, { dot: true });
  return (way) => (matches(way) || matches(prefix + way)) !== negated;
}

/** Spares ripgrep the files that a glob such as `*.ts` rules out by their ending. */
function nameFlags(glob = ''): string[] {
  const ending = /^[^!].*?(\.\w+|\.\{[\w,]+\})$/.exec(glob)?.[1];
  return ending ? [`--type-add=wanted:*${ending}`, '--type=wanted'] : [];
}

interface Launch extends Pick<Scan, 'program' | 'signal'> {
  flags: string[];
  cwd: string;
}

/** Stops ripgrep, and resolves to false, as soon as `take` returns false. */
export async function eachRecord(
  { program, flags, cwd, signal }: Launch,
  separator: string,
  take: (record: string) => boolean,
): Promise<boolean> {
  signal.throwIfAborted();
  const { spawn } = await import('node:child_process');
  const child = spawn(program, flags, {
    cwd,
    signal,
    stdio: ['ignore', 'pipe', 'pipe'],
    windowsHide: true,
  });
  let complete = true;
  let rest = '';
  let complaint = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => (complaint += text));
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    const records = (rest + text).split(separator);
    rest = records.pop() ?? '';
    complete &&= records.every(take);
    if (!complete) child.kill();
  });
  const [code] = await once(child, 'close').catch((error: unknown) => {
    signal.throwIfAborted();
    throw new Error(`ripgrep could not start (${errorText(error)}). Use run_command instead.`);
  });
  // Files that cannot be read also give code 2, but silently.
  if (code === 2 && complaint) throw new Error(complaint.trim());
  return complete;
}

/** The first lines, as many as a result has room for beside a closing note. */
export function fitting(lines: string[], reader: Pick<Scan, 'window'> = {}): string[] {
  const room = (resultBytes(reader) * 5) / 6;
  let bytes = 0;
  return lines.filter((line) => (bytes += Buffer.byteLength(line) + 1) < room);
}
