// An undo enters the log only at its end. So that the drafts of one that was killed can be found,
// it first lists the files that it may write.
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { removeDrafts } from '../sources/files/drafts.ts';
import type { Attachments } from '../store/attachments.ts';

const SEPARATOR = '\0';

export async function removeUndoDrafts({ undoList }: Attachments): Promise<void> {
  const listed = await readFile(undoList, 'utf8').catch(() => '');
  if (!listed) return;
  for (const path of listed.split(SEPARATOR)) await removeDrafts(path);
  await rm(undoList, { force: true });
}

export async function withFilesListed<Result>(
  attachments: Attachments,
  paths: string[],
  undo: () => Promise<Result>,
): Promise<Result> {
  const { undoList } = attachments;
  await removeUndoDrafts(attachments);
  // On a full disk, an undo may be what makes room.
  await mkdir(dirname(undoList), { recursive: true, mode: 0o700 })
    .then(() => writeFile(undoList, paths.join(SEPARATOR), { mode: 0o600 }))
    .catch(() => {});
  return undo().finally(() => rm(undoList, { force: true }));
}
