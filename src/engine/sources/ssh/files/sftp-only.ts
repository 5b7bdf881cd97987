// Replaces or removes a file for an account that has no shell.
import { randomBytes } from 'node:crypto';
import { posix } from 'node:path';
import type { Stats } from 'ssh2';
import { errorText } from '../../../conversation/messages.ts';
import type { Replacement } from '../../files/file-tool.ts';
import { missingFolders } from './find.ts';
import { MAX_BYTES, notWritten, type RemotePath, type Removal, trouble } from './remote.ts';
import { Refusal, Sftp, statusOf } from './sftp.ts';

export async function replaceBySftp(
  file: RemotePath,
  { before, bytes }: Replacement,
): Promise<void> {
  const { path } = file;
  const sftp = await Sftp.open(file);
  const folder = posix.dirname(path);
  const beside = posix.join(folder, `.belay-${randomBytes(8).toString('hex')}~`);
  const failed = (error: unknown): never => {
    throw notWritten(file, errorText(error));
  };
  try {
    if (!before) await makeFoldersFor(path, sftp).catch(failed);
    await writeLike(path, beside, bytes, sftp).catch(failed);
    if (!(await holds(path, before?.bytes, sftp).catch(failed))) throw trouble(file, 'changed');
    // Only OpenSSH's extension replaces a file. The plain request fails if one is there.
    const rename = before ? 'ext_openssh_rename' : 'rename';
    let sent = false;
    await sftp
      .ask((session, done) => {
        session[rename](beside, path, done);
        sent = true;
      })
      .catch((error) => {
        if (error instanceof Refusal || !sent) failed(error);
        throw trouble(file, 'unknown');
      });
  } catch (error) {
    sftp.discard(beside);
    throw error;
  }
}

export async function removeBySftp(file: RemotePath, { bytes, folders }: Removal): Promise<void> {
  const sftp = await Sftp.open(file);
  if (!(await holds(file.path, bytes, sftp))) throw trouble(file, 'changed');
  await sftp.ask((session, done) => session.unlink(file.path, done));
  for (const folder of folders) {
    await sftp.ask((session, done) => session.rmdir(folder, done)).catch(statusOf);
  }
}

async function makeFoldersFor(path: string, sftp: Sftp): Promise<void> {
  for (const folder of await missingFolders(path, sftp)) {
    await sftp.ask((session, done) => session.mkdir(folder, done));
  }
}

/** Makes `path` with the mode and owner of `model`, if that exists. */
async function writeLike(model: string, path: string, bytes: Buffer, sftp: Sftp): Promise<void> {
  const stats = await sftp.stat(model);
  const exists = typeof stats === 'object';
  // A rename would replace it without complaint.
  if (exists && (stats.mode & 0o200) === 0) throw new Error('It is read-only.');
  await sftp.upload(path, bytes, exists ? 0o600 : 0o666, async (handle) => {
    if (exists) await copyOwnerAndMode(handle, stats, sftp);
    await flush(handle, sftp);
    const { size } = await sftp.ask<Stats>((session, done) => session.fstat(handle, done));
    if (size !== bytes.length) throw new Error('Only a part of it reached the disk.');
  });
}

async function flush(handle: Buffer, sftp: Sftp): Promise<void> {
  try {
    await sftp.ask((session, done) => session.ext_openssh_fsync(handle, done));
  } catch (error) {
    // For a server that lacks the extension, ssh2 throws without having asked.
    if (error instanceof Refusal) throw error;
  }
}

async function copyOwnerAndMode(handle: Buffer, model: Stats, sftp: Sftp): Promise<void> {
  const { uid, gid, mode } = model;
  const owned = sftp.ask((session, done) => session.fchown(handle, uid, gid, done));
  if (await owned.catch(statusOf)) throw new Error('Its owner cannot be kept with SFTP alone.');
  await sftp.ask((session, done) => session.fchmod(handle, mode & 0o7777, done));
}

async function holds(path: string, bytes: Buffer | undefined, sftp: Sftp): Promise<boolean> {
  const stats = await sftp.stat(path);
  if (!bytes) return stats === 'missing';
  if (typeof stats !== 'object' || !stats.isFile() || stats.size !== bytes.length) return false;
  return bytes.equals(await sftp.download(path, stats.size, MAX_BYTES));
}
