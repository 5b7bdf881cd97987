import { isAbsolute } from 'node:path';
import { removeDrafts } from '../sources/files/drafts.ts';
import type { Attachments } from '../store/attachments.ts';
import type { Journal } from '../store/journal.ts';
import { removeUndoDrafts } from '../undo/drafts.ts';

/** Removes what the calls or the undo that a crash cut off were writing on this machine. */
export async function removeLeftovers(
  { events, progress }: Journal,
  attachments: Attachments,
): Promise<void> {
  if (events.length === 0) return;
  const cutOff = [...progress.pending.values()].filter(({ started }) => started);
  const paths = cutOff.flatMap(({ id }) => {
    const rated = events.findLast((event) => event.type === 'rated' && event.call === id);
    if (rated?.type !== 'rated' || rated.hosts?.length) return [];
    // A move's target names both places, and its draft lies at the second.
    return [rated.target, ...rated.target.split(' → ').slice(1)].filter(isAbsolute);
  });
  await Promise.all([...paths.map(removeDrafts), removeUndoDrafts(attachments)]);
}
