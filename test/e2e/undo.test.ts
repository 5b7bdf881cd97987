// A task from its plan to its undo, with a restart in between.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lastMessage, shareVsCode } from '../rigs/vscode-suite.ts';

const LINES = 'one\ntwo\nthree\nfour\nfive\n';
const SKILL = `---
name: release
description: The steps of a release.
skillType: process
match: { keywords: [发版] }
---
Bump the version first.
`;
const STEPS = ['Edit the two lists', 'Tidy the folder'];
const FORM = {
  properties: {
    summary: { type: 'string', title: 'Summary', examples: ['Routine'] },
    window: { title: 'Window', oneOf: [{ const: 'w', title: 'Weekend' }] },
    ports: { type: 'array', title: 'Ports', items: { type: 'integer' } },
    urgent: { type: 'boolean', title: 'Urgent' },
  },
  required: ['summary', 'window'],
};

let model;
let vscode;

shareVsCode({
  options: (scripted) => ({
    model: scripted,
    settings: { 'belay.safety': 'permissive' },
    files: {
      'AGENTS.md': 'Be brief.\n',
      '.belay/skills/release/SKILL.md': SKILL,
      'src/merged.txt': LINES,
      'src/clash.txt': LINES,
      'old.txt': 'old\n',
      'junk.txt': 'junk\n',
    },
  }),
  async ready(started) {
    ({ model, vscode } = started);
    await vscode.openPanel();
  },
});

const button = (name) => vscode.panel.getByRole('button', { name, exact: true });
const composer = () => vscode.panel.locator('textarea').last();
const changes = () => vscode.panel.getByRole('group', { name: 'Changed files' });
const file = (name) => changes().getByRole('listitem').filter({ hasText: name });
const form = () => vscode.panel.getByRole('group', { name: 'Form' });
const field = (name) => form().getByRole('textbox', { name });
const exists = (name) => existsSync(join(vscode.workspace, name));
const edit = (path) => ['edit_file', { path, edits: [{ old: 'one', new: 'ONE' }] }];
const progress = (count) => [
  'update_plan',
  { steps: STEPS.map((text, index) => ({ text, done: index < count })) },
];

async function look(name) {
  expect(await vscode.violations()).toEqual([]);
  await vscode.screenshot(name);
}

test('plan mode changes nothing, and the panel says which skill is active and why', async () => {
  model.script(
    { calls: [['write_file', { path: 'early.txt', content: 'x' }]] },
    { text: 'First the lists, then the folder.' },
  );
  await vscode.send('/plan 准备发版');
  await button('Carry out the plan').waitFor();
  await vscode.shows('Not done, since plan mode only reads.');
  expect(exists('early.txt')).toBe(false);

  const active = vscode.panel.getByRole('region', { name: 'Active skills and rules' });
  await active.getByRole('button').click();
  await expect
    .poll(() => active.getByRole('listitem').allInnerTexts())
    .toEqual([
      expect.stringMatching(/^release\s+Your message has "发版"\.$/),
      expect.stringMatching(/^AGENTS\.md\s+It always applies\.$/),
    ]);
  await look('undo-plan');
  await active.getByRole('link', { name: 'release' }).click();
  await vscode.page.locator('.tab', { hasText: 'SKILL.md' }).waitFor();
  await active.getByRole('button').click();
});

test('the plan is carried out under one checklist, and the turn ends with its files', async () => {
  const halfway = Promise.withResolvers();
  const tidy = [
    ['write_file', { path: 'docs/notes.txt', content: 'a\nb\n' }],
    ['move_file', { path: 'old.txt', to: 'src/moved.txt' }],
    ['delete_file', { path: 'junk.txt' }],
    ['run_command', { command: 'touch built' }],
  ];
  model.script(
    { calls: [progress(0), edit('src/merged.txt'), edit('src/clash.txt'), progress(1)] },
    { wait: halfway.promise, calls: [...tidy, progress(2)] },
    { text: 'All done.' },
  );
  await button('Carry out the plan').click();
  const checklist = vscode.panel.getByRole('region', { name: 'Checklist' });
  await checklist.getByText('1 of 2 done').waitFor();
  expect(await checklist.locator('[aria-current]').innerText()).toBe(STEPS[1]);
  await button('Agent: switch mode').waitFor();
  await look('undo-checklist');
  halfway.resolve();

  await changes().getByText('5 files changed').waitFor();
  await changes().getByText('What commands and other tools did is not undone.').waitFor();
  await checklist.getByText('2 of 2 done').waitFor();
  expect(await vscode.panel.locator('.call', { hasText: 'Checklist' }).count()).toBe(0);
  await look('undo-changes');
  await file('merged.txt')
    .getByRole('button', { name: /^Edited/ })
    .click();
  await vscode.page.locator('.tab', { hasText: "merged.txt (Belay's edits)" }).waitFor();
});

