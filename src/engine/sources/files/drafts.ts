// New content is made beside its place and then renamed into it, so a crash leaves no half of it
// there. What a crash leaves beside it is known by its name.
import { hash, randomBytes } from 'node:crypto';
import type { Stats } from 'node:fs';
import { type FileHandle, open, readdir, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';

/** Some disks have no owners or modes, and some containers do not know the file's owner. */
const CANNOT_SET = new Set(['ENOSYS', 'ENOTSUP', 'EINVAL', 'EPERM']);

function prefixFor(path: string): string {
  return `.belay-${hash('sha256', basename(path)).slice(0, 12)}-`;
}

/** `work` makes the draft and moves it to `path`. If it fails, nothing of the draft stays. */
export async function withDraft(
  path: string,
  work: (draft: string) => Promise<void>,
): Promise<void> {
  const draft = join(dirname(path), `${prefixFor(path)}${randomBytes(4).toString('hex')}.tmp`);
  try {
    await work(draft);
  } catch (error) {
    await rm(draft, { recursive: true, force: true }).catch(() => {});
    throw error;
  }
}

/** `old` is the file that is replaced, if there is one. */
export function writeBeside(path: string, bytes: Buffer, old?: Stats): Promise<void> {
  return withDraft(path, async (draft) => {
    const file = await open(draft, 'wx', old?.mode);
    try {
      await file.writeFile(bytes);
      if (old) await takeAfter(file, old);
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(draft, path);
  });
}

async function takeAfter(file: FileHandle, { uid, gid, mode }: Stats): Promise<void> {
  const unlessImpossible = (error: NodeJS.ErrnoException): void => {
    if (!CANNOT_SET.has(error.code ?? '')) throw error;
  };
  // In this order, since a change of owner clears the setuid bit.
  await file.chown(uid, gid).catch(unlessImpossible);
  await file.chmod(mode).catch(unlessImpossible);
}

/** Removes the drafts for `path` that a killed process has left. */
export async function removeDrafts(path: string): Promise<void> {
  const folder = dirname(path);
  const prefix = prefixFor(path);
  for (const name of await readdir(folder).catch(() => [])) {
    if (name.startsWith(prefix)) await rm(join(folder, name), { recursive: true, force: true });
  }
}
