// The real engine on the editor's files, with every edit accepted.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { createBelay } from '../../src/belay.ts';
import { editorFiles } from '../../src/extension/files/editor-files.ts';
import { MODEL, startScriptedModel } from '../rigs/scripted-model.ts';
import { afterTest, uriOf, workspace } from './harness.ts';

async function startEngine() {
  const model = await startScriptedModel();
  afterTest(model.close);
  const belay = await createBelay({
    home: join(workspace(), '..', 'belay'),
    folders: () => [workspace()],
    files: editorFiles,
    settings: () => ({ baseUrl: model.url, model: MODEL }),
    log: console,
  });
  afterTest(belay.close);
  return { model, conversations: belay.conversations };
}

/** Resolves to what the model is told, and rejects with it if the call fails. */
export async function callTool(name, args) {
  const { model, conversations } = await startEngine();
  const { promise, resolve, reject } = Promise.withResolvers();
  const id = conversations.newId();
  await conversations.follow(id, (event) => {
    if (event.type === 'approval') conversations.answer(id, event.seq, { approved: true });
    if (event.type === 'result' && event.success) resolve(event.message);
    if (event.type === 'result' || event.type === 'done') reject(new Error(JSON.stringify(event)));
  });
  model.script({ calls: [[name, args]] }, { text: 'Done.' });
  await conversations.send(id, 'go');
  return promise;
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
