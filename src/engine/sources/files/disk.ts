import { accessSync, constants, readFileSync, renameSync, type Stats, statSync } from 'node:fs';
import { cp, mkdir, open, readFile, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Files } from '../../ports.ts';
import { withDraft, writeBeside } from './drafts.ts';
import { isTaken } from './places.ts';
import { realPath } from './real-path.ts';

const MAX_FILE_MB = 100;
const MAX_BYTES = MAX_FILE_MB * 2 ** 20;
/** Up to this size, a read takes less time than handing it to another thread. */
const SMALL_BYTES = 256 * 1024;
/** A locked folder, a mounted file, or a path with no room for a draft's name. */
const CANNOT_RENAME = new Set(['EACCES', 'EPERM', 'EBUSY', 'EROFS', 'ENAMETOOLONG']);

export const diskFiles: Files = {
  async read(path) {
    const stats = statFile(path);
    if (!stats) return undefined;
    if (stats.size === 0) return { bytes: await readUnsized(path) };
    return { bytes: stats.size <= SMALL_BYTES ? readFileSync(path) : await readFile(path) };
  },

  async write({ path, bytes }) {
    const target = realPath(path);
    const stats = statFile(target);
    if (stats) {
      await overwrite(target, bytes, stats);
    } else {
      await mkdir(dirname(target), { recursive: true });
      await writeBeside(target, bytes);
    }
  },

  async move(from, to) {
    if (isTaken(to, from)) throw new Error(`${to} exists already.`);
    try {
      renameSync(from, to);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EXDEV') throw error;
      await moveToOtherDisk(from, to);
    }
  },

  remove: (path) => rm(path, { recursive: true }),
};

/** The copy gets its name only once it is whole. */
async function moveToOtherDisk(from: string, to: string): Promise<void> {
  await withDraft(to, async (copy) => {
    await cp(from, copy, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
    await diskFiles.move(copy, to);
  });
  await diskFiles.remove(from);
}

/** Files of the kernel claim to be empty. Some make a reader wait, and some hardly end. */
async function readUnsized(path: string): Promise<Buffer> {
  const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const bytes = Buffer.concat(await file.createReadStream({ end: MAX_BYTES - 1 }).toArray());
  if (bytes.length === MAX_BYTES) throw tooLarge(path);
  return bytes;
}

function tooLarge(path: string): Error {
  return new Error(`${path} is over ${MAX_FILE_MB} MB. Use search_files or a command on it.`);
}

function statFile(path: string): Stats | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (stats.isDirectory()) throw new Error(`${path} is a folder. Use list_files to see into it.`);
  if (!stats.isFile()) throw new Error(`${path} is a pipe, socket or device, not a file.`);
  if (stats.size > MAX_BYTES) throw tooLarge(path);
  return stats;
}

async function overwrite(path: string, bytes: Buffer, stats: Stats): Promise<void> {
  // A rename would replace a read-only file without complaint.
  if (!isWritable(path, stats)) throw new Error(`${path} is read-only. Nothing was written.`);
  if (stats.nlink > 1 || !canKeepOwner(stats)) return writeInPlace(path, bytes);
  try {
    await writeBeside(path, bytes, stats);
  } catch (error) {
    if (!CANNOT_RENAME.has((error as NodeJS.ErrnoException).code ?? '')) throw error;
    await writeInPlace(path, bytes);
  }
}

function isWritable(path: string, stats: Stats): boolean {
  try {
    accessSync(path, constants.W_OK);
    return (stats.mode & 0o222) !== 0;
  } catch {
    return false;
  }
}

function canKeepOwner({ uid, gid }: Stats): boolean {
  const user = process.getuid?.();
  if (user === undefined || user === 0) return true;
  return uid === user && Boolean(process.getgroups?.().includes(gid));
}

/** Keeps the inode, and with it hard links and an owner that we could not set. */
async function writeInPlace(path: string, bytes: Buffer): Promise<void> {
  const old = await readFile(path);
  try {
    await writeOver(path, bytes);
  } catch (error) {
    await writeOver(path, old);
    throw error;
  }
}

/** Truncates last, so that the old content's room on the disk is never given up. */
async function writeOver(path: string, bytes: Buffer): Promise<void> {
  const file = await open(path, 'r+');
  try {
    await file.writeFile(bytes);
    await file.truncate(bytes.length);
    await file.sync();
  } finally {
    await file.close();
  }
}
