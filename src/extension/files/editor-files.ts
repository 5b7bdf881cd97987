// The engine's files as the user sees them in the editor.
import * as vscode from 'vscode';
import type { FileContent, Files, FileWrite } from '../../engine/ports.ts';
import { usualEnding, withEndingsOf } from '../../engine/sources/edits/endings.ts';
import { diskFiles } from '../../engine/sources/files/disk.ts';
import { newProblems, problemsNow } from './diagnostics.ts';
import { canEditInDocument, editInDocument } from './document-edit.ts';
import {
  editorUri,
  hasTab,
  lineEndingOf,
  load,
  openBehind,
  unsavedDocumentAt,
} from './documents.ts';
import { move, remove } from './relocate.ts';

export const editorFiles: Files = { read, write, move, remove };

async function read(path: string): Promise<FileContent | undefined> {
  const content = await diskFiles.read(path);
  const document = content && unsavedDocumentAt(path);
  if (!document) return content;
  // The editor has made mixed line endings all alike. Give them back, unless the user chose others.
  const saved = await vscode.workspace.decode(content.bytes, { encoding: document.encoding });
  const text = document.getText();
  const unsaved = usualEnding(saved) === lineEndingOf(document) ? withEndingsOf(saved, text) : text;
  return { ...content, unsaved };
}

async function write(change: FileWrite): Promise<void> {
  const { series } = change;
  const uri = editorUri(change.path);
  const baseline = problemsNow();
  const wasOpen = hasTab(uri);
  if (!series && !wasOpen && !unsavedDocumentAt(change.path)) return diskFiles.write(change);

  // Loaded before the write, so that the editor's undo reaches back over it.
  const document = change.before === undefined ? undefined : await load(uri);
  if (document && (await canEditInDocument(document, change))) {
    await editInDocument(document, change);
  } else {
    await diskFiles.write(change);
  }

  const written = series && (document ?? (await load(uri)));
  if (!written) return;
  if (!hasTab(uri)) await openBehind(uri);
  series.add({ document: written, change, baseline, wasOpen }, newProblems);
}
