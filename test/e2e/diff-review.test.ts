import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import iconv from 'iconv-lite';
import { beforeEach, expect, test } from 'vitest';
import { lastMessage, shareVsCode } from '../rigs/vscode-suite.ts';

const TEXT = 'first old\n2\n3\n4\n5\n6\n7 \nlast old\n';

let model;
let vscode;

shareVsCode({
  options: (scripted) => ({
    model: scripted,
    settings: { 'files.trimTrailingWhitespace': true, '[bat]': { 'files.encoding': 'gbk' } },
  }),
  async ready(started) {
    ({ model, vscode } = started);
    await vscode.openPanel();
  },
});

beforeEach(async () => {
  await vscode.command('View: Close All Editors');
  await vscode.newConversation();
});

const editCall = (path) => ['edit_file', { path, edits: [{ old: 'old', new: 'new', all: true }] }];
const scratchFiles = () => globSync(join(vscode.folder, 'data/**/proposals/*'));

async function propose(name, content = TEXT) {
  vscode.write({ [name]: content });
  model.script({ calls: [editCall(name)] }, { text: 'Understood.' });
  await vscode.send('edit it');
  await vscode.proposed.getByText('new').first().waitFor();
}

async function appendToProposedLine(start, text) {
  await vscode.proposed.locator('.view-line', { hasText: start }).last().click();
  await vscode.page.keyboard.press('End');
  await vscode.page.keyboard.insertText(text);
}

async function rewordingKept(text) {
  await expect.poll(() => readFileSync(scratchFiles()[0], 'utf8')).toContain(text);
  await expect.poll(() => vscode.diffTab.getAttribute('class')).not.toContain('dirty');
}

async function expectSettled() {
  await vscode.shows('Understood.');
  await vscode.diffTab.waitFor({ state: 'detached' });
  expect(await vscode.dialog.count()).toBe(0);
  await expect.poll(scratchFiles).toEqual([]);
}

test('a diff that opens while the user types takes no keystroke', async () => {
  vscode.write({ 'mine.txt': '', 'theirs.txt': TEXT });
  const typing = Promise.withResolvers();
  model.script({ hold: typing.promise, calls: [editCall('theirs.txt')] }, { text: 'Understood.' });
  await vscode.send('edit it');
  await vscode.openFile('mine.txt');

  let typed = '';
  const typeMore = async () => {
    await vscode.page.keyboard.type('1 2\n');
    typed += '1 2\n';
  };
  await typeMore();
  typing.resolve();
  while (!(await vscode.proposed.isVisible())) await typeMore();
  await typeMore();
  await vscode.screenshot('diff-while-typing');
  expect(vscode.read('theirs.txt')).toBe(TEXT);

  // The diff closes and the file is written, and still the keys go where they went.
  await vscode.chord('Control+y');
  while (!(await vscode.panel.getByText('Understood.').isVisible())) await typeMore();
  await typeMore();
  await vscode.page.keyboard.press('Control+s');
  await expect.poll(() => vscode.read('mine.txt')).toBe(typed);
  expect(vscode.read('theirs.txt')).toBe(TEXT.replaceAll('old', 'new'));
  await expectSettled();
});

test('a diff leaves the focus in the panel', async () => {
  await propose('focus.txt');
  await vscode.page.keyboard.type('still here');
  const box = vscode.panel.locator('textarea').last();
  expect(await box.inputValue()).toBe('still here');
  await box.fill('');
  await vscode.titleButton('Reject').click();
  await expectSettled();
  expect(vscode.read('focus.txt')).toBe(TEXT);
});

test('with one hunk reverted and one reworded, the model is told what was written', async () => {
  await propose('hunks.txt', TEXT.replace('3\n', '3\r\n'));
  await appendToProposedLine('last', ' 改写');
  await vscode.proposed.locator('.view-line', { hasText: 'first' }).last().click();
  await vscode.command('Diff Editor: Revert');
  await vscode.proposed.getByText('old').waitFor();
  await vscode.screenshot('diff-reworded');
  await vscode.titleButton('Accept Edit').click();

  await expectSettled();
  expect(vscode.read('hunks.txt')).toBe('first old\n2\n3\r\n4\n5\n6\n7 \nlast new 改写\n');
  expect(lastMessage(model)).toContain('+first old');
  expect(lastMessage(model)).toContain('+last new 改写');
});

