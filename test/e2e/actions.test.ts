// The editor's actions, for a user who has not opened the panel.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { lastMessage, shareVsCode } from '../rigs/vscode-suite.ts';

const BOARD = '[\n  // Orders\n  { "title": "订单", "color": "red" }\n]\n';
const COLORS = { items: { properties: { color: { enum: ['red', 'blue', 'green'] } } } };

let model;
let vscode;

shareVsCode({
  options: (scripted) => ({
    model: scripted,
    builtIn: ['json-language-features'],
    settings: {
      'belay.json.allow': ['config/**'],
      'json.schemas': [{ fileMatch: ['board.jsonc'], schema: COLORS }],
    },
    files: {
      'notes.txt': 'one\ntwo\nthree\n',
      '.env': 'MODE=test\n',
      'other.json': '{}\n',
      'config/board.jsonc': BOARD,
      'config/broken.json': '{\n  "a": 1\n  "b": 2\n}\n',
    },
  }),
  ready: (started) => void ({ model, vscode } = started),
});

const toast = (text) => vscode.notifications.filter({ hasText: text });
const editor = (name) =>
  vscode.page.locator(`.monaco-editor[data-uri^="vscode-remote"][data-uri$="${name}"]`);
const press = async (...keys) => {
  for (const key of keys) await vscode.page.keyboard.press(key);
};
const painted = (color) => ({
  text: `Here: \`\`\`json\n{"title":"订单","color":"${color}"}\n\`\`\``,
});
const isPanelShown = async () => (await vscode.viewIcon.getAttribute('aria-selected')) === 'true';

async function accept(text) {
  await vscode.proposed.getByText(text).first().waitFor();
  await toast('Edit ').getByRole('link', { name: 'Accept' }).click();
  await vscode.diffTab.waitFor({ state: 'detached' });
}

/** Starts JSON mode with the cursor at the object of the orders. */
async function editOrders() {
  await vscode.openFile('config/board.jsonc');
  await editor('board.jsonc').locator('.view-line', { hasText: '订单' }).click();
  await press('End');
  await vscode.command('Belay: Edit in JSON Mode');
}

test('Edit Selection leads from an input box to the diff, and Undo is one click away', async () => {
  await vscode.openFile('notes.txt');
  await press('ArrowDown', 'Shift+ArrowDown');
  const edits = [{ old: 'two', new: 'TWO' }];
  model.script({ calls: [['edit_file', { path: 'notes.txt', edits }]] }, { text: 'Done.' });
  await vscode.chord('Control+g');
  await vscode.enter('Edit Selection: notes.txt:2', 'shout it');
  await accept('TWO');

  const asked = JSON.stringify(model.requests[0].messages.at(-1));
  expect(asked).toMatch(/shout it/);
  expect(asked).toContain('two\\n[Lines 2-2 of 3.]');
  await toast('Belay changed notes.txt (+1 −1).').waitFor();
  expect(vscode.read('notes.txt')).toBe('one\nTWO\nthree\n');
  await vscode.screenshot('actions-undo');
  await toast('Belay changed').getByRole('button', { name: 'Undo' }).click();
  await expect.poll(() => vscode.read('notes.txt')).toBe('one\ntwo\nthree\n');
  expect(await isPanelShown()).toBe(false);
});

test('a credential file is refused in the input box, which keeps the keys from the file', async () => {
  await vscode.openFile('.env');
  await vscode.chord('Control+g');
  await vscode.quickInput.getByText('.env holds credentials').waitFor();
  await press('Escape');
});

test('JSON mode changes one node, and saves it with what the user typed meanwhile', async () => {
  const typed = Promise.withResolvers();
  model.script({ wait: typed.promise, ...painted('blue') });
  await editOrders();
  await vscode.quickInput.getByText('JSON Mode: $[0]').waitFor();
  // While the box is open, the node becomes the second. While the model thinks, the third.
  const insert = async (text) => {
    await editor('board.jsonc').locator('.view-line').last().click();
    await press('Control+Home', 'End');
    await vscode.page.keyboard.insertText(text);
    await editor('board.jsonc').locator('.view-line', { hasText: text }).waitFor();
  };
  await insert('1,');
  await vscode.enter('JSON Mode', 'make it blue');
  await expect.poll(() => lastMessage(model)).toContain('board.jsonc $[1]');
  await insert('2,');
  typed.resolve();
  await accept('blue');

  await toast('Belay changed config/board.jsonc').getByRole('button', { name: 'Undo' }).waitFor();
  expect(vscode.read('config/board.jsonc')).toBe(
    BOARD.replace('[', '[1,2,').replace('red', 'blue'),
  );
  await vscode.page.locator('.tab.dirty').waitFor({ state: 'detached' });
});

