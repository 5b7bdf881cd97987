// When any process last applied the limits of the history: the time of an empty file.
import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export function markTidied(home: string): void {
  mkdirSync(home, { recursive: true, mode: 0o700 });
  writeFileSync(join(home, 'tidied'), '', { mode: 0o600 });
}

/** A home without the mark starts to count now, so that a first run pays nothing. */
export function msSinceTidied(home: string): number {
  const mark = statSync(join(home, 'tidied'), { throwIfNoEntry: false });
  if (mark) return Date.now() - mark.mtimeMs;
  markTidied(home);
  return 0;
}
