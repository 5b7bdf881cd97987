// The real engine on the editor's files, with every edit accepted.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as vscode from 'vscode';
import { createBelay } from '../../src/belay.ts';
import { builtInTools } from '../../src/engine/tools/built-in.ts';
import { editorFiles } from '../../src/extension/files/editor-files.ts';
import { codeTools } from '../../src/extension/intelligence/tools.ts';
import { findRipgrep } from '../../src/extension/ripgrep.ts';
import { MODEL, startScriptedModel } from '../rigs/scripted-model.ts';
import { afterTest, uriOf, workspace } from './harness.ts';

/** `folders` lie in the workspace. `asked` collects the approvals that a call needed. */
export async function startEngine({ folders = [''], settings, mode } = {}) {
  const model = await startScriptedModel();
  afterTest(model.close);
  const belay = await createBelay({
    home: join(workspace(), '..', 'belay'),
    folders: () => folders.map((name) => uriOf(name).fsPath),
    files: editorFiles,
    tools: [...builtInTools, ...codeTools],
    ripgrep: async () => findRipgrep(vscode.env.appRoot),
    settings: () => ({ baseUrl: model.url, model: MODEL, ...settings }),
    log: console,
  });
  afterTest(belay.close);
  const { conversations } = belay;
  const id = conversations.newId();
  const asked = [];
  let turn;
  await conversations.follow(id, (event) => {
    if (event.type === 'approval') {
      asked.push(event);
      conversations.answer(id, event.seq, { approved: true });
    }
    if (event.type === 'result') turn.result = event;
    if (event.type === 'done') turn.resolve(event);
  });

  /** Resolves to what the model is told, and rejects with it if the call fails. */
  function call(name, args) {
    return round([name, args]);
  }

  /** The same for the last of several calls. */
  async function round(...calls) {
    turn = Promise.withResolvers();
    model.script({ calls }, { text: 'Done.' });
    await conversations.send(id, 'go', { mode, deliberate: true });
    const done = await turn.promise;
    if (!turn.result?.success) throw new Error(JSON.stringify(turn.result ?? done));
    return turn.result.message;
  }

  /** Takes back the last call, and resolves to each file's outcome. */
  async function undo() {
    const { files } = await belay.undo(id, { turn: turn.result.seq });
    return files.map(({ outcome }) => outcome);
  }

  return { call, round, undo, asked };
}

export async function callTool(name, args) {
  return (await startEngine()).call(name, args);
}

export function edit(path, old, replacement) {
  return callTool('edit_file', { path, edits: [{ old, new: replacement }] });
}

export function create(name, content) {
  mkdirSync(dirname(uriOf(name).fsPath), { recursive: true });
  writeFileSync(uriOf(name).fsPath, content);
}

/** The files of the open tabs, in their order. */
export function tabNames() {
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  return tabs.map(({ input }) => vscode.workspace.asRelativePath(input.uri));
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
