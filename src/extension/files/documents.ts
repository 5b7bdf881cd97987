// Finds what the editor has open of a file.
import { realpathSync } from 'node:fs';
import * as vscode from 'vscode';

function identity(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}

/** Looks through links, since the editor may know the file under another spelling. */
function documentsAt(path: string, among = vscode.workspace.textDocuments): vscode.TextDocument[] {
  const files = among.filter(({ uri }) => uri.scheme === 'file');
  if (files.length === 0) return [];
  const wanted = identity(path);
  return files.filter(({ uri }) => identity(uri.fsPath) === wanted);
}

export function unsavedDocumentAt(path: string): vscode.TextDocument | undefined {
  const unsaved = vscode.workspace.textDocuments.filter((document) => document.isDirty);
  return documentsAt(path, unsaved)[0];
}

/** The file's address as the editor has it open, so that it does not open a second time. */
export function editorUri(path: string): vscode.Uri {
  const documents = documentsAt(path);
  const document = unsavedDocumentAt(path) ?? documents.find(({ uri }) => hasTab(uri));
  return document?.uri ?? vscode.Uri.file(path);
}

/** Beside a page such as the walkthrough or a chat in a tab, no editor is active. */
export function currentEditor(): vscode.TextEditor | undefined {
  const files = vscode.window.visibleTextEditors.filter(({ document }) => isFile(document));
  return vscode.window.activeTextEditor ?? (files.length === 1 ? files[0] : undefined);
}

export function isFile({ uri }: vscode.TextDocument): boolean {
  return uri.scheme === 'file';
}

export function allTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap((group) => group.tabs);
}

/** The text that a tab lets the user edit. */
export function uriIn(tab: vscode.Tab | undefined): vscode.Uri | undefined {
  if (tab?.input instanceof vscode.TabInputText) return tab.input.uri;
  if (tab?.input instanceof vscode.TabInputTextDiff) return tab.input.modified;
  return undefined;
}

export function activeUri(): vscode.Uri | undefined {
  return uriIn(vscode.window.tabGroups.activeTabGroup.activeTab);
}

export function isActive(uri: vscode.Uri): boolean {
  return activeUri()?.toString() === uri.toString();
}

/** Saves with no formatting or trimming, which VS Code offers for the active editor alone. */
export async function saveActiveAsItIs(): Promise<void> {
  await vscode.commands.executeCommand('workbench.action.files.saveWithoutFormatting');
}

export function tabsOf(uri: vscode.Uri): vscode.Tab[] {
  return allTabs().filter((tab) => uriIn(tab)?.toString() === uri.toString());
}

export function hasTab(uri: vscode.Uri): boolean {
  return tabsOf(uri).length > 0;
}

export function lineEndingOf(document: vscode.TextDocument): string {
  return document.eol === vscode.EndOfLine.CRLF ? '\r\n' : '\n';
}

/** `text` as this document would hold it: with one kind of line ending. */
export function asHeldBy(document: vscode.TextDocument, text: string): string {
  return text.replace(/\r\n?|\n/g, lineEndingOf(document));
}

/** Undefined for a file that the editor takes for binary or too large. */
export async function load(uri: vscode.Uri): Promise<vscode.TextDocument | undefined> {
  return vscode.workspace.openTextDocument(uri).then(undefined, () => undefined);
}

/** Language services check only files that have a tab. This one covers no other. */
export async function openBehind(uri: vscode.Uri): Promise<void> {
  const options = { background: true, preserveFocus: true, preview: false };
  await vscode.commands.executeCommand('vscode.open', uri, options);
}
