// What the panel's links and buttons do in the editor.
import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import * as vscode from 'vscode';
import type { FileChange } from '../../engine/conversation/events.ts';
import type { ToHost } from '../../webview/protocol.ts';
import { plainText } from '../approvals/wording.ts';
import { editorUri } from '../files/documents.ts';
import { versionUri } from '../files/versions.ts';

function locate(path: string): string | undefined {
  const folders = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);
  // With several folders, a path starts with its folder's name.
  const named = folders
    .map((folder) => resolve(folder, '..', path))
    .filter((found) => vscode.workspace.getWorkspaceFolder(vscode.Uri.file(found)));
  const inside = folders.map((folder) => resolve(folder, path));
  return [...inside, ...named, resolve('/', path)].find((found) => existsSync(found));
}

export async function openFile({ path, line, column = 1 }: ToHost['openFile']): Promise<void> {
  const found = locate(path);
  if (!found) return void vscode.window.showWarningMessage(`There is no ${plainText(path)}.`);
  const uri = editorUri(found);
  if (statSync(found).isDirectory()) return vscode.commands.executeCommand('revealInExplorer', uri);
  const at = line ? new vscode.Position(line - 1, Math.max(column - 1, 0)) : undefined;
  await vscode.commands.executeCommand('vscode.open', uri, {
    selection: at && new vscode.Range(at, at),
  });
}

export async function openLink({ url }: ToHost['openLink']): Promise<void> {
  if (/^https?:\/\//i.test(url)) await vscode.env.openExternal(vscode.Uri.parse(url, true));
}

/** Puts the text in place of the selection, or in a new file when no editor is open. */
export async function insert({ text }: ToHost['insert']): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const document = editor?.document ?? (await vscode.workspace.openTextDocument({ content: text }));
  await editor?.edit((edit) => edit.replace(editor.selection, text));
  await vscode.window.showTextDocument(document, editor?.viewColumn);
}

/** The right side is the file itself, so that a hunk can be reverted there. */
export async function review(conversation: string, changes: FileChange[]): Promise<void> {
  const byFile = Map.groupBy(changes, (change) => change.path);
  const firsts = [...byFile.values()].flatMap((ofFile) => ofFile.slice(0, 1));
  const rows = firsts.map(({ path, before }) => {
    const file = editorUri(path);
    return [file, versionUri(conversation, path, before), file];
  });
  await vscode.commands.executeCommand('vscode.changes', "Belay's edits", rows);
}
