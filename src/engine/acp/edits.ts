// An agent's new text for a file, as one of Belay's edits.
import type { Diff } from '@agentclientprotocol/sdk';
import { MaskedText } from '../safety/secrets/masked-text.ts';
import { holdsMask } from '../safety/secrets/masks.ts';
import { withEndingsOf } from '../sources/edits/endings.ts';
import { type Draft, proposeEdit, recordEdit } from '../sources/edits/propose.ts';
import { toBytes, UTF8 } from '../sources/files/encoding.ts';
import { type FileRef, localFile } from '../sources/files/file-tool.ts';
import { toLf } from '../sources/files/lines.ts';
import { openText, type TextFile } from '../sources/files/text-file.ts';
import { failed, type Outcome } from '../tools/outcome.ts';
import type { Action, ToolContext } from '../tools/tool.ts';
import type { OutsideAgent } from './presets.ts';

const MASKS_LEFT = 'The agent has left masks in place of real values. Undo brings those back.';

export interface Subject {
  ref: FileRef;
  file?: TextFile;
  masked: MaskedText;
}

export async function subjectAt(path: string, context: ToolContext): Promise<Subject> {
  const ref = localFile(path, context);
  const file = await openText(ref, 'preparing');
  return { ref, file, masked: new MaskedText(file?.text ?? '', context.secrets) };
}

const bare = (text: string): string => toLf(text).replace(/^\uFEFF/, '');

export function isSameText(one: string, other: string): boolean {
  return bare(one) === bare(other);
}

/** With the file's own line endings, and the real values where the agent has seen masks. */
export function draftOf({ ref, file, masked }: Subject, content: string): Draft {
  const text = file ? withEndingsOf(masked.text, content.replace(/^\uFEFF/, '')) : content;
  return { ref, file, text: masked.restore(text) };
}

/** Agents give the whole file or only the part that changes. Undefined if neither fits. */
export function contentAfter({ file, masked }: Subject, diff: Diff): string | undefined {
  const { oldText, newText } = diff;
  if (!oldText) return newText;
  if (!file) return undefined;
  for (const text of [file.text, masked.text]) {
    if (isSameText(text, oldText)) return newText;
    const parts = bare(text).split(bare(oldText));
    if (parts.length === 2) return parts.join(bare(newText));
  }
  return undefined;
}

export function proposalOf(
  subject: Subject,
  content: string,
  context: ToolContext,
): Promise<Action> {
  return proposeEdit(draftOf(subject, content), subject.masked, context);
}

/** Why the agent would damage the file that this diff is of, if it would. */
export async function damageBy(
  { title, writesItself }: OutsideAgent,
  { path, newText }: Diff,
  context: ToolContext,
): Promise<string | undefined> {
  // What cannot be opened as text is for the user to judge.
  const { ref, file } = (await subjectAt(path, context).catch(() => undefined)) ?? {};
  if (!ref || !file || file.encoding.name === UTF8.name) return undefined;
  if (!writesItself && !newText.includes('\uFFFD')) return undefined;
  const mistake = `${ref.label} is in ${file.encoding.name}. ${title} takes it for UTF-8`;
  return `${mistake}, so its edit would damage it. Tell the user.`;
}

/**
 * Notes how a file is before an agent may write it. The function that it returns gives what has
 * become of it, whoever wrote it, as the result of an edit that can be undone.
 */
export async function watch(
  subject: Subject,
  context: ToolContext,
): Promise<() => Promise<Outcome | undefined>> {
  const { ref, masked } = subject;
  const file = await openText(ref, 'allowed');
  if (file?.text !== subject.file?.text) {
    throw new Error(
      `${ref.label} changed while this edit waited. Nothing was written. Read it again.`,
    );
  }
  const folders = await ref.missingFolders();
  const asItWas: FileRef = { ...ref, missingFolders: async () => folders };
  return async () => {
    const trouble = await restoreSecrets(subject).catch(() => MASKS_LEFT);
    const now = await openText(await onDiskIfChanged(ref, file?.bytes), 'preparing');
    if (file && !now) return failed(`The agent has moved or deleted ${ref.label}.`, 'interrupted');
    if (!now || now.text === file?.text) return undefined;
    const draft = { ref: asItWas, file, text: now.text };
    const result = await recordEdit(draft, now.encoding, masked, context);
    return trouble ? { ...result, message: `${result.message}\n${trouble}` } : result;
  };
}

/** The agent writes to the disk, past any unsaved typing. */
async function onDiskIfChanged(ref: FileRef, before: Buffer | undefined): Promise<FileRef> {
  const now = await ref.load('preparing');
  const isWritten = now && !(before && now.bytes.equals(before));
  return { ...ref, load: async () => (isWritten ? { bytes: now.bytes } : now) };
}

/** An agent that read masks through Belay may write them to the disk by itself. */
async function restoreSecrets({ ref, masked }: Subject): Promise<void> {
  const file = await openText(ref, 'allowed');
  if (!file || !holdsMask(file.text)) return;
  const text = masked.restore(file.text);
  if (text === file.text) return;
  await ref.save({ before: file, text, bytes: toBytes(text, file.encoding) });
}
