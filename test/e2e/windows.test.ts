// Kinds of window, and what VS Code's own settings mean for Belay.
import { existsSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { writeFiles } from '../rigs/folders.ts';
import { lastMessage, shareVsCode } from '../rigs/vscode-suite.ts';

const files = {
  'web/src/a.txt': 'old web\n',
  'api/src/a.txt': 'old api\n',
  'api/a b/中文.txt': 'one\nneedle\n',
  'both.code-workspace': JSON.stringify({ folders: [{ path: 'web' }, { path: 'api' }] }),
};

let model;
let vscode;

shareVsCode({
  options: (scripted) => ({ model: scripted, files, open: false }),
  async ready(started) {
    ({ model, vscode } = started);
    await vscode.open({ workspace: join(vscode.workspace, 'both.code-workspace') });
  },
});

function writeConfig(text) {
  writeFiles(vscode.belayHome, { 'config.json': text });
}

test('the engine does not start before Belay is used', async () => {
  // This command activates the extension, and needs nothing more.
  // While a window starts, VS Code drops a request for a log that it has not listed yet.
  const showLog = async () => {
    await vscode.command('Belay: Show Log');
    await vscode.page.locator('.output-view').waitFor({ timeout: 8000 });
  };
  await vi.waitFor(showLog, { timeout: 60_000 });
  expect(existsSync(join(vscode.belayHome, 'belay.db'))).toBe(false);
  await vscode.openPanel();
  expect(existsSync(join(vscode.belayHome, 'belay.db'))).toBe(true);
});

test('of two folders with the same file, each is reached and the other is untouched', async () => {
  model.script(
    { calls: [['edit_file', { path: 'api/src/a.txt', edits: [{ old: 'old', new: 'new' }] }]] },
    { calls: [['search_files', { pattern: 'needle' }]] },
    { text: 'See `web/src/a.txt:1` too.' },
  );
  await vscode.send('edit the api');
  await vscode.titleButton('Accept Edit').click();
  await vscode.panel.getByText('web/src/a.txt:1').click();

  await vscode.page.locator('.monaco-editor.focused[data-uri$="web/src/a.txt"]').waitFor();
  expect(vscode.read('api/src/a.txt')).toBe('new api\n');
  expect(vscode.read('web/src/a.txt')).toBe('old web\n');
  expect(lastMessage(model)).toContain('api/a b/中文.txt');
});

test('a mistake in the config file leads to that file', async () => {
  writeConfig('{ "maxRounds": "many" }');
  await vscode.send('hello');
  await vscode.panel.getByRole('button', { name: /settings/i }).click();
  await vscode.page.locator('.monaco-editor[data-uri$="config.json"]').waitFor();
});

test('a model that the service lacks fails the test, and another can be picked', async () => {
  writeConfig(JSON.stringify({ baseUrl: model.url }));
  await vscode.command('Belay: Switch Model');
  await vscode.quickInput.getByText('scripted-model').waitFor();
  await vscode.enter('Model', 'unlisted');
  const dialog = vscode.dialog;
  await dialog.getByText('has no model named unlisted').waitFor();
  await vscode.screenshot('setup-failed-test');
  await dialog.getByRole('button', { name: 'Choose Another Model' }).click();

  await vscode.quickInput.getByText('scripted-model').waitFor();
  await vscode.enter('Model', 'script');
  const settings = () => readFileSync(join(vscode.folder, 'data/User/settings.json'), 'utf8');
  await expect.poll(settings).toMatch(/"belay.model": ?"scripted-model"/);
});

test('a window with no folder works', async () => {
  writeConfig(JSON.stringify({ baseUrl: model.url, model: 'scripted-model' }));
  await vscode.open({ ew: true });
  await vscode.openPanel();

  model.script({ calls: [['run_command', { command: 'pwd' }]] }, { text: 'That is home.' });
  await vscode.send('where am I?');
  await vscode.shows('That is home.');
  expect(lastMessage(model)).toContain(realpathSync(vscode.home));
});

test("VS Code's own network code does not keep a silent service from timing out", async () => {
  writeConfig(JSON.stringify({ baseUrl: model.url, model: 'scripted-model', stallSeconds: 1 }));
  model.script({ wait: new Promise(() => {}) }, { text: 'At the second attempt.' });
  await vscode.send('anyone there?');
  await vscode.shows('At the second attempt.');
});

test('a store that cannot be opened is named in the view, and left as it is', async () => {
  await vscode.page.goto('about:blank');
  rmSync(vscode.belayHome, { recursive: true, maxRetries: 5 });
  writeFiles(vscode.belayHome, { 'belay.db': 'not a database' });
  await vscode.open();
  await vscode.viewIcon.click();
  await vscode.shows('belay.db cannot be used');
  await vscode.screenshot('store-failed');
  expect(readFileSync(join(vscode.belayHome, 'belay.db'), 'utf8')).toBe('not a database');
});
