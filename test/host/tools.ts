// The real file tools on the editor's files, with every edit accepted.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { localSurroundings } from '../../src/engine/sources/files/surroundings.ts';
import { Attachments } from '../../src/engine/store/attachments.ts';
import { builtInTools } from '../../src/engine/tools/catalog.ts';
import { editorFiles } from '../../src/extension/files/editor-files.ts';
import { uriOf, workspace } from './harness.ts';

export async function callTool(name, args) {
  const context = {
    files: editorFiles,
    folders: [workspace()],
    attachments: new Attachments(join(workspace(), '..', 'belay'), 'host-suite'),
    surroundings: localSurroundings({ folders: [workspace()] }),
    lastSeen: () => undefined,
  };
  const action = await builtInTools.find((tool) => tool.name === name).prepare(args, context);
  const { message } = await action.run({ signal: new AbortController().signal, output() {} });
  return message;
}

export function edit(path, old, replacement) {
  return callTool('edit_file', { path, edits: [{ old, new: replacement }] });
}

export function create(name, content) {
  writeFileSync(uriOf(name).fsPath, content);
}

export function show(name) {
  return vscode.window.showTextDocument(uriOf(name), { preview: false });
}

/** Leaves `text` unsaved at the top of the file. */
export async function typeInto(name, text) {
  const editor = await show(name);
  await editor.edit((builder) => builder.insert(new vscode.Position(0, 0), text));
  return editor.document;
}

/** Makes another file the active editor. */
export async function lookAway() {
  create('elsewhere.txt', '');
  await show('elsewhere.txt');
}
