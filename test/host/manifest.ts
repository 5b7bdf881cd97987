import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { Session } from 'node:inspector';
import { basename } from 'node:path';
import { parse } from 'jsonc-parser';
import * as vscode from 'vscode';
import { findRipgrep } from '../../src/extension/ripgrep.ts';
import { test, until } from './harness.ts';

const belay = () => vscode.extensions.getExtension('belay.belay');

/** A debugger that attaches is told of every script that has been loaded. */
function loadedScripts() {
  const urls = [];
  const session = new Session();
  session.connect();
  session.on('Debugger.scriptParsed', ({ params }) => urls.push(params.url));
  session.post('Debugger.enable');
  session.disconnect();
  return urls;
}

// The first of the suite, since the others use Belay.
test('activation loads one small file, which can start no process', async () => {
  await belay().activate();
  const dist = vscode.Uri.joinPath(belay().extensionUri, 'dist');
  const isOurs = (url) => decodeURI(url).toLowerCase().includes(`${dist.path.toLowerCase()}/`);
  const loaded = loadedScripts().filter(isOurs);
  assert.deepEqual(
    loaded.map((url) => basename(url)),
    ['extension.cjs'],
  );

  const code = readFileSync(vscode.Uri.joinPath(dist, 'extension.cjs').fsPath, 'utf8');
  assert.ok(code.length < 50_000, `It has ${code.length} characters.`);
  assert.doesNotMatch(code, /child_process|worker_threads|createTerminal|executeTask/);
});

test('the commands of the manifest are registered, and no others', async () => {
  await belay().activate();
  const declared = belay().packageJSON.contributes.commands.map(({ command }) => command);
  // VS Code adds some of its own for each view, such as `belay.panel.focus`.
  const isOurs = (name) => /^belay\.\w+$/.test(name) || declared.includes(name);
  const registered = (await vscode.commands.getCommands()).filter(isOurs);
  assert.deepEqual(registered.sort(), declared.sort());
});

test("no key clashes with one of VS Code's", async () => {
  const uri = vscode.Uri.parse('vscode://defaultsettings/keybindings.json');
  const defaults = await vscode.workspace.openTextDocument(uri);
  await until(() => defaults.getText().includes('belay.approve'));
  const all = parse(defaults.getText());
  const ours = all.filter(({ command }) => command.startsWith('belay.'));
  assert.equal(ours.length, belay().packageJSON.contributes.keybindings.length);
  const clashes = all.filter(
    (one) => !ours.includes(one) && ours.some(({ key }) => key === one.key),
  );
  assert.deepEqual(clashes, []);
});

test("VS Code's own ripgrep is found", async () => {
  const ripgrep = findRipgrep(vscode.env.appRoot);
  assert.ok(ripgrep.startsWith(vscode.env.appRoot));
  assert.match(execFileSync(ripgrep, ['--version'], { encoding: 'utf8' }), /^ripgrep/);
});
