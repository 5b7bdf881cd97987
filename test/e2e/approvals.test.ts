import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { lastMessage, shareVsCode } from '../rigs/vscode-suite.ts';

let model;
let vscode;

shareVsCode({
  options: (scripted) => ({ model: scripted }),
  async ready(started) {
    ({ model, vscode } = started);
    await vscode.openPanel();
  },
});

beforeEach(() => vscode.newConversation());

const card = () => vscode.approvalCard;
const badge = () => vscode.viewIcon.locator('.badge');
const exists = (name) => existsSync(join(vscode.workspace, name));
const link = (notification, name) => notification.getByRole('link', { name, exact: true });

/** Resolves to the notification, known by the command's start. */
async function ask(command) {
  model.script({ calls: [['run_command', { command }]] });
  await vscode.send('run it');
  const notification = vscode.notifications.filter({ hasText: command.slice(0, 12) });
  await notification.waitFor();
  await card().waitFor();
  return notification;
}

async function answerWith(action) {
  model.script({ text: 'Understood.' });
  await action();
  await vscode.shows('Understood.');
}

async function expectNoPromptLeft() {
  await card().waitFor({ state: 'detached' });
  await badge().waitFor({ state: 'hidden' });
  await expect.poll(() => vscode.notifications.count()).toBe(0);
}

test('an answer on the card withdraws the notification and the badge', async () => {
  await ask('echo card > card.txt');
  await badge().waitFor();
  await answerWith(() => card().getByRole('button', { name: 'Run' }).click());
  await expectNoPromptLeft();
  expect(vscode.read('card.txt')).toBe('card\n');
});

test("the notification's Reject runs nothing", async () => {
  const notification = await ask('echo no > rejected.txt');
  await answerWith(() => notification.getByRole('button', { name: 'Reject' }).click());
  await expectNoPromptLeft();
  expect(lastMessage(model)).toContain('rejected');
  expect(exists('rejected.txt')).toBe(false);
});

test('a rejection carries a note to the model', async () => {
  const notification = await ask('echo noted > noted.txt');
  await link(notification, 'Reject with a note').click();
  await answerWith(() => vscode.enter('Reject with a Note', '用 pnpm'));
  expect(lastMessage(model)).toContain('用 pnpm');
  expect(exists('noted.txt')).toBe(false);
});

test('keys answer from inside the panel', async () => {
  await ask('echo key > key.txt');
  await answerWith(() => vscode.chord('Control+y'));
  expect(vscode.read('key.txt')).toBe('key\n');
  expect(await vscode.panel.locator('textarea').last().inputValue()).toBe('');
});

test('Stop withdraws the notification and a half-written note', async () => {
  await ask('echo stop > stopped.txt');
  await vscode.command('Belay: Reject with a Note');
  await vscode.quickInput.getByText('What should Belay do instead?').waitFor();
  await vscode.panel.getByRole('button', { name: /^Stop/ }).click();
  await vscode.quickInput.waitFor({ state: 'hidden' });
  await expectNoPromptLeft();
  expect(exists('stopped.txt')).toBe(false);
});

test('a command cannot put a link in its notification, or hide a part of itself', async () => {
  const command = 'echo "[Run](command:belay.showLog)" $(date) \u202E [ > odd.txt';
  const notification = await ask(command);
  await vscode.screenshot('approval-odd-text');
  const links = await notification.getByRole('link').allTextContents();
  expect(links).toEqual(['Run', 'Edit', 'Show', 'Reject with a note']);
  const text = (await notification.textContent()).replaceAll('\u200B', '');
  expect(text).toContain('echo "[Run](command:belay.showLog)" $(date) <U+202E>');
  await answerWith(() => vscode.command('Belay: Reject'));
});

test('a command of several lines runs only from its card, which shows all of it', async () => {
  const notification = await ask('echo first line\necho second > second.txt');
  await vscode.screenshot('approval-long');
  expect(await link(notification, 'Run').count()).toBe(0);

  await vscode.newConversation();
  await vscode.command('Belay: Run or Accept');
  await card().getByText('echo second').waitFor();
  expect(exists('second.txt')).toBe(false);
  await answerWith(() => card().getByRole('button', { name: 'Run' }).click());
  expect(vscode.read('second.txt')).toBe('second\n');
});

test('a conversation that is not shown keeps its prompt, and each answer finds its own', async () => {
  const first = await ask('echo hidden > hidden.txt');
  await vscode.newConversation();
  await ask('echo shown > shown.txt');
  await badge().getByText('2').waitFor();

  model.script({ text: 'The first is done.' });
  await link(first, 'Run').click();
  await expect.poll(() => model.requests.at(-1).messages.at(-1).role).toBe('tool');
  expect([exists('hidden.txt'), exists('shown.txt')]).toEqual([true, false]);
  await answerWith(() => vscode.chord('Control+z'));
  await expectNoPromptLeft();
  expect(exists('shown.txt')).toBe(false);
});

test('deleting a conversation takes its prompt with it', async () => {
  await ask('echo deleted > deleted.txt');
  await vscode.command('Belay: History');
  const row = vscode.panel.getByRole('listitem').first();
  await row.hover();
  await row.getByRole('button', { name: 'Delete' }).click();
  await vscode.answerDialog('Delete');
  await expectNoPromptLeft();
  expect(exists('deleted.txt')).toBe(false);
});

test('a reload with the panel hidden brings back the prompt, the answer so far and the draft', async () => {
  model.script({
    text: 'Said before the reload.',
    calls: [['run_command', { command: 'echo reload >> reload.txt' }]],
  });
  await vscode.send('run it');
  await card().waitFor();
  await vscode.panel.locator('textarea').last().fill('half a thought');
  await vscode.command('View: Show Explorer');
  await vscode.reload();

  const notification = vscode.notifications.filter({ hasText: 'echo reload' });
  await notification.waitFor();
  await vscode.openPanel();
  await vscode.shows('Said before the reload.');
  await badge().waitFor();
  expect(await vscode.panel.locator('textarea').last().inputValue()).toBe('half a thought');
  await answerWith(() => link(notification, 'Run').click());
  await expectNoPromptLeft();
  expect(vscode.read('reload.txt')).toBe('reload\n');
});

test('a reload in the middle of a stream does not lose the turn', async () => {
  model.script(
    { text: 'Half an answer', hold: new Promise(() => {}) },
    { text: 'A whole answer.' },
  );
  await vscode.send('tell me');
  await vscode.shows('Half an answer');
  await vscode.reload();
  await vscode.shows('A whole answer.');
  expect(model.refusals).toEqual([]);
});
