// Undo of one file on this machine. Either all of it happens, or nothing.
import { chmod, readFile, readlink, symlink, writeFile } from 'node:fs/promises';
import type { FileName } from '../conversation/changes.ts';
import type { Files } from '../ports.ts';
import { diskFiles } from '../sources/files/disk.ts';
import { withDraft } from '../sources/files/drafts.ts';
import { identityOf, isTaken, statItself, typeOf } from '../sources/files/places.ts';
import type { Attachments } from '../store/attachments.ts';
import type { Folders } from './folders.ts';
import { changesPlace, type Ledger, type Step } from './ledger.ts';
import { conflict } from './obstacle.ts';
import { revert } from './revert.ts';
import { editsAmong, planRewrite, type Writer } from './rewrite.ts';
import type { Job } from './selection.ts';
import type { Success } from './types.ts';

export interface Disk {
  files: Files;
  folders: Folders;
  attachments: Attachments;
  ledger: Ledger;
}

/** Where the file must return to. Undefined if it is to stay where it is, or to go. */
export function homeOf({ steps, at }: Job): FileName | undefined {
  const home = steps.find(changesPlace)?.from;
  return home?.path === at?.path ? undefined : home;
}

/** Clears the empty folders away that Belay has left there. */
export function isHomeFree(job: Job, { folders }: Disk): boolean {
  const home = homeOf(job);
  if (!home) return true;
  if (folders.inTheWayOf(home.path)) return false;
  folders.pruneAt(home.path);
  return !isTaken(home.path, job.at?.path);
}

/** What is at its home is the very file that was moved. */
export function isAtHome(job: Job): boolean {
  const isAt = (place: FileName | undefined): boolean => {
    const there = place && statItself(place.path);
    return !!there && job.steps.some(({ identity }) => identity === identityOf(there));
  };
  // Not every file system tells its files apart.
  return isAt(homeOf(job)) && !isAt(job.at);
}

/** Throws what the undo would, whether or not the file's home is free. Changes nothing. */
export async function checkOnDisk(job: Job, disk: Disk): Promise<void> {
  await plan(job, job.at!, disk);
}

export async function undoOnDisk(job: Job, disk: Disk): Promise<Success> {
  const { steps, at } = job;
  const home = homeOf(job);
  if (steps[0]?.type === 'folder') return checkFolder(home!, disk);
  if (!at) return restore(job, home!, disk);
  if (!home) return (await plan(job, at, disk))(writerAt(at, disk));

  // The user has moved it back, or an earlier undo has, and was cut off before it was noted.
  const isBack = !statItself(at.path) && statItself(home.path) && !disk.ledger.knows(home);
  if (isBack) return (await plan(job, home, disk))(writerAt(home, disk));

  const rewrite = await plan(job, at, disk);
  assertHomeFree(job, home, disk);
  disk.folders.makeFor(home.path);
  await disk.files.move(at.path, home.path);
  const { outcome, kept } = await rewrite(writerAt(home, disk)).catch(async (error) => {
    await disk.files.move(home.path, at.path);
    throw error;
  });
  disk.folders.pruneAbove(at.path);
  return { outcome: outcome === 'merged' ? outcome : 'undone', kept };
}

async function plan({ steps }: Job, at: FileName, disk: Disk): ReturnType<typeof planRewrite> {
  if (disk.folders.inTheWayOf(at.path) === 'link') throw conflict('undo-link', at);
  const stats = statItself(at.path);
  if (stats && typeOf(stats) !== steps[0]?.type) throw conflict('undo-gone', at);
  if (stats && editsAmong(steps).length === 0) return async () => ({ outcome: 'already' });
  return planRewrite(stats && (await disk.files.read(at.path)), steps, at, disk.attachments);
}

function writerAt({ path }: FileName, { files, folders }: Disk): Writer {
  return {
    save: ({ before, text, bytes }) =>
      files.write({ path, before: before?.text, after: text, bytes }),
    async remove() {
      await files.remove(path);
      folders.pruneAbove(path);
    },
  };
}

function assertHomeFree(job: Job, home: FileName, disk: Disk): void {
  if (isHomeFree(job, disk)) return;
  throw conflict(disk.folders.inTheWayOf(home.path) === 'link' ? 'undo-link' : 'undo-taken', home);
}

/** The folder itself comes back with the others of its call. */
function checkFolder(home: FileName, { folders }: Disk): Success {
  const there = statItself(home.path);
  const isBlocked = folders.inTheWayOf(home.path) ?? (there && !there.isDirectory());
  if (isBlocked && !folders.wasMade(home.path)) throw conflict('undo-taken', home);
  return { outcome: 'undone' };
}

async function restore(job: Job, home: FileName, disk: Disk): Promise<Success> {
  const { attachments, folders } = disk;
  const deletion = job.steps.at(-1)!;
  const edits = editsAmong(job.steps);
  const deleted = await attachments.readBytes(deletion.bytes!);
  const reverted =
    edits.length > 0 ? await revert({ bytes: deleted }, edits, home, attachments) : undefined;
  const bytes = reverted?.earlier?.bytes ?? deleted;

  if (await holds(home.path, deletion, bytes)) return { outcome: 'already' };
  assertHomeFree(job, home, disk);
  folders.makeFor(home.path);
  if (deletion.type === 'link') await symlink(bytes, home.path);
  else await create(home.path, bytes, deletion.mode!);
  return { outcome: reverted?.merged ? 'merged' : 'undone' };
}

async function holds(path: string, { type }: Step, bytes: Buffer): Promise<boolean> {
  const stats = statItself(path);
  if (!stats || typeOf(stats) !== type) return false;
  if (type === 'link') return bytes.equals(await readlink(path, 'buffer'));
  return stats.size === bytes.length && bytes.equals(await readFile(path));
}

/** Fails if a file has appeared there, and leaves no part of one behind. */
function create(path: string, bytes: Buffer, mode: number): Promise<void> {
  return withDraft(path, async (draft) => {
    await writeFile(draft, bytes, { flag: 'wx', mode: 0o600 });
    await chmod(draft, mode);
    await diskFiles.move(draft, path);
  });
}
