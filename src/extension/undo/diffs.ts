// Opens changed files in VS Code's diff editors.
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { ChangedFile } from '../../engine/conversation/changed-files.ts';
import type { ToHost } from '../../webview/protocol.ts';
import { editorUri } from '../files/documents.ts';
import { shownPath, versionUri } from '../files/versions.ts';
import { inform } from '../notices.ts';
import { plainText } from '../plain-text.ts';

type Reviewed = ToHost['review']['changes'][number];

function isHere({ host, path }: Reviewed): boolean {
  return !host && existsSync(path);
}

/** The right side is the file itself where it can be, so that a hunk can be reverted there. */
function sidesOf(conversation: string, file: Reviewed, past: boolean): [vscode.Uri, vscode.Uri] {
  const { status, undone, from } = file as Partial<ChangedFile>;
  const isLive = isHere(file) && status !== 'deleted' && !undone && !(past && file.after);
  const right = isLive
    ? editorUri(file.path)
    : versionUri(conversation, shownPath(file), file.after);
  const isOnlyMoved = status === 'moved' && !file.before;
  const left = versionUri(conversation, shownPath({ ...file, ...from }), file.before);
  return [isOnlyMoved ? right : left, right];
}

export async function review(
  conversation: string,
  { changes, past = false }: ToHost['review'],
): Promise<void> {
  const [only, ...others] = changes;
  if (only && others.length === 0) return reviewOne(conversation, only, past);
  const rows = changes.map((file) => {
    const [left, right] = sidesOf(conversation, file, past);
    return [right, left, right];
  });
  await vscode.commands.executeCommand('vscode.changes', vscode.l10n.t("Belay's edits"), rows);
}

async function reviewOne(conversation: string, file: Reviewed, past: boolean): Promise<void> {
  if (file.before ?? file.after) {
    const title = vscode.l10n.t("{0} (Belay's edits)", basename(file.path));
    const sides = sidesOf(conversation, file, past);
    return vscode.commands.executeCommand('vscode.diff', ...sides, title);
  }
  if (isHere(file)) return vscode.commands.executeCommand('revealInExplorer', editorUri(file.path));
  inform(vscode.l10n.t('{0} has no text changes to show.', plainText(file.label)));
}

/**
 * The file before Belay's change beside the file now, where the user takes back what they want.
 * One that the editor cannot reach is there as a copy of its `current` text.
 */
export async function showConflict(
  conversation: string,
  file: ChangedFile,
  current: string,
): Promise<void> {
  const now = isHere(file)
    ? editorUri(file.path)
    : (await vscode.workspace.openTextDocument({ content: current })).uri;
  const name = basename(file.path);
  const title = isHere(file)
    ? vscode.l10n.t('{0} (before Belay ↔ now)', name)
    : vscode.l10n.t('{0} (before Belay ↔ a copy of it now)', name);
  const before = versionUri(conversation, shownPath(file), file.before);
  await vscode.commands.executeCommand('vscode.diff', before, now, title, { preview: false });
}
