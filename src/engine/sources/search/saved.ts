import { diskFiles } from '../files/disk.ts';
import { type Encoding, encodingOf } from '../files/encoding.ts';
import { absolutePath } from '../files/locate.ts';

export interface Saved {
  bytes: Buffer;
  encoding: Encoding;
}

/** A found file as it is on disk, where ripgrep read it. Undefined if it is gone or too large. */
export async function readSaved(label: string, folders: string[]): Promise<Saved | undefined> {
  try {
    const bytes = (await diskFiles.read(absolutePath(label, folders)))?.bytes;
    const encoding = bytes && (await encodingOf(bytes));
    return encoding && { bytes, encoding };
  } catch {
    return undefined;
  }
}
