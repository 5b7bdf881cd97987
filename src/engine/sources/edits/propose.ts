// The way from a computed edit, through the user's review, to the file.
import { changesAt, changesIn, placeKey } from '../../conversation/changed-files.ts';
import type { LineCounts } from '../../conversation/changes.ts';
import type { FileChange, ToolResult } from '../../conversation/events.ts';
import { MaskedText } from '../../safety/secrets/masked-text.ts';
import { holdsMask } from '../../safety/secrets/masks.ts';
import type { Action, ToolContext } from '../../tools/tool.ts';
import { type Encoding, encodingOf, roundTrips, toBytes, UTF8 } from '../files/encoding.ts';
import type { FileRef } from '../files/file-tool.ts';
import { countLines, toLf } from '../files/lines.ts';
import { openText, sightingOf, type TextFile } from '../files/text-file.ts';
import { withEndingsOf } from './endings.ts';
import { merge, patchBetween } from './hunks.ts';

export interface Draft {
  ref: FileRef;
  /** Absent for a new file. */
  file?: TextFile;
  text: string;
}

/** `masked` is the file as the model saw it. */
export async function proposeEdit(
  given: Draft,
  masked: MaskedText,
  context: ToolContext,
): Promise<Action> {
  // A new file may ask for a byte order mark, which is no part of its text.
  const marked = !given.file && given.text.startsWith('\uFEFF');
  const draft = marked ? { ...given, text: given.text.slice(1) } : given;
  const newEncoding = (marked && (await encodingOf(Buffer.from('\uFEFF')))) || UTF8;
  const { ref, file, text } = draft;
  if (!file && holdsMask(ref.label)) throw new Error('A file cannot be named after a mask.');
  if (!file) assertPlainEndings(text);
  if (text === file?.text) throw new Error(`That would leave ${ref.label} as it is.`);
  const encode = (next: Draft): Buffer =>
    next.file ? encodeLike(next.file, next.text) : toBytes(next.text, newEncoding);
  // The user is not asked about an edit that cannot be written.
  encode(draft);
  const compare = maskedComparison(masked, file?.text ?? '', context);
  const proposed = await describeChange(draft, compare, context);

  return {
    rating: ref.edit,
    proposal: { kind: 'edit', ...proposed },
    keepsSecrets: true,
    async run({ edited, signal }) {
      const accepted = edited === undefined ? text : reviewed(draft, edited);
      const final = await rebase({ ...draft, text: accepted });
      const bytes = encode(final);
      const unchanged = final.text === text && final.file?.text === file?.text;
      const change = unchanged ? proposed : await describeChange(final, compare, context);
      const forUndo = await recordForUndo(final, context);
      signal.throwIfAborted();
      await ref.save({ before: final.file, text: final.text, bytes }, context.edits);
      const theirs = accepted === text ? undefined : compare(text, accepted).patch;
      const problems = await context.edits.after(masked);
      return {
        success: true,
        message: report({ draft, theirs, final, change, problems }),
        data: { kind: 'edit', ...change, ...forUndo },
        saw: sightingAfter(draft, final.text, context),
      };
    },
  };
}

/** The result of an edit that another program has made already, so that it can be undone. */
export async function recordEdit(
  draft: Draft,
  { name, mark }: Encoding,
  masked: MaskedText,
  context: ToolContext,
): Promise<Pick<ToolResult, 'success' | 'message' | 'data' | 'saw'>> {
  const { file } = draft;
  const compare = maskedComparison(masked, file?.text ?? '', context);
  const change = await describeChange(draft, compare, context);
  const keepsEncoding = !file || (file.encoding.name === name && file.encoding.mark.equals(mark));
  if (!keepsEncoding) change.recoded = true;
  return {
    success: true,
    message: report({ draft, final: draft, change }),
    data: { kind: 'edit', ...change, ...(await recordForUndo(draft, context)) },
    saw: sightingOf(draft.ref, draft.text, context),
  };
}

/** A diff shows every ending alike, but a shell takes a CR for a part of its line. */
function assertPlainEndings(text: string): void {
  const plain = toLf(text);
  if (text === plain || text === plain.replaceAll('\n', '\r\n')) return;
  throw new Error(
    'Nothing was written. In a new file, every line ending must be LF, or every one CRLF. ' +
      'If it needs others, make it with a command such as printf.',
  );
}

function encodeLike({ bytes, encoding }: TextFile, text: string): Buffer {
  if (roundTrips(bytes, encoding)) return toBytes(text, encoding);
  throw new Error(
    `The file has bytes that are not valid ${encoding.name}, and an edit would damage them. ` +
      'Nothing was written. Tell the user.',
  );
}

