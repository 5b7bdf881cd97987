// All that is not committed in the workspace, as a message carries it.
import { join } from 'node:path';
import { parsePatch, type StructuredPatch } from 'diff';
import { ProblemError } from '../conversation/messages.ts';
import type { Attached } from '../conversation/user-message.ts';
import { forwardSlashes } from '../sources/files/disk-view.ts';
import { encodingOf, UTF8 } from '../sources/files/encoding.ts';
import { hiddenTest } from '../sources/files/hidden.ts';
import { follow } from '../sources/files/locate.ts';
import { headOf } from '../store/excerpts.ts';
import { sum } from '../sum.ts';
import { ATTACHED_BYTES } from './attach.ts';
import { type Git, gitIn, INERT_DIFF } from './git.ts';
import { maskedHunks } from './masked-hunks.ts';
import { judge, type Reader } from './reader.ts';

/** Of each kind, in each folder. */
const MAX_FILES = 100;
/** A shorter piece of a file's diff would tell nothing. */
const LEAST_BYTES = 400;
const WHOLE_FILES = [
  ...INERT_DIFF,
  '--unified=100000000',
  '--no-color',
  '--relative',
  '--find-renames',
  '--src-prefix=a/',
  '--dst-prefix=b/',
];
const CUT = '[Cut for length. git diff on this file gives the rest.]';

/** A heading that always stays, and a body that may be cut. */
interface Piece {
  head: string;
  body?: string;
}

interface Repository {
  git: Git;
  folder: string;
  /** Leads the names of its files, so that tools find them. */
  prefix: string;
  isHidden(way: string): boolean;
}

export async function gitDiff(reader: Reader): Promise<Attached> {
  const found = await Promise.all(reader.folders.map((folder) => changesIn(folder, reader)));
  if (!found.some(Boolean)) throw new ProblemError({ code: 'no-repository' });
  // One workspace folder may lie inside another.
  const pieces = new Map(found.flatMap((some) => some ?? []).map((piece) => [piece.head, piece]));
  const text = fitted([...pieces.values()]) || 'Nothing has changed since the last commit.';
  return { label: 'git diff', text };
}

async function changesIn(folder: string, reader: Reader): Promise<Piece[] | undefined> {
  const git = await gitIn(folder, reader);
  if (!git) return undefined;
  const { label } = follow(folder, reader.folders);
  const hides = hiddenTest();
  const repository: Repository = {
    git,
    folder,
    prefix: label === '.' ? '' : `${label}/`,
    isHidden: (way) => hides(forwardSlashes(join(folder, way))),
  };
  const kinds = await Promise.all([
    changes('staged', '--cached', repository, reader),
    // Without --ours, a file in conflict would come in another format.
    changes('not staged', '--ours', repository, reader),
    untracked(repository),
  ]);
  return kinds.flat();
}

async function changes(
  kind: string,
  flag: string,
  repository: Repository,
  reader: Reader,
): Promise<Piece[]> {
  // Each file has its own encoding, so the bytes stay as they are until it is known.
  const output = (await repository.git(...WHOLE_FILES, flag)).toString('latin1');
  const patches = parsePatch(output).filter(
    (patch) => patch.isGit && !waysOf(patch).some(repository.isHidden),
  );
  const pieces: Piece[] = [];
  for (const patch of patches.slice(0, MAX_FILES)) {
    const names = waysOf(patch).map((way) => repository.prefix + way);
    const head = `=== ${names.join(' -> ')} (${[kind, ...remarksOn(patch)].join(', ')})`;
    pieces.push({ head, body: await bodyOf(patch, repository.folder, reader) });
  }
  return [...pieces, ...rest(patches.length, kind, repository)];
}

async function untracked(repository: Repository): Promise<Piece[]> {
  const output = await repository.git('ls-files', '--others', '--exclude-standard', '-z');
  const ways = String(output)
    .split('\0')
    .filter((way) => way && !repository.isHidden(way));
  const pieces = ways
    .slice(0, MAX_FILES)
    .map((way) => ({ head: `=== ${repository.prefix}${way} (untracked)` }));
  return [...pieces, ...rest(ways.length, 'untracked', repository)];
}

function rest(count: number, kind: string, { prefix }: Repository): Piece[] {
  if (count <= MAX_FILES) return [];
  const files = `${count - MAX_FILES} more files in ${prefix || './'}`;
  return [{ head: `[${files} are ${kind}. git status lists them.]` }];
}

/** Two for a file that was renamed. */
function waysOf({ oldFileName, newFileName }: StructuredPatch): string[] {
  const names = [oldFileName, newFileName].flatMap(
    (name) => /^[ab]\/(.*)/s.exec(name ?? '')?.[1] ?? [],
  );
  return [...new Set(names)];
}

function remarksOn({ isCreate, isDelete, isBinary, oldMode, newMode }: StructuredPatch): string[] {
  const mode = oldMode && newMode && `mode ${oldMode} -> ${newMode}`;
  const remarks = [isCreate && 'new', isDelete && 'deleted', isBinary && 'binary', mode];
  return remarks.filter((remark) => typeof remark === 'string');
}

async function bodyOf(patch: StructuredPatch, folder: string, reader: Reader): Promise<string> {
  const lines = patch.hunks.flatMap((hunk) => hunk.lines);
  if (lines.length === 0) return '';
  for (const way of waysOf(patch)) {
    // The user has not picked this very file, so nothing that would ask counts as approved.
    const judged = await judge('read_file', join(folder, way), reader).catch(() => undefined);
    if (judged?.ruling.decision !== 'run') return '[Left out, as it may not be read unasked.]';
  }
  const bytes = Buffer.from(lines.join('\n'), 'latin1');
  const encoding = (await encodingOf(bytes)) ?? UTF8;
  return maskedHunks(encoding.decode(bytes).split('\n'), reader.secrets);
}

/** The smallest bodies come whole, so that a lock file cannot crowd out the code. */
function fitted(pieces: Piece[]): string {
  const sizeOf = (text = ''): number => Buffer.byteLength(text) + 1;
  const bodied = pieces.filter(({ body }) => body).sort((a, b) => sizeOf(a.body) - sizeOf(b.body));
  const heads = sum(pieces, ({ head }) => sizeOf(head));
  let room = ATTACHED_BYTES - heads - bodied.length * sizeOf(CUT);
  for (const [index, piece] of bodied.entries()) {
    const share = Math.max(0, room / (bodied.length - index), Math.min(room, LEAST_BYTES));
    const kept = headOf(Buffer.from(piece.body ?? ''), Math.floor(share)).toString();
    room -= sizeOf(kept);
    if (kept !== piece.body) piece.body = `${kept.trimEnd()}\n${CUT}`.trimStart();
  }
  return pieces.flatMap(({ head, body }) => (body ? [head, body] : head)).join('\n');
}
