import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { afterTest, test, until, uriOf } from './harness.ts';
import { create, edit, show, startEngine } from './tools.ts';

const { Error: ERROR, Warning: WARNING, Hint: HINT } = vscode.DiagnosticSeverity;

/** A linter that marks each line which names a severity, as soon as a file is loaded or changed. */
function startLinter() {
  const collection = vscode.languages.createDiagnosticCollection('words');
  const severities = { error: ERROR, warning: WARNING, hint: HINT };
  const lint = (document) => {
    const lines = document.getText().split('\n');
    const found = lines.flatMap((text, line) => {
      const severity = severities[text.split(' ')[0]];
      const range = new vscode.Range(line, 0, line, 1);
      return severity === undefined ? [] : [new vscode.Diagnostic(range, `"${text}"`, severity)];
    });
    collection.set(document.uri, found);
  };
  const all = vscode.Disposable.from(
    collection,
    vscode.workspace.onDidOpenTextDocument(lint),
    vscode.workspace.onDidChangeTextDocument(({ document }) => lint(document)),
  );
  afterTest(() => all.dispose());
}

for (const open of [true, false]) {
  test(`old problems of ${open ? 'an open' : 'a closed'} file are not told as new`, async () => {
    startLinter();
    const name = `lint-${open}.txt`;
    create(name, 'fine\nerror alike\nwarning old\n');
    if (open) await show(name);
    const message = await edit(name, 'fine', 'warning new\nhint new\nerror alike');
    assert.deepEqual(message.split('New problems:\n')[1].split('\n'), [
      `${name}:3: error: "error alike"`,
      `${name}:1: warning: "warning new"`,
    ]);
  });
}

test('the last of several edits tells the problems that they leave', async () => {
  startLinter();
  create('series/a.txt', 'error old\none\n');
  create('series/b.txt', 'two\nwarning old\n');
  const change = (name, old, text) => [
    'edit_file',
    { path: `series/${name}.txt`, edits: [{ old, new: text }] },
  ];
  const { round } = await startEngine();
  const message = await round(
    change('a', 'one', 'error stays'),
    change('b', 'two', 'error passing'),
    change('b', 'error passing', 'fine'),
  );
  assert.equal(message.split('New problems:\n')[1], 'series/a.txt:2: error: "error stays"');
});

test('what an edit breaks in a hidden file is not told', async () => {
  create('breaks/.belayignore', 'hidden.txt');
  create('breaks/edited.txt', 'old\n');
  const collection = vscode.languages.createDiagnosticCollection('elsewhere');
  const listener = vscode.workspace.onDidChangeTextDocument(() => {
    for (const name of ['breaks/hidden.txt', 'breaks/.env', 'breaks/plain.txt']) {
      collection.set(uriOf(name), [new vscode.Diagnostic(new vscode.Range(0, 0, 0, 1), 'broken')]);
    }
  });
  afterTest(() => vscode.Disposable.from(collection, listener).dispose());
  const message = await edit('breaks/edited.txt', 'old', 'new');
  assert.equal(message.split('New problems:\n')[1], 'breaks/plain.txt:1: error: broken');
});

test("a real language service's new error reaches the model", async () => {
  create('data.json', '{\n  "a": 1,\n  "a": 2,\n  "b": true\n}\n');
  await show('data.json');
  await until(() => vscode.languages.getDiagnostics(uriOf('data.json')).length > 0);
  const message = await edit('data.json', 'true', 'yes');
  assert.match(message, /data\.json:4: error: Value expected/);
  assert.doesNotMatch(message, /Duplicate/);
});
