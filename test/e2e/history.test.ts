// The list of conversations, several turns at once, and a conversation in an editor tab.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Store } from '../../src/engine/store/store.ts';
import { shareVsCode } from '../rigs/vscode-suite.ts';

const TIMEOUT = 'The upstream closed first. Raise proxy_read_timeout <b>to 120s</b>.';

let model;
let vscode;
let sidebar;

async function seed(store, workspace, question, answer) {
  const id = crypto.randomUUID();
  await store.create(id, workspace, question);
  const lease = await store.takeLease(id);
  const bodies = [
    { type: 'user', text: question },
    { type: 'round', model: 'scripted-model' },
    { type: 'text', text: answer },
    { type: 'reply', calls: [], total: { input: 1, output: 1, cached: 0 } },
    { type: 'done', reason: 'finished' },
  ];
  await store.append(
    lease,
    bodies.map((body, at) => ({ seq: at + 1, at: Date.now(), ...body })),
  );
  await store.releaseLease(lease);
}

shareVsCode({
  options: (scripted) => ({ model: scripted, builtIn: ['markdown-language-features'] }),
  async ready(started) {
    ({ model, vscode } = started);
    const store = await Store.open(vscode.belayHome);
    await seed(store, vscode.home, 'Tune the billing service', '把连接池调大到五十。');
    await seed(store, vscode.workspace, 'Why does nginx answer 504?', TIMEOUT);
    await seed(store, vscode.workspace, '服务为什么变慢了', '数据库连接池已经用完，请求在排队。');
    await store.close();
    await vscode.openPanel();
    sidebar = vscode.sidebar;
  },
});

const tab = () => vscode.tab;
const editorTab = (hasText) => vscode.page.locator('.tab', { hasText });
const titleButton = (name) => vscode.page.locator('.part.sidebar').getByRole('button', { name });
const status = () => vscode.page.locator('.statusbar-item[id="belay.belay.status"]');
const searchBox = () => sidebar.getByRole('searchbox');
const entry = (hasText) => sidebar.locator('.entry', { hasText });
const titles = () => sidebar.locator('.entry .headline > .ellipsis').allTextContents();

async function act(title, name) {
  await entry(title).hover();
  await entry(title).getByRole('button', { name, exact: true }).click();
}

async function send(panel, text) {
  await panel.locator('textarea').last().fill(text);
  await panel.locator('textarea').last().press('Enter');
}

test('search finds English and Chinese, in this workspace or in all', async () => {
  await sidebar.getByRole('link', { name: 'Why does nginx' }).waitFor();
  expect(await vscode.violations()).toEqual([]);
  await sidebar.getByRole('link', { name: 'Show all' }).click();
  await searchBox().pressSequentially('read_time');
  await sidebar.locator('mark', { hasText: 'read_time' }).waitFor();
  expect(await sidebar.locator('.entry-snippet').allTextContents()).toEqual([
    expect.stringContaining('proxy_read_timeout <b>to 120s</b>'),
  ]);
  await searchBox().press('Escape');
  await expect.poll(titles).toHaveLength(2);

  // The pinyin is not searched for.
  const ime = await vscode.page.context().newCDPSession(vscode.page);
  await ime.send('Input.imeSetComposition', {
    text: 'lianjie',
    selectionStart: 7,
    selectionEnd: 7,
  });
  await sidebar.getByRole('checkbox').dispatchEvent('click');
  await expect.poll(titles).toHaveLength(3);
  expect(await searchBox().inputValue()).toBe('lianjie');
  await ime.send('Input.insertText', { text: '连接池' });
  await expect.poll(titles).toEqual(['服务为什么变慢了', 'Tune the billing service']);
  expect(await sidebar.locator('.entry-folder').allTextContents()).toEqual(['project', 'home']);
  expect(await vscode.violations()).toEqual([]);
  await vscode.screenshot('history-search');

  await vscode.page.keyboard.press('ArrowDown');
  await vscode.page.keyboard.press('Enter');
  await sidebar.locator('.conversation').getByText('请求在排队').waitFor();
  await titleButton('History').click();
  await expect.poll(() => searchBox().inputValue()).toBe('连接池');
});

test("another workspace's conversation is only read here", async () => {
  await entry('billing').click();
  await vscode.webview('[src*="markdown"]').getByText('把连接池调大到五十').waitFor();
  await vscode.notifications.getByText(`can continue only in ${vscode.home}`).waitFor();
  await vscode.notifications.getByRole('button', { name: 'Attach to a New Conversation' }).click();
  await sidebar.locator('.welcome').waitFor();
  await sidebar.getByText('Tune the billing service.md').waitFor();
  await vscode.command('View: Close All Editors');
});

