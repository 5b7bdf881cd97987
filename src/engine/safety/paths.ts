// Rates file access. Paths come in absolute and resolved through symlinks.
import { isAbsolute, relative, sep } from 'node:path';
import type { Rating } from '../conversation/events.ts';

// Windows ignores dots and spaces at the end of a name, and a stream name after a colon.
const GUARDED = /(?:^|[\\/])(\.git|\.belay|\.vscode)[. ]*(?:$|[\\/:])/i;

/** A folder counts as inside itself. */
export function isInside(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

export function rateRead(path: string, folders: string[], outputs: string): Rating {
  if (folders.some((folder) => isInside(path, folder))) {
    return { level: 'safe', reason: { code: 'reads-workspace' } };
  }
  if (isInside(path, outputs)) return { level: 'safe', reason: { code: 'reads-output' } };
  return { level: 'medium', reason: { code: 'reads-outside' } };
}

/** `asked` is the path before its links were followed: a `.vscode` that is a link stays guarded. */
export function rateEdit(path: string, folders: string[], asked = path): Rating {
  if (!folders.some((folder) => isInside(path, folder))) {
    return { level: 'high', reason: { code: 'edits-outside' } };
  }
  const name = (GUARDED.exec(path) ?? GUARDED.exec(asked))?.[1];
  if (name) return { level: 'high', reason: { code: 'edits-guarded', args: { name } } };
  return { level: 'low', reason: { code: 'edits-workspace' } };
}
