import { writeFileSync } from 'node:fs';
import { type Report, REPORTS_FD } from '../protocol.ts';
import { stampOf } from '../../../stamps.ts';

/** It has left when this returns, so a loop or a crash that follows loses nothing. */
export function report(message: Report): void {
  writeFileSync(REPORTS_FD, `${JSON.stringify(message)}\n`);
}

/** Has Belay load the script anew once this file changes. True if it exists. */
export function dependOn(path: string): boolean {
  const stamp = stampOf(path);
  report({ type: 'file', path, stamp });
  return stamp !== '';
}
