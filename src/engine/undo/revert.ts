// Takes Belay's edits out of a file's content, and leaves everybody else's in.
import { isAscii } from 'node:buffer';
import type { Change } from '../conversation/changed-files.ts';
import type { FileName } from '../conversation/changes.ts';
import type { FileContent } from '../ports.ts';
import { withEndingsOf } from '../sources/edits/endings.ts';
import { merge } from '../sources/edits/hunks.ts';
import type { Encoding } from '../sources/files/encoding.ts';
import { encodingOf, roundTrips, toBytes, toText, UTF8 } from '../sources/files/encoding.ts';
import { splitLines, toLf } from '../sources/files/lines.ts';
import type { Attachments } from '../store/attachments.ts';
import { conflict, type Obstacle } from './obstacle.ts';

export interface Reverted {
  /** The text that it had. */
  current: string;
  /** Absent if the first edit created the file. */
  earlier?: { text: string; bytes: Buffer };
  /** Somebody else had changed it too. */
  merged: boolean;
}

/** Edits that followed one another with nobody else's between them. */
interface Run {
  first: Change;
  last: Change;
}

/** `edits` are in order, and not empty. Throws a conflict rather than lose a later change. */
export async function revert(
  content: FileContent,
  edits: Change[],
  file: FileName,
  attachments: Attachments,
): Promise<Reverted> {
  const read = async (name?: string): Promise<string> => (name ? attachments.read(name) : '');
  const encodingBefore = async ({ bytes }: Change): Promise<Encoding> =>
    (bytes && (await encodingOf(await attachments.readBytes(bytes)))) || UTF8;
  let current: string | undefined;
  let earlier: Reverted['earlier'];
  let merged = false;

  async function overlap(code: 'undo-changed' | 'undo-overlaps'): Promise<Obstacle> {
    const [before, after] = await Promise.all([read(edits[0]?.before), read(edits.at(-1)?.after)]);
    return conflict(code, file, { before, after, current: current ?? '' });
  }

  for (const { first, last } of runsOf(edits).toReversed()) {
    const { bytes, unsaved }: FileContent = earlier ?? content;
    const after = await read(last.after);
    const written = await encodingBefore(last);
    const encoding = await encodingNow(bytes, written, after);
    if (!roundTrips(bytes, encoding)) throw conflict('undo-gone', file);
    const text = unsaved ?? toText(bytes, encoding);
    current ??= text;

    if (!first.before) {
      const isAsCreated = content.unsaved === undefined && toLf(text) === toLf(after);
      if (!isAsCreated) throw await overlap('undo-changed');
      return { current, merged: false };
    }
    const next = without(after, await read(first.before), text);
    if (next === undefined) throw await overlap('undo-overlaps');
    merged ||= text !== after;
    // An encoding that the user has chosen since is a later change like any other.
    const wanted = encoding === written || last.recoded ? await encodingBefore(first) : encoding;
    earlier = { text: next, bytes: toBytes(next, wanted) };
  }
  return { current: current ?? '', earlier, merged };
}

function runsOf(edits: Change[]): Run[] {
  const runs: Run[] = [];
  for (const edit of edits) {
    const run = runs.at(-1);
    if (run && run.last.after === edit.before) run.last = edit;
    else runs.push({ first: edit, last: edit });
  }
  return runs;
}

/** A guess from few words is often wrong, so the encoding of the edit holds as long as it fits. */
async function encodingNow(bytes: Buffer, written: Encoding, after: string): Promise<Encoding> {
  const guessed = await encodingOf(bytes);
  if (!guessed) return written;
  if (!guessed.mark.equals(written.mark) || !roundTrips(bytes, written)) return guessed;
  const isConverted = guessed.name === UTF8.name && written.name !== UTF8.name && !isAscii(bytes);
  return isConverted && toText(bytes, written) !== after ? guessed : written;
}

/** `text` without the change from `before` to `after`. */
function without(after: string, before: string, text: string): string | undefined {
  if (text === after || text === before) return before;
  const exact = merge(after, before, text, splitLines);
  if (exact !== undefined) return exact;
  // Git or the editor may have changed all line endings.
  const merged = merge(after, before, text);
  return merged === undefined ? undefined : withEndingsOf(text, merged);
}
