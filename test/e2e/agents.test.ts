// Real opencode answers in the panel: it asks, edits, is stopped, and is resumed in a new process.
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { writeFiles } from '../rigs/folders.ts';
import { opencodeEntry } from '../rigs/opencode.ts';
import { lastMessage, shareVsCode } from '../rigs/vscode-suite.ts';

const home = mkdtempSync(join(tmpdir(), 'belay-opencode-'));
let model;
let vscode;

afterAll(() => rmSync(home, { recursive: true, force: true, maxRetries: 5 }));

/** Belay itself has no model. */
function configure(env) {
  const entry = opencodeEntry(home, model, { bash: { 'touch *': 'deny' } });
  const agents = { opencode: { ...entry, env: { ...entry.env, ...env } } };
  writeFiles(vscode.belayHome, { 'config.json': JSON.stringify({ agents }) });
}

shareVsCode({
  options: () => ({ files: { 'notes.txt': 'one\ntwo\n' } }),
  async ready(started) {
    ({ model, vscode } = started);
    configure();
    await vscode.openPanel();
  },
});

const row = (text) => vscode.quickInput.locator('.monaco-list-row', { hasText: text });
const button = (name) => vscode.panel.getByRole('button', { name, exact: true });
const stop = () => button('Stop (Escape)');
const bash = (command) => ['bash', { command, description: 'A harmless command' }];

test('the picker offers the agents, and the composer says what is not checked', async () => {
  await vscode.panel.locator('.picker.model').click();
  await row('Kiro CLI').getByText('not installed').waitFor();
  expect(await row('opencode').innerText()).not.toContain('not installed');
  await vscode.screenshot('agents-picker');
  await row('opencode').click();
  await vscode.shows('What opencode does by itself is outside');
});

test('its command and its edit are approved in Belay, and its own read is marked', async () => {
  const filePath = join(vscode.workspace, 'notes.txt');
  model.script(
    { reasoning: 'The notes first.', text: 'Let me look.', calls: [['read', { filePath }]] },
    // The user's own denial holds, with no question.
    { calls: [bash('touch denied.txt')] },
    { calls: [bash('echo made > made.txt')] },
    { calls: [['edit', { filePath, oldString: 'two', newString: 'three' }]] },
    { text: 'The notes now say **three**.' },
  );
  await vscode.send('Fix the notes');
  const approval = vscode.panel.getByRole('group', { name: 'Approval' });
  await approval.getByText('echo made > made.txt').first().waitFor();
  await vscode.panel.getByText('unchecked', { exact: true }).first().waitFor();
  expect(await vscode.violations()).toEqual([]);
  await vscode.screenshot('agents-permission');
  await button('Run').click();
  await vscode.titleButton('Accept Edit').waitFor();
  await vscode.screenshot('agents-diff');
  await vscode.titleButton('Accept Edit').click();
  await vscode.shows('1 file changed');
  expect(existsSync(join(vscode.workspace, 'denied.txt'))).toBe(false);
  expect([vscode.read('made.txt'), vscode.read('notes.txt')]).toEqual(['made\n', 'one\nthree\n']);
});

test('Stop cancels it, and a new process goes on with the session', async () => {
  model.script({ text: 'This will take a while.\n', hold: new Promise(() => {}) });
  await vscode.send('Write an essay');
  await vscode.shows('This will take a while');
  await stop().click();
  await vscode.shows('Stopped');

  // A changed entry needs a new process, as after half an hour idle.
  configure({ NEW: 'process' });
  model.script({ calls: [bash('ls')] }, { text: 'I remember the notes.' });
  await vscode.send('What did you change?');
  await vscode.shows('I remember the notes.');
  expect(lastMessage(model)).toContain('made.txt');
  const { messages } = model.requests.at(-1);
  const asked = messages.filter(({ role }) => role === 'user').map(({ content }) => content);
  expect(asked).toEqual(['Fix the notes', 'Write an essay', 'What did you change?']);
  expect(await vscode.panel.getByText('The notes now say').count()).toBe(1);
  await stop().waitFor({ state: 'hidden' });
  await vscode.screenshot('agents-resumed');
  expect([model.refusals, model.lessons]).toEqual([[], []]);
});