test.each([
  ['plain.txt', (text) => Buffer.from(text)],
  ['marked.txt', (text) => Buffer.from(`\uFEFF${text}`)],
  ['plain.bat', (text) => Buffer.from(text)],
  ['gbk.bat', (text) => iconv.encode(text, 'gbk')],
])("%s keeps its own encoding, whatever the proposed side's is", async (name, encode) => {
  await propose(name, encode('开始 old\nlast 这是一个中文文件\n'));
  await appendToProposedLine('last', '改写');
  await rewordingKept('改写');
  await vscode.titleButton('Accept Edit').click();
  await expectSettled();
  expect(vscode.read(name, null)).toEqual(encode('开始 new\nlast 这是一个中文文件改写\n'));
});

test('closing a reworded diff asks and accepts nothing, and it opens again as it was left', async () => {
  await propose('saved.txt');
  await appendToProposedLine('last', ' saved');
  await rewordingKept('saved');
  await vscode.command('View: Close All Editors');
  await vscode.panel.getByRole('button', { name: 'Open Diff' }).click();
  await vscode.proposed.getByText('saved').waitFor();
  expect(vscode.read('saved.txt')).toBe(TEXT);

  await appendToProposedLine('last', ' unsaved');
  await vscode.chord('Control+z');
  await expectSettled();
  expect(vscode.read('saved.txt')).toBe(TEXT);
});

test('text written to the file while its diff waits survives', async () => {
  await propose('newer.txt');
  vscode.write({ 'newer.txt': TEXT.replace('4\n', 'newer\n') });
  await vscode.titleButton('Accept Edit').click();
  await expectSettled();
  expect(vscode.read('newer.txt')).toBe(TEXT.replace('4\n', 'newer\n').replaceAll('old', 'new'));
});

test('one click applies the rest of the turn, which can be reviewed afterwards', async () => {
  vscode.write({ 'one.txt': TEXT });
  const create = ['write_file', { path: 'two.txt', content: 'created\n' }];
  model.script({ calls: [editCall('one.txt'), create] }, { text: 'Understood.' });
  await vscode.send('edit both');
  await vscode.titleButton('Accept, and Apply Edits for This Turn').click();
  await expectSettled();
  expect(vscode.read('one.txt')).toBe(TEXT.replaceAll('old', 'new'));
  expect(vscode.read('two.txt')).toBe('created\n');

  await vscode.panel
    .getByRole('button', { name: /^Review/ })
    .last()
    .click();
  await vscode.page.locator('.multiDiffEditor').getByText('created').first().waitFor();
  await vscode.screenshot('diff-afterwards');
});

test('a rewording survives a reload', async () => {
  await propose('reload.txt');
  await appendToProposedLine('last', ' reworded');
  await rewordingKept('reworded');
  await vscode.reload();

  await vscode.notifications.filter({ hasText: 'reload.txt' }).waitFor();
  await vscode.proposed.getByText('reworded').waitFor();
  expect(await vscode.diffTab.count()).toBe(1);
  await vscode.titleButton('Accept Edit').click();
  await expectSettled();
  expect(vscode.read('reload.txt')).toBe('first new\n2\n3\n4\n5\n6\n7 \nlast new reworded\n');
});

test('a file that changes across a reload gets a new diff in place of the stale one', async () => {
  await propose('stale.txt');
  vscode.write({ 'stale.txt': TEXT.replace('4\n', 'meanwhile\n') });
  await vscode.reload();

  await vscode.proposed.getByText('meanwhile').waitFor();
  await expect.poll(() => vscode.diffTab.count()).toBe(1);
  await vscode.titleButton('Accept Edit').click();
  await expectSettled();
  expect(vscode.read('stale.txt')).toBe('first new\n2\n3\nmeanwhile\n5\n6\n7 \nlast new\n');
});
