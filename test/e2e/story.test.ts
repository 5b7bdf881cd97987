// A new user's first task, from installing the VSIX to finding the conversation after a restart.
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { FIRST_TASK, FIXED_CART, FIXING_CALL } from '../rigs/first-task.ts';
import { writeFiles } from '../rigs/folders.ts';
import { startScriptedModel } from '../rigs/scripted-model.ts';
import { lastMessage, shareVsCode } from '../rigs/vscode-suite.ts';

const KEY = 'story-0123456789';

let model;
let vscode;

shareVsCode({
  modelRules: { apiKey: KEY },
  options: () => ({ files: FIRST_TASK }),
  ready(started) {
    ({ model, vscode } = started);
  },
});

async function runFromNotification() {
  const notification = vscode.notifications.filter({ hasText: 'node --test' });
  await notification.getByRole('link', { name: 'Run', exact: true }).click();
  await notification.waitFor({ state: 'detached' });
}

test('the first run takes a provider, a key and a model, and turns a wrong key back', async () => {
  const panel = await vscode.openPanel();
  await vscode.setSidebarWidth(420);
  await panel.getByText('Set up a model').click();
  await vscode.quickInput.getByText('DeepSeek', { exact: true }).waitFor();
  await vscode.screenshot('setup-provider');
  await vscode.pick('OpenAI-compatible');
  await vscode.enter('URL', `${model.url}/`);
  await vscode.enter('API Key', 'sk-wrong');
  await vscode.quickInput.getByText('did not accept the API key').waitFor();
  await vscode.screenshot('setup-wrong-key');
  await vscode.enter('API Key', ` ${KEY} `);
  await vscode.pick('scripted-model');

  await vscode.shows('scripted-model');
  expect(model.requests).toHaveLength(1);
});

test('"fix the failing test" streams, asks, shows a diff and mends the file', async () => {
  const streaming = Promise.withResolvers();
  const runTests = ['run_command', { command: 'node --test' }];
  model.script(
    {
      text: 'I will run the tests to see which one fails.',
      hold: streaming.promise,
      calls: [runTests],
    },
    { calls: [['read_file', { path: 'cart.js' }]] },
    {
      text: 'The loop at `cart.js:5` adds each price once, whatever the quantity.',
      calls: [FIXING_CALL],
    },
    { calls: [runTests] },
    { text: 'Both tests pass now.' },
  );

  await vscode.send('fix the failing test');
  await vscode.shows('which one fails');
  streaming.resolve();
  await vscode.viewIcon.locator('.badge-content', { hasText: '1' }).waitFor();
  await vscode.screenshot('story-command');
  await runFromNotification();

  await vscode.proposed.getByText('quantity').first().waitFor();
  await vscode.screenshot('story-diff');
  expect(JSON.stringify(model.requests.at(-1))).toContain('fail 1');
  expect(vscode.read('cart.js')).toBe(FIRST_TASK['cart.js']);
  await vscode.titleButton('Accept Edit').click();

  await runFromNotification();
  await vscode.shows('Both tests pass now.');
  await vscode.screenshot('story-done');
  expect(vscode.read('cart.js')).toBe(FIXED_CART);
  expect(lastMessage(model)).toContain('pass 2');
  expect(await vscode.diffTab.count()).toBe(0);
  await vscode.viewIcon.locator('.badge').waitFor({ state: 'hidden' });
  expect(model.refusals).toEqual([]);
});

test('after a restart the conversation is in the history, and the key still works', async () => {
  await vscode.newConversation();
  await vscode.restart();
  await vscode.command('Belay: History');
  await vscode.panel.getByTitle('fix the failing test').click();
  await vscode.shows('Both tests pass now.');

  model.script({ text: 'You are welcome.' });
  await vscode.send('thanks');
  await vscode.shows('You are welcome.');
  expect(JSON.stringify(model.requests.at(-1))).toContain('fix the failing test');
});

test('the key is in no setting, log or store', () => {
  const files = globSync(['data/**', 'home/.belay/**'], { cwd: vscode.folder, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  expect(files).toContain(join(vscode.belayHome, 'belay.db'));
  expect(files.filter((file) => readFileSync(file).includes(KEY))).toEqual([]);
});

test('a changed URL does not get the old key, even from a file, and the remedy takes the turn on', async () => {
  const other = await startScriptedModel({ apiKey: 'sk-other' });
  onTestFinished(other.close);
  const settings = { 'belay.baseUrl': other.url };
  writeFiles(vscode.folder, { 'data/Machine/settings.json': JSON.stringify(settings) });
  await vscode.reload();

  await vscode.send('and now?');
  await vscode.panel.getByRole('button', { name: /key/i }).click();
  expect(other.headers.map((headers) => headers.authorization)).not.toContain(`Bearer ${KEY}`);

  other.script({ text: 'Hello from the other service.' });
  await vscode.enter('API Key', 'sk-other');
  await vscode.shows('Hello from the other service.');

  // The first key is not in use since the reload, and looks like no vendor's.
  vscode.write({ 'notes.txt': `see ${KEY} here` });
  other.script({ calls: [['read_file', { path: 'notes.txt' }]] }, { text: 'Read it.' });
  await vscode.send('read my notes');
  await vscode.shows('Read it.');
  expect(lastMessage(other)).toMatch(/see \[secret:\w+\] here/);
});
