import assert from 'node:assert/strict';
import { chmodSync, lstatSync, statSync, symlinkSync } from 'node:fs';
import iconv from 'iconv-lite';
import * as vscode from 'vscode';
import { afterTest, onDisk, test, until, uriOf, useSettings } from './harness.ts';
import { callTool, create, edit, lookAway, show, typeInto } from './tools.ts';

const CHINESE = '// 这个函数计算购物车里所有商品的总价格，然后减去折扣。\nold\n';
const TIDY_ON_SAVE = { 'files.trimTrailingWhitespace': true, 'files.insertFinalNewline': true };

const FILES = {
  'a CRLF': (text) => Buffer.from(text.replaceAll('\n', '\r\n')),
  'a mixed-ending': (text) => Buffer.from(`${text}crlf\r\nlf\n`),
  'a BOM': (text) => Buffer.from(`\uFEFF${text}`),
  'a UTF-16': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  'a GBK': (text) => iconv.encode(text, 'gbk'),
};

for (const [kind, encode] of Object.entries(FILES)) {
  test(`no byte outside the edit changes in ${kind} file that is open`, async () => {
    const name = `${kind}.txt`;
    create(name, encode(CHINESE));
    const { document } = await show(name);
    await edit(name, 'old', 'new $& line');
    assert.deepEqual(onDisk(name, null), encode(CHINESE.replace('old', () => 'new $& line')));
    await until(() => document.getText().includes('new $& line'));
    assert.equal(document.isDirty, false);
  });
}

async function undoIn(name) {
  const { document } = await show(name);
  const { version } = document;
  await vscode.commands.executeCommand('undo');
  await until(() => document.version > version);
  return document.getText();
}

test('undo takes back an edit to a file that was not even open', async () => {
  create('undo.txt', 'one\nold\n');
  await edit('undo.txt', 'old', 'new');
  assert.equal(onDisk('undo.txt'), 'one\nnew\n');
  assert.equal(await undoIn('undo.txt'), 'one\nold\n');
});

test('unsaved typing is read, kept and saved with the edit, and undo leaves it', async () => {
  create('typing.txt', 'old\n');
  const document = await typeInto('typing.txt', 'typed\n');
  assert.match(await callTool('read_file', { path: 'typing.txt' }), /typed/);
  await edit('typing.txt', 'old', 'new');
  assert.equal(onDisk('typing.txt'), 'typed\nnew\n');
  assert.equal(document.isDirty, false);
  assert.equal(await undoIn('typing.txt'), 'typed\nold\n');
});

test('unsaved typing does not cost a file its mixed line endings', async () => {
  create('typing-mixed.txt', 'a\nold\nb\r\nc\n');
  await typeInto('typing-mixed.txt', 'typed\n');
  await edit('typing-mixed.txt', 'old', 'new');
  assert.equal(onDisk('typing-mixed.txt'), 'typed\na\nnew\nb\r\nc\n');
});

test('unsaved typing in a misread encoding is not saved over the file', async () => {
  await useSettings({ 'files.encoding': 'windows1252' });
  create('misread.txt', 'café\nold\n');
  const document = await typeInto('misread.txt', 'typed\n');
  await assert.rejects(edit('misread.txt', 'old', 'new'), /Nothing was written/);
  assert.equal(onDisk('misread.txt'), 'café\nold\n');
  assert.match(document.getText(), /^typed/);
});

test('an edit leaves the cursor between its hunks where it is', async () => {
  create('cursor.txt', 'old one\nmiddle\nold two\n');
  const editor = await show('cursor.txt');
  editor.selection = new vscode.Selection(1, 3, 1, 3);
  const edits = [{ old: 'old', new: 'new\nnewer', all: true }];
  await callTool('edit_file', { path: 'cursor.txt', edits });
  await until(() => editor.selection.active.isEqual(new vscode.Position(2, 3)));
});

for (const active of [true, false]) {
  for (const typed of ['', 'typed\n']) {
    const state = `${active ? 'the active' : 'a background'} ${typed ? 'dirty' : 'clean'} file`;
    test(`trimming on save does not touch the rest of ${state}`, async () => {
      await useSettings(TIDY_ON_SAVE);
      const name = `${state}.txt`;
      create(name, 'old\nspaces   \nno newline');
      const document = typed ? await typeInto(name, typed) : (await show(name)).document;
      if (!active) await lookAway();
      await edit(name, 'old', 'new');
      const expected = `${typed}new\nspaces   \nno newline`;
      assert.equal(onDisk(name), expected);
      await until(() => document.getText() === expected && !document.isDirty);
      if (active || !typed) assert.equal(await undoIn(name), expected.replace('new', 'old'));
    });
  }
}

test("an extension's changes on save do not stay in the file", async () => {
  const header = vscode.TextEdit.insert(new vscode.Position(0, 0), 'header\n');
  const participant = vscode.workspace.onWillSaveTextDocument((event) =>
    event.waitUntil(Promise.resolve([header])),
  );
  afterTest(() => participant.dispose());
  create('participant.txt', 'old\n');
  await lookAway();
  await edit('participant.txt', 'old', 'new');
  assert.equal(onDisk('participant.txt'), 'new\n');
});

test('an edit neither takes the active editor nor saves its typing', async () => {
  create('mine.txt', '');
  create('theirs.txt', 'old\n');
  const mine = await typeInto('mine.txt', 'typed');
  await edit('theirs.txt', 'old', 'new');
  await callTool('write_file', { path: 'a b/中文.txt', content: 'created\n' });
  assert.equal(onDisk('a b/中文.txt'), 'created\n');
  assert.equal(vscode.window.activeTextEditor.document, mine);
  assert.equal(mine.isDirty, true);
});

if (process.platform !== 'win32') {
  test('typing in a file opened through a link is kept, as are the link and the mode', async () => {
    create('script.txt', 'old\n');
    chmodSync(uriOf('script.txt').fsPath, 0o755);
    symlinkSync('script.txt', uriOf('link.txt').fsPath);
    const document = await typeInto('link.txt', 'typed\n');
    await edit('script.txt', 'old', 'new');
    assert.equal(onDisk('script.txt'), 'typed\nnew\n');
    assert.equal(document.isDirty, false);
    assert.ok(lstatSync(uriOf('link.txt').fsPath).isSymbolicLink());
    assert.equal(statSync(uriOf('script.txt').fsPath).mode & 0o777, 0o755);
  });
}

test('a read-only file is left alone, on disk and in the editor', async () => {
  create('locked.txt', 'old\n');
  chmodSync(uriOf('locked.txt').fsPath, 0o444);
  const { document } = await show('locked.txt');
  await assert.rejects(edit('locked.txt', 'old', 'new'), /read-only/);
  assert.equal(document.getText(), 'old\n');
});