type Compare = (before: string, after: string) => ReturnType<typeof patchBetween>;

/** Patches enter the log, so they hold no real value, wherever the user may have moved one. */
function maskedComparison(masked: MaskedText, raw: string, { secrets }: ToolContext): Compare {
  const mask = (text: string): string =>
    (text === raw ? masked : new MaskedText(text, secrets)).text;
  return (before, after) => patchBetween(mask(before), mask(after), (line) => masked.conceal(line));
}

/** The attachments stay raw, since the editor's diff and undo need the real text. */
async function describeChange(
  draft: Draft,
  compare: Compare,
  { attachments }: ToolContext,
): Promise<FileChange> {
  const { ref, file, text } = draft;
  const [before, after] = await Promise.all([
    file && attachments.save(file.text),
    attachments.save(text),
  ]);
  const patch = compare(file?.text ?? '', text);
  return {
    path: ref.path,
    host: ref.host,
    label: ref.label,
    ...(before && { before }),
    after,
    ...patch,
  };
}

async function recordForUndo(
  draft: Draft,
  context: ToolContext,
): Promise<Pick<FileChange, 'bytes' | 'made' | 'net'>> {
  const { ref, file } = draft;
  if (!file) return { made: await ref.missingFolders() };
  const isPlain = file.bytes.equals(Buffer.from(file.text));
  const bytes = isPlain ? undefined : await context.attachments.save(file.bytes);
  return { bytes, net: await linesInTurn(draft, context) };
}

/** Undefined unless the turn has written this file before. */
async function linesInTurn(
  { ref, text }: Draft,
  { attachments, turnEvents }: ToolContext,
): Promise<LineCounts | undefined> {
  const earlier = changesAt(placeKey(ref.host, ref), changesIn(turnEvents()));
  const first = earlier.find(({ after }) => after);
  if (!first) return undefined;
  // An edit does not fail for want of its line counts.
  const start = first.before ? await attachments.read(first.before).catch(() => undefined) : '';
  if (start === undefined) return undefined;
  const { added, removed } = patchBetween(start, text);
  return { added, removed };
}

/** The diff editor hands back one kind of line ending, whatever it was given. */
function reviewed({ file, text }: Draft, edited: string): string {
  if (toLf(edited) === toLf(text)) return text;
  if (file && toLf(edited) === toLf(file.text)) {
    throw new Error('The user reverted all of this edit. Nothing was written.');
  }
  return withEndingsOf(file?.text ?? text, edited);
}

/** Carries the edit over to the file as it is now, after the wait for approval. */
async function rebase(draft: Draft): Promise<Draft> {
  const { ref, file: base, text } = draft;
  const overtaken = (how: string): Error =>
    new Error(`${ref.label} ${how} while this edit waited. Nothing was written. Read it again.`);

  const file = await openText(ref, 'allowed');
  if (file?.text === base?.text) return { ref, file, text };
  if (!file) throw overtaken('was deleted');
  if (!base) throw overtaken('was created by someone else');
  const merged = merge(base.text, text, file.text);
  if (merged === undefined) throw overtaken('changed in the same place');
  return { ref, file, text: withEndingsOf(file.text, merged) };
}

/** The model knows the new text whole only if it knew the old one, and nobody else changed it. */
function sightingAfter(draft: Draft, written: string, context: ToolContext): ToolResult['saw'] {
  const { ref, file, text } = draft;
  const seen = sightingOf(ref, written, context);
  const known = written === text && (!file || sightingOf(ref, file.text, context).whole);
  return known ? { ...seen, lines: countLines(toLf(written)), whole: true } : seen;
}

interface Outcome {
  draft: Draft;
  /** The patch from the model's text to the one that the user accepted, if they changed it. */
  theirs?: string;
  final: Draft;
  change: FileChange;
  problems?: string;
}

function report({ draft, theirs, final, change, problems }: Outcome): string {
  const verb = draft.file ? 'Edited' : 'Created';
  const parts = [`${verb} ${change.label} (+${change.added} -${change.removed}).`];
  if (theirs !== undefined) {
    parts.push(
      'The user changed your edit before accepting it. Keep their version. From yours to theirs:',
      theirs.trimEnd(),
    );
  }
  if (final.file?.text !== draft.file?.text) {
    parts.push('The file had changed elsewhere meanwhile. Those changes are kept.');
  }
  if (problems) parts.push(problems);
  return parts.join('\n');
}
