// What the panel's links and buttons do in the editor.
import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import * as vscode from 'vscode';
import type { ToHost } from '../../webview/protocol.ts';
import { plainText } from '../plain-text.ts';
import { currentEditor, editorUri } from '../files/documents.ts';
import { folders } from '../folders.ts';

function locate(path: string): string | undefined {
  const open = folders();
  // With several folders, a path starts with its folder's name.
  const named = open
    .map((folder) => resolve(folder, '..', path))
    .filter((found) => vscode.workspace.getWorkspaceFolder(vscode.Uri.file(found)));
  const inside = open.map((folder) => resolve(folder, path));
  const likeliest = open.length > 1 ? [...named, ...inside] : [...inside, ...named];
  return [...likeliest, resolve('/', path)].find((found) => existsSync(found));
}

/** While hosts are picked, a path such as /etc/hosts in an answer most likely means theirs. */
async function isMeant(path: string): Promise<boolean> {
  if (vscode.workspace.getWorkspaceFolder(vscode.Uri.file(path))) return true;
  const message = vscode.l10n.t(
    "Belay cannot open a host's file. This machine has its own {0}.",
    plainText(path),
  );
  return (
    (await vscode.window.showInformationMessage(message, vscode.l10n.t('Open That'))) !== undefined
  );
}

export async function openFile(
  { path, line, column = 1 }: ToHost['openFile'],
  hasHosts: boolean,
): Promise<void> {
  const found = locate(path);
  if (!found) {
    return void vscode.window.showWarningMessage(
      vscode.l10n.t('There is no {0}.', plainText(path)),
    );
  }
  if (hasHosts && !(await isMeant(found))) return;
  const uri = editorUri(found);
  if (statSync(found).isDirectory()) return vscode.commands.executeCommand('revealInExplorer', uri);
  const at = line ? new vscode.Position(line - 1, Math.max(column - 1, 0)) : undefined;
  await vscode.commands.executeCommand('vscode.open', uri, {
    selection: at && new vscode.Range(at, at),
  });
}

/** Read-only, since the model may still search it. */
export async function openOutput(path: string | undefined): Promise<void> {
  if (!path) {
    return void vscode.window.showWarningMessage(
      vscode.l10n.t('This output was removed to make room.'),
    );
  }
  const uri = vscode.Uri.file(path);
  await vscode.commands.executeCommand('vscode.open', uri);
  await vscode.commands.executeCommand('workbench.action.files.setActiveEditorReadonlyInSession');
}

export async function openLink({ url }: ToHost['openLink']): Promise<void> {
  if (/^https?:\/\//i.test(url)) await vscode.env.openExternal(vscode.Uri.parse(url, true));
}

/** Puts the text in place of the selection, or in a new file when no editor is open. */
export async function insert({ text }: ToHost['insert']): Promise<void> {
  const editor = currentEditor();
  const document = editor?.document ?? (await vscode.workspace.openTextDocument({ content: text }));
  await editor?.edit((edit) => edit.replace(editor.selection, text));
  await vscode.window.showTextDocument(document, editor?.viewColumn);
}
