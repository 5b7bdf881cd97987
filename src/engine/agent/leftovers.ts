import { isAbsolute } from 'node:path';
import type { Journal } from '../store/journal.ts';
import { removeDrafts } from '../sources/files/drafts.ts';

/** Removes what the calls that a crash cut off were writing on this machine. */
export async function removeLeftovers({ events, progress }: Journal): Promise<void> {
  const cutOff = [...progress.pending.values()].filter(({ started }) => started);
  const paths = cutOff.flatMap(({ id }) => {
    const rated = events.findLast((event) => event.type === 'rated' && event.call === id);
    if (rated?.type !== 'rated' || rated.hosts?.length) return [];
    // A move's target names both places, and its draft lies at the second.
    return [rated.target, ...rated.target.split(' → ').slice(1)].filter(isAbsolute);
  });
  await Promise.all(paths.map(removeDrafts));
}
