// Moves and deletions that the editor's tabs follow.
//
// Neither is a WorkspaceEdit. That would call on other extensions, such as TypeScript's "update
// imports", which open dialogs and change files past review and undo.
import { lstatSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import * as vscode from 'vscode';
import { isInside } from '../../engine/safety/paths.ts';
import { diskFiles } from '../../engine/sources/files/disk.ts';
import { isTaken } from '../../engine/sources/files/places.ts';
import { editInDocument, replaceText } from './document-edit.ts';
import { allTabs, uriIn } from './documents.ts';
import { comesTrue } from './waiting.ts';

const FOLLOW_MS = 2_000;

/** The text of a document that has unsaved changes. */
interface Typing {
  path: string;
  text: string;
  encoding: string;
}

function isAt(uri: vscode.Uri | undefined, path: string): boolean {
  return uri?.scheme === 'file' && isInside(uri.fsPath, path);
}

/** Those of a file, or of all in a folder. Images and notebooks count too. */
function tabsAt(path: string): vscode.Tab[] {
  const fileOf = (tab: vscode.Tab): vscode.Uri | undefined =>
    uriIn(tab) ?? (tab.input as { uri?: vscode.Uri } | undefined)?.uri;
  return allTabs().filter((tab) => isAt(fileOf(tab), path));
}

/** A tab that the user has just typed into stays. */
export async function remove(path: string): Promise<void> {
  await diskFiles.remove(path);
  const saved = tabsAt(path).filter(({ isDirty }) => !isDirty);
  // The files are gone, and the engine must hear so whatever becomes of the tabs.
  if (saved.length > 0) await Promise.allSettled([vscode.window.tabGroups.close(saved, true)]);
}

/** A tab with unsaved typing would ask to be saved, so the typing is taken out and put back. */
export async function move(from: string, to: string): Promise<void> {
  if (isTaken(to, from)) throw new Error(`${to} exists already.`);
  const unsaved = vscode.workspace.textDocuments.filter(
    ({ uri, isDirty }) => isDirty && isAt(uri, from),
  );
  const taken: Typing[] = [];
  let place = from;
  try {
    for (const document of unsaved) {
      const typing = typingIn(document);
      taken.push(typing);
      await takeOut(typing, document);
    }
    await moveWithTabs(from, to);
    place = to;
  } finally {
    for (const typing of taken) await putBack(typing, join(place, relative(from, typing.path)));
  }
}

function typingIn(document: vscode.TextDocument): Typing {
  return { path: document.uri.fsPath, text: document.getText(), encoding: document.encoding };
}

/** Leaves the document as the file is on disk, and saved. */
async function takeOut(
  { path, text, encoding }: Typing,
  document: vscode.TextDocument,
): Promise<void> {
  try {
    const bytes = await readFile(path);
    const after = await vscode.workspace.decode(bytes, { encoding });
    await editInDocument(document, { path, before: text, after, bytes });
  } catch (error) {
    const why = `${path} has unsaved changes that cannot be taken along.`;
    throw new Error(`${why} Nothing was moved. Ask the user to save it.`, { cause: error });
  }
}

async function putBack({ text, encoding }: Typing, path: string): Promise<void> {
  const isBack = await vscode.workspace
    .openTextDocument(vscode.Uri.file(path), { encoding })
    .then((document) => replaceText(document, text))
    .then(undefined, () => false);
  // Rather in a tab of its own than lost.
  if (!isBack) await vscode.workspace.openTextDocument({ content: text });
}

async function moveWithTabs(from: string, to: string): Promise<void> {
  const tabs = tabsAt(from);
  // To another disk, VS Code would copy what links lead to.
  const isSameDisk = lstatSync(from).dev === statSync(dirname(to)).dev;
  if (tabs.length === 0 || !isSameDisk) return diskFiles.move(from, to);
  await vscode.workspace.fs.rename(vscode.Uri.file(from), vscode.Uri.file(to));
  await comesTrue(FOLLOW_MS, () => tabsAt(to).length >= tabs.length);
}
