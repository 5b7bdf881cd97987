// Belay learns from real turns, and the user sees, corrects and forgets what it has learned.
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createBelay } from '../../src/belay.ts';
import { shareVsCode } from '../rigs/vscode-suite.ts';

const FACT = 'staging listens on port 8080, see $(zap) <b>[this](command:belay.stop)</b>';

let model;
let vscode;
let turns = 0;

const pane = () => vscode.page.locator('.pane:has(> [aria-label^="Memory Section"])');
const row = (name) => pane().getByRole('treeitem', { name });
const thumb = (name) => vscode.panel.getByRole('button', { name, exact: true });
const skills = () => globSync(join(vscode.workspace, '.belay/skills/*/SKILL.md'));

async function answered(text, ...replies) {
  const answer = `Answer ${++turns}.`;
  model.script(...replies, { text: answer });
  await vscode.send(text);
  await vscode.shows(answer);
}

async function bundle() {
  const steps = ['node build.js', 'sh pack.sh'].map((command) => ({
    calls: [['run_command', { command }]],
  }));
  await vscode.newConversation();
  await answered('Make the release bundle', ...steps);
  await thumb('This worked').waitFor();
}

async function press(name, button) {
  await row(name).hover();
  await row(name).getByRole('button', { name: button }).click();
}

shareVsCode({
  options: (scripted) => ({
    model: scripted,
    files: { 'build.js': 'console.log("built")', 'pack.sh': 'echo packed' },
    settings: { 'belay.safety': 'permissive' },
    viewport: { width: 1200, height: 1300 },
  }),
  ready: (started) => ({ model, vscode } = started),
});

test('a stated fact is in the view as plain text, with its source, and can be reworded', async () => {
  await vscode.openPanel();
  await vscode.send('/memory');
  await pane().getByText('Nothing learned yet.').waitFor();
  await vscode.screenshot('memory-empty');
  await answered(`Remember that ${FACT}`);
  await row(/port 8080/).waitFor();
  expect((await row(/port 8080/).innerText()).replaceAll('\u200B', '')).toContain(FACT.slice(1));
  expect(await thumb('This worked').count()).toBe(0);

  await vscode.newConversation();
  await row(/port 8080/).click();
  await row('Stated by you').waitFor();
  await row(/^Remember that/).click();
  await vscode.shows('Answer 1.');
  await press(/^staging listens/i, 'Edit');
  await vscode.enter('Edit Memory', 'Staging listens on port 9090');
  await row('port 9090').waitFor();
});

test('what was recalled can be forgotten in the panel', async () => {
  await vscode.newConversation();
  await answered('Which port does staging listen on?');
  await vscode.panel.getByRole('button', { name: 'Recalled 1 memory' }).click();
  await vscode.setSidebarWidth(250);
  await vscode.screenshot('memory-recall-250');
  expect(await vscode.violations()).toEqual([]);
  await vscode.panel.getByRole('button', { name: 'Forget' }).click();
  await vscode.shows('Forgotten');
  await pane().getByText('Nothing learned yet.').waitFor();
});

test('a thumb changes the success rate, and is still there when its turn is shown anew', async () => {
  await bundle();
  await row(/release bundle.*build\.js/).click();
  await row('Success rate: 1 of 1').waitFor();
  await thumb('This did not work').click();
  await row('Success rate: 0 of 1').waitFor();

  await vscode.newConversation();
  await row(/^Make the release bundle$/).click();
  await expect.poll(() => thumb('This did not work').getAttribute('aria-pressed')).toBe('true');
  await vscode.screenshot('memory-thumbs-250');
  await thumb('This did not work').click();
  await row('Success rate: 1 of 1').waitFor();
});

test('a drafted skill is written as reworded, on Accept and not on a save', async () => {
  await bundle();
  await bundle();
  await row('Drafted skill').waitFor();
  const offer = vscode.notifications.filter({ hasText: 'has drafted the skill' });
  await offer.waitFor();
  expect(await vscode.page.evaluate(() => document.activeElement.tagName)).toBe('IFRAME');
  await offer.getByRole('button', { name: 'Review' }).click();
  const draft = vscode.page.locator('.monaco-editor[data-uri^="belay-draft:"]');
  await draft.getByText('pack.sh').first().click();
  await vscode.page.keyboard.press('Control+End');
  await vscode.page.keyboard.insertText('然后通知团队。');
  await vscode.page.keyboard.press('Control+s');
  await vscode.page.locator('.tab:not(.dirty)', { hasText: '(drafted skill)' }).waitFor();
  await vscode.screenshot('memory-draft');
  expect(skills()).toEqual([]);

  await vscode.titleButton('Accept Drafted Skill').dblclick();
  await row('Drafted skill').waitFor({ state: 'detached' });
  await draft.waitFor({ state: 'detached' });
  expect(skills().map((path) => readFileSync(path, 'utf8'))).toEqual([
    expect.stringMatching(/^---\n[^]*pack\.sh[^]*然后通知团队。$/),
  ]);
});

test('switched off, it hides the thumbs and keeps what it has', async () => {
  await vscode.command('Belay: Turn Memory Off');
  await pane().getByText('Memory is off').waitFor();
  await thumb('This worked').waitFor({ state: 'detached' });
  await vscode.screenshot('memory-off');
  await vscode.command('Belay: Turn Memory On');
  await thumb('This worked').waitFor();
});

test("another window's change shows when the view comes into sight, and can be found", async () => {
  await vscode.newConversation();
  await answered('Remember that the docs are written in French.');
  await row(/^the docs are/i).waitFor();
  const header = pane().locator('.pane-header');
  await header.locator('.twisty-container').click();
  const log = { info() {}, warn() {}, error() {} };
  const other = await createBelay({
    home: vscode.belayHome,
    folders: () => [vscode.workspace],
    log,
  });
  const book = await other.memories.book();
  await book.edit((await book.list()).find(({ kind }) => kind === 'fact').id, '文档用中文写');
  await other.close();
  await header.locator('.twisty-container').click();
  await row('文档用中文写').waitFor();

  await pane().getByRole('button', { name: 'Find in Memory' }).click();
  await vscode.enter('Find in Memory', '中文');
  await pane().getByText('1 found for "中文".').waitFor();
  await vscode.screenshot('memory-found');
  expect(await row('Experience').count()).toBe(0);
  await pane().getByRole('button', { name: 'Show All' }).click();
  await row('Experience').waitFor();
});

test('deleting a conversation offers to forget what it has taught', async () => {
  await vscode.send('/history');
  const entry = vscode.panel.locator('.history .entry', { hasText: 'written in French' });
  await entry.hover();
  await entry.getByRole('button', { name: 'Delete' }).click();
  await vscode.dialog.getByText('文档用中文写').waitFor();
  await vscode.screenshot('memory-delete');
  await vscode.answerDialog('Delete and Forget');
  await row('文档用中文写').waitFor({ state: 'detached' });
  await row('Experience').waitFor();
});

test('a group is forgotten whole, and so is all the rest', async () => {
  await row('Procedures').click({ button: 'right' });
  await vscode.page.getByRole('menuitem', { name: 'Forget' }).hover();
  await vscode.page.keyboard.press('Enter');
  await vscode.answerDialog('Forget');
  await row('Procedures').waitFor({ state: 'detached' });
  await vscode.command('Belay: Forget All Memories');
  await vscode.answerDialog('Forget');
  await pane().getByText('Nothing learned yet.').waitFor();
  expect(vscode.log()).not.toContain('[error]');
});