test('JSON mode refuses a file outside json.allow, and a broken one, before it asks', async () => {
  await vscode.openFile('other.json');
  await vscode.command('Belay: Edit in JSON Mode');
  await toast('confines JSON mode to config/**, and other.json is not there').waitFor();
  await vscode.openFile('config/broken.json');
  await vscode.command('Belay: Edit in JSON Mode');
  await toast('config/broken.json is not valid JSON at line 3').waitFor();
});

test('a quick fix sends the problem and the lines around it, and opens the panel', async () => {
  // The turn stays open, for the next test.
  model.script({ text: 'A comma is missing.', hold: new Promise(() => {}) });
  await editor('broken.json').locator('.squiggly-error').waitFor();
  await editor('broken.json').locator('.view-line', { hasText: '"b"' }).click();
  await press('Home', 'Control+.');
  await vscode.page.locator('.action-widget').getByText('Fix with Belay').waitFor();
  await press('Enter');
  await vscode.shows('A comma is missing.');
  expect(lastMessage(model)).toContain('config/broken.json:3: error: Expected comma');
  expect(lastMessage(model)).toContain('"a": 1');
});

test('JSON mode waits for no other turn, and what the schema forbids changes nothing', async () => {
  const before = vscode.read('config/board.jsonc');
  model.script(painted('purple'), painted('violet'));
  await editOrders();
  await vscode.enter('JSON Mode', 'make it purple');
  await vscode.shows('gave no valid replacement');
  await vscode.screenshot('actions-json-invalid');
  expect(JSON.stringify(model.requests.at(-1))).not.toContain('comma');
  expect(vscode.read('config/board.jsonc')).toBe(before);
  expect(await vscode.violations()).toEqual([]);
});

test('an action edits although the composer was in plan mode', async () => {
  await vscode.command('Belay: Switch Mode');
  await vscode.quickInput.getByText('Only read').click();
  await vscode.panel.locator('textarea:focus').waitFor();
  model.script(painted('green'));
  await editOrders();
  await vscode.enter('JSON Mode', 'make it green');
  await accept('green');
  await expect.poll(() => vscode.read('config/board.jsonc')).toContain('green');
  await vscode.command('Belay: Switch Mode');
  await vscode.quickInput.getByRole('option', { name: /Plan.*current/ }).waitFor();
  await press('Escape');
});

test("Switch Safety beats a project's own mode, and writes nothing into the project", async () => {
  const project = '{ "safety": "strict" }';
  vscode.write({ '.belay/config.json': project });
  await vscode.command('Belay: Switch Safety');
  await vscode.quickInput.getByPlaceholder('in this workspace').waitFor();
  await vscode.pick('permissive');
  await vscode.page.locator('.statusbar').getByText('Safety: permissive').waitFor();
  expect(vscode.read('.belay/config.json')).toBe(project);
  expect(readFileSync(`${vscode.folder}/data/User/settings.json`, 'utf8')).not.toContain(
    'permissive',
  );
});

test("a skill of Belay's is Markdown, so VS Code does not hold it to its own keys", async () => {
  vscode.write({ '.belay/skills/a/SKILL.md': '---\nname: a\nskillType: process\n---\n' });
  await vscode.openFile('.belay/skills/a/SKILL.md');
  await vscode.page.locator('[id="status.editor.mode"]').getByText('Markdown').waitFor();
});

test('the walkthrough opens at the first try', async () => {
  await vscode.command('Belay: Get Started');
  await vscode.page.getByText('Review an edit, and undo it').waitFor();
});
