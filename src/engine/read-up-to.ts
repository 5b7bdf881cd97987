import { closeSync, constants, openSync, readFileSync, readSync, type Stats } from 'node:fs';

/** Undefined if it is no file, or holds more than `maxBytes`. */
export function readUpTo(path: string, stats: Stats, maxBytes: number): Buffer | undefined {
  if (!stats.isFile() || stats.size > maxBytes) return undefined;
  // A project can link to a file of the kernel, which claims to be empty and hardly ends.
  const bytes = stats.size > 0 ? readFileSync(path) : readStart(path, 2 * maxBytes);
  return bytes.length > maxBytes ? undefined : bytes;
}

function readStart(path: string, length: number): Buffer {
  const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const bytes = Buffer.allocUnsafe(length);
    return bytes.subarray(0, readSync(file, bytes));
  } finally {
    closeSync(file);
  }
}
