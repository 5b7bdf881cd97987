// An agent's new text for a file, as one of Belay's edits.
import type { Diff } from '@agentclientprotocol/sdk';
import { MaskedText } from '../safety/secrets/masked-text.ts';
import { withEndingsOf } from '../sources/edits/endings.ts';
import { type Draft, proposeEdit } from '../sources/edits/propose.ts';
import { type FileRef, localFile } from '../sources/files/file-tool.ts';
import { toLf } from '../sources/files/lines.ts';
import { openText, type TextFile } from '../sources/files/text-file.ts';
import { failed, type Outcome } from '../tools/outcome.ts';
import type { Action, Run, ToolContext } from '../tools/tool.ts';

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

/** Some agents give the whole file, and some only the part that changes. Undefined if neither fits. */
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

/**
 * Notes how a file is before an agent may write it. The function that it returns gives what has
 * become of it, whoever wrote it, as the result of an edit that can be undone.
 */
export async function watch(
  { ref, file, masked }: Subject,
  context: ToolContext,
): Promise<(run: Run) => Promise<Outcome | undefined>> {
  const before = await ref.load('allowed');
  const folders = await ref.missingFolders();
  const asItWas: FileRef = {
    ...ref,
    load: async () => before,
    missingFolders: async () => folders,
    save: async () => [],
  };
  if ((await openText(asItWas, 'allowed'))?.text !== file?.text) {
    throw new Error(
      `${ref.label} changed while this edit waited. Nothing was written. Read it again.`,
    );
  }
  return async (run) => {
    const now = await openText(await onDiskIfChanged(ref, before?.bytes), 'preparing');
    if (file && !now) return failed(`The agent has moved or deleted ${ref.label}.`, 'interrupted');
    if (!now || now.text === file?.text) return undefined;
    const action = await proposeEdit({ ref: asItWas, file, text: now.text }, masked, context);
    return (await action.run(afterTheFact(run))) as Outcome;
  };
}

/** The agent writes to the disk, past any unsaved typing. */
async function onDiskIfChanged(ref: FileRef, before: Buffer | undefined): Promise<FileRef> {
  const now = await ref.load('preparing');
  const isWritten = now && !(before && now.bytes.equals(before));
  return { ...ref, load: async () => (isWritten ? { bytes: now.bytes } : now) };
}

/** An agent that read masks through Belay may write them to the disk by itself. */
export async function restoreSecrets(
  subject: Subject,
  content: string,
  context: ToolContext,
  run: Run,
): Promise<void> {
  const { ref, file } = await subjectAt(subject.ref.path, context);
  const { text } = draftOf(subject, content);
  if (!file || file.text === text || !isSameText(file.text, content)) return;
  const action = await proposeEdit({ ref, file, text }, subject.masked, context);
  await action.run(afterTheFact(run));
}

/** The agent's write has happened, so what follows from it is done also after Stop. */
function afterTheFact(run: Run): Run {
  return { ...run, edited: undefined, signal: new AbortController().signal };
}