test('a form and its entries are back after a restart, and then it reads as an answer', async () => {
  model.script({ calls: [['ask_user', { question: 'When do we ship?', form: FORM }]] });
  await vscode.send('ask me');
  await field('Ports').fill('80\nmany');
  await form().getByRole('button', { name: 'Routine' }).click();
  await vscode.command('View: Close All Editors');
  await vscode.restart();

  expect(await field('Summary').inputValue()).toBe('Routine');
  await form().getByRole('button', { name: 'Submit' }).click();
  await form().getByText('Give a number.').waitFor();
  await look('undo-form');
  await field('Ports').fill('80\n443');
  await form().getByRole('combobox').selectOption('Weekend');
  model.script({ text: 'Noted.' });
  await form().getByRole('button', { name: 'Submit' }).click();
  await vscode.shows('Noted.');
  const values = { summary: 'Routine', window: 'w', ports: [80, 443], urgent: false };
  expect(JSON.parse(lastMessage(model))).toEqual(values);
  expect(await vscode.panel.locator('.past-form').innerText()).toMatch(/ship\?.*Window Weekend/s);
});

test('undo of an earlier turn keeps one later edit, and shows another as a conflict', async () => {
  vscode.write({
    'src/merged.txt': vscode.read('src/merged.txt').replace('five', 'mine'),
    'src/clash.txt': vscode.read('src/clash.txt').replace('ONE', 'mine'),
  });
  await button('Undo junk.txt').press('Enter');
  await file('junk.txt').getByText('Undone').waitFor();
  expect([vscode.read('junk.txt'), exists('docs')]).toEqual(['junk\n', true]);

  await button('Undo this turn').click();
  await vscode.dialog.getByText(/is not undone:\s*• touch built/).waitFor();
  await vscode.answerDialog('Undo');
  await file('merged.txt').getByText('Later changes are kept.').waitFor();
  expect(vscode.read('src/merged.txt')).toBe(LINES.replace('five', 'mine'));
  expect(['old.txt', 'built', 'docs'].map(exists)).toEqual([true, true, false]);

  await file('clash.txt').getByRole('button', { name: 'Resolve it in a diff' }).click();
  await vscode.page.locator('.monaco-diff-editor').getByText('mine').waitFor();
  await look('undo-conflict');
  expect(vscode.read('src/clash.txt')).toBe(LINES.replace('one', 'mine'));

  vscode.write({ 'src/clash.txt': LINES });
  await vscode.command('Belay: Undo Last Turn');
  await vscode.answerDialog('Undo');
  await file('clash.txt').getByText('Undone', { exact: true }).waitFor();
});

test('a rewind takes the files back, returns the message, and keeps the other version', async () => {
  const create = { calls: [['write_file', { path: 'late.txt', content: 'x\n' }]] };
  model.script(create, { text: 'Wrote it.' });
  await vscode.send('write late.txt');
  await changes().getByText('1 file changed').waitFor();
  const message = vscode.panel.locator('.row-user', { hasText: 'write late.txt' });
  await message.getByRole('button', { name: 'Rewind and edit' }).click();
  await vscode.dialog.getByText('Delete late.txt').waitFor();
  await vscode.answerDialog('Undo and Rewind');
  await expect.poll(() => composer().inputValue()).toBe('write late.txt');
  expect([exists('late.txt'), await message.count()]).toEqual([false, 0]);

  model.script({ text: 'Nothing, then.' }, { text: 'Still nothing.' });
  await vscode.send('write nothing');
  await vscode.shows('Nothing, then.');
  await button('Retry').click();
  await vscode.shows('Still nothing.');
  expect(JSON.stringify(model.requests.at(-1))).not.toMatch(/late\.txt|Nothing, then/);

  await button('3 versions of this conversation').click();
  await vscode.pick('write late.txt');
  await file('late.txt').getByText('Undone').waitFor();
  await button('Fork from here').last().click();
  await vscode.notifications.getByText('You are now in the fork').waitFor();
  expect(model.refusals).toEqual([]);
});