test('two conversations run at once, and the status bar leads to the one that waits', async () => {
  const [first, second] = [Promise.withResolvers(), Promise.withResolvers()];
  const calls = [['run_command', { command: 'echo ran > ran.txt' }]];
  model.script(
    { text: 'Looking.', hold: first.promise, calls },
    { text: 'Counting.', hold: second.promise },
    { text: 'It has run.' },
  );
  await send(sidebar, 'write the $(zap) file');
  await sidebar.getByText('Looking.').waitFor();
  await vscode.newConversation();
  await send(sidebar, 'count to a million');
  await status().getByText('Belay: 2 working').waitFor();

  first.resolve();
  await status().getByRole('button', { name: 'Belay: 1 waiting, 1 working' }).waitFor();
  await vscode.notifications.filter({ hasText: /In "write the .*echo ran/ }).waitFor();
  await titleButton('History').click();
  await entry('write the').getByRole('img', { name: 'Waiting for your answer' }).waitFor();
  await entry('count to').getByRole('img', { name: 'Working…' }).waitFor();
  await status().click();
  await vscode.quickInput.getByText('(zap)').waitFor();
  await vscode.screenshot('history-running');
  await vscode.page.keyboard.press('Enter');
  await vscode.approvalCard.getByRole('button', { name: 'Run', exact: true }).click();
  await sidebar.getByText('It has run.').waitFor();
  expect(vscode.read('ran.txt')).toBe('ran\n');

  await status().getByText('Belay: 1 working').click();
  await sidebar.getByText('Counting.').waitFor();
  second.resolve();
  await status().waitFor({ state: 'hidden' });
});

test('a tab takes the draft, Stop and a new title, and comes back after a reload', async () => {
  await sidebar.locator('textarea').fill('and back');
  await titleButton('Open Conversation in a Tab').click();
  await editorTab('count to a million').waitFor();
  await sidebar.locator('.welcome').waitFor();
  await expect.poll(() => tab().locator('textarea').inputValue()).toBe('and back');
  await expect.poll(() => sidebar.locator('textarea').inputValue()).toBe('');

  const never = new Promise(() => {});
  model.script({ text: 'In the sidebar.', hold: never }, { text: 'In the tab.', hold: never });
  await send(sidebar, 'keep going');
  await sidebar.getByText('In the sidebar.').waitFor();
  await tab().locator('textarea').press('Enter');
  await tab().getByText('In the tab.').waitFor();
  await vscode.command('Belay: Stop');
  await tab().getByText('Stopped.').waitFor();
  await status().getByText('Belay: 1 working').waitFor();
  expect(await vscode.violations(tab(), 'editor')).toEqual([]);
  await vscode.screenshot('history-tab');

  await titleButton('History').click();
  await act('keep going', 'Delete');
  await vscode.answerDialog('Delete');
  await status().waitFor({ state: 'hidden' });
  await entry('keep going').waitFor({ state: 'detached' });
  await act('count to', 'Rename');
  await sidebar.getByRole('textbox', { name: 'Title' }).fill('数到 1/2');
  await vscode.page.keyboard.press('Enter');
  await editorTab('数到 1/2').waitFor();
  await act('数到', 'Open in a tab');
  await tab().locator('textarea:focus').fill('half a thought');
  expect(await editorTab('数到').count()).toBe(1);

  await vscode.reload();
  await tab().getByText('In the tab.').waitFor();
  expect(await tab().locator('textarea').inputValue()).toBe('half a thought');
});

test('a tab is what the palette exports, follows a retry, and goes with its conversation', async () => {
  await tab().locator('textarea').click();
  await vscode.command('Belay: Export Conversation as Markdown');
  const path = join(vscode.home, '数到 1 2.md');
  const field = vscode.quickInput.locator('.quick-input-box input');
  await expect.poll(() => field.inputValue()).toBe(path);
  await vscode.quickInput.getByRole('button', { name: 'OK' }).click();
  await editorTab('数到 1 2.md').waitFor();
  expect(readFileSync(path, 'utf8')).toMatch(/^# 数到 1\/2\n[^]*count to a million[^]*Counting\./);

  // A retry in the sidebar goes on in a new version, and the tab goes with it.
  model.script({ text: 'Once more.' });
  await titleButton('History').click();
  await entry('数到').click();
  await sidebar.getByRole('button', { name: 'Retry' }).last().click();
  await sidebar.getByText('Once more.').waitFor();
  await editorTab('数到 1/2').click();
  await tab().getByText('Once more.').waitFor();

  await titleButton('History').click();
  await act('数到', 'Fork');
  await sidebar.getByText('Once more.').waitFor();
  await titleButton('History').click();
  await entry('数到 1/2 (2)').waitFor();
  await sidebar.getByTitle('数到 1/2', { exact: true }).press('Delete');
  await vscode.answerDialog('Delete');
  await editorTab('数到 1/2').waitFor({ state: 'detached' });
  await expect.poll(titles).not.toContain('数到 1/2');
  await sidebar.locator('input:focus').waitFor();
});
