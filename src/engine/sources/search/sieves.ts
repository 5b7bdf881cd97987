// Which files under a folder may be shown. The others are not even counted: a count that depends on
// the pattern would tell what is in them.
import { posix } from 'node:path';
import { hiddenTest } from '../files/hidden.ts';
import type { Folder } from './ripgrep.ts';

/** Names are free to list, except hidden ones in a folder that was not itself asked about. */
export function listable({ path, read, surroundings }: Folder): (way: string) => boolean {
  if (read.reason.code === 'reads-hidden') return () => true;
  const isHidden = hiddenTest();
  const starts = [...new Set([path, surroundings.resolve(path)])].map((one) =>
    posix.join(one, '/'),
  );
  return (way) => !starts.some((start) => isHidden(start + way));
}

/** What needs no approval, or the very one that the folder got. Never a credential file. */
export function searchable({ path, read, surroundings }: Folder): (way: string) => boolean {
  const rate = surroundings.walkRater();
  const start = posix.join(path, '/');
  const verdicts = new Map<string, boolean>();
  return (way) => {
    if (!verdicts.has(way)) {
      const { level, reason } = rate(start + way);
      const approved = level === 'medium' && reason.code === read.reason.code;
      verdicts.set(way, level === 'safe' || approved);
    }
    return verdicts.get(way) === true;
  };
}
