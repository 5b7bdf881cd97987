// The part of a file's undo that is the same on every machine: its content.
import type { FileName } from '../conversation/changes.ts';
import type { FileContent } from '../ports.ts';
import type { Replacement } from '../sources/files/file-tool.ts';
import type { Attachments } from '../store/attachments.ts';
import type { Step } from './ledger.ts';
import { conflict } from './obstacle.ts';
import { revert } from './revert.ts';
import type { Success } from './types.ts';

export interface Writer {
  save(replacement: Replacement): Promise<void>;
  remove(bytes: Buffer): Promise<void>;
}

/** Carries out what `planRewrite` has worked out. */
export type Rewrite = (writer: Writer) => Promise<Success>;

export function editsAmong(steps: Step[]): Step[] {
  return steps.filter(({ after }) => after);
}

/** Changes no file. Throws if the edits among `steps` cannot be taken out of `content`. */
export async function planRewrite(
  content: FileContent | undefined,
  steps: Step[],
  file: FileName,
  attachments: Attachments,
): Promise<Rewrite> {
  const nothing: Rewrite = async () => ({ outcome: 'already' });
  const wasCreated = !steps[0]?.from;
  if (!content && wasCreated) return nothing;
  if (!content) throw conflict('undo-gone', file);

  const { bytes, unsaved } = content;
  const { current, earlier, merged } = await revert(content, editsAmong(steps), file, attachments);
  if (earlier?.text === current && earlier.bytes.equals(bytes)) return nothing;
  return async (writer) => {
    const kept = await attachments.save(unsaved ?? bytes);
    if (earlier) await writer.save({ before: { text: current, bytes }, ...earlier });
    else await writer.remove(bytes);
    return { outcome: merged ? 'merged' : 'undone', kept };
  };
}
