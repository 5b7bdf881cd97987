import type { Conversations } from '../../engine/agent/conversations.ts';
import { changesByFile } from '../../engine/conversation/changed-files.ts';
import { type EndingRow, Transcript } from '../../engine/conversation/transcript.ts';

/** The `seq` of the last turn that has files left to undo. So each undo goes one further back. */
export async function lastTurnToUndo(
  conversations: Conversations,
  id: string,
): Promise<number | undefined> {
  const events = await conversations.events(id, ['result', 'done', 'undone']);
  const { rows } = new Transcript({ events, hasEarlier: false });
  const endings = rows.filter((row): row is EndingRow => row.kind === 'ending');
  return endings.findLast(({ changes }) => changesByFile(changes).some(({ undone }) => !undone))
    ?.seq;
}
