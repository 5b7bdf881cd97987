import { writeFileSync } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';

/** Replaces a small file with all of `content`, or throws and leaves it as it was. */
export function writeWhole(
  path: string,
  content: string | Buffer,
  options: { mode?: number; fsync?: boolean },
): void {
  // The library takes a short write for a whole one, so a full disk would cut the file off.
  const tmpfileCreated = (draft: string): void => writeFileSync(draft, content);
  writeFileAtomic.sync(path, '', { ...options, tmpfileCreated });
}
