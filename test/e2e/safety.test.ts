// Ratings, edited commands, standing rules and the audit trail. No command here reaches a shell.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { createShellRecorder } from '../rigs/shell-recorder.ts';
import { lastMessage, shareVsCode } from '../rigs/vscode-suite.ts';

// Even a real shell would not get past the `false`.
const CRITICAL = 'false && echo h > /proc/sysrq-trigger';
const REFUSED = 'false && echo x > /dev/sdz';

const shell = createShellRecorder();
let model;
let vscode;

const card = () => vscode.approvalCard;
const button = (name) => card().getByRole('button', { name, exact: true });
const field = () => card().getByRole('textbox', { name: 'Command' });
const link = (name) => vscode.notifications.getByRole('link', { name, exact: true });

shareVsCode({
  options: (scripted) => ({
    model: scripted,
    env: shell.env,
    settings: { 'belay.permissions.deny': ['deploy'] },
  }),
  async ready(started) {
    ({ model, vscode } = started);
    await vscode.openPanel();
    await propose('pwd');
    await vscode.shows('Understood.');
    // If the recorder is not in place, no test of this file starts.
    expect(shell.commands()).toEqual(['pwd']);
  },
});

afterAll(shell.close);

beforeEach(async () => {
  await vscode.newConversation();
  shell.clear();
});

async function propose(...commands) {
  const calls = commands.map((command) => ['run_command', { command }]);
  model.script({ calls }, { text: 'Understood.' });
  await vscode.send('run it');
}

async function ask(...commands) {
  await propose(...commands);
  await card().waitFor();
  await link('Reject with a note').waitFor();
}

async function ended() {
  await vscode.shows('Understood.');
  await expect.poll(() => vscode.notifications.count()).toBe(0);
}

async function openCall(index = 0) {
  const call = vscode.panel.locator('.call').nth(index);
  await call.locator('.disclosure').click();
  await call.locator('.ruling').waitFor();
  return call;
}

test('the card and the notification give the level and the reason, with nothing hidden', async () => {
  await ask('echo a > "`pwd`\u202E.txt"');
  const part = '> "`pwd`<U+202E>.txt"';
  expect(await card().locator('.rating code').textContent()).toBe(part);
  const level = await card().locator('.level').textContent();
  expect(level).toMatch(/^(Medium|High) risk$/);
  expect(await vscode.notifications.textContent()).toContain(`${level}: \`${part}\``);
  expect(await card().textContent()).not.toContain('\u202E');

  await button('Edit').click();
  expect(await card().locator('pre').textContent()).toContain('<U+202E>');
  await button('Reject').click();
  await ended();
  expect(shell.commands()).toEqual([]);
});

test('a call that ran unasked, or was refused, says why when it is opened', async () => {
  await propose('pwd', REFUSED, 'deploy now');
  await ended();
  expect(shell.commands()).toEqual(['pwd']);
  const why = async (index) => (await openCall(index)).locator('.ruling').textContent();
  expect(await why(0)).toBe('Safe pwd only reads.Needs no approval in balanced mode.');
  expect(await why(1)).toBe('Refused > /dev/sdz would format or overwrite a disk.');
  expect(await why(2)).toBe('Refused Your rule "deploy" denies this.');
});

test('a command edited on its card runs as edited, and no key runs the old one meanwhile', async () => {
  await ask('frob --all');
  await button('Edit').click();
  await field().fill('frob 一个');
  await field().press('Enter');
  await vscode.page.keyboard.type('frob two');
  await vscode.chord('Control+y');
  await vscode.panel.locator('.composer textarea:focus').waitFor();
  expect(shell.commands()).toEqual([]);

  await button('Run').click();
  await ended();
  expect(shell.commands()).toEqual(['frob 一个\nfrob two']);
  expect(lastMessage(model)).toContain('frob 一个');
  expect(await vscode.panel.locator('.call-subject').textContent()).toBe('frob 一个\nfrob two');
  expect(await (await openCall()).textContent()).toMatch(/You changed this.*proposedfrob --all/s);
});

test('a command can be edited from its notification', async () => {
  await ask('frob --all');
  await link('Edit').click();
  await vscode.enter('Edit and Run', 'frob --one');
  await ended();
  expect(shell.commands()).toEqual(['frob --one']);
});

test('a refused command cannot be edited in', async () => {
  await ask('frob --all');
  await vscode.command('Belay: Edit and Run');
  await vscode.enter('Edit and Run', REFUSED);
  await ended();
  expect(shell.commands()).toEqual([]);
  expect(await vscode.panel.locator('.call').textContent()).toContain(`${REFUSED}Refused`);
});

test('a command edited into a critical one asks again, twice', async () => {
  await ask('frob --all');
  await button('Edit').click();
  await field().fill(CRITICAL);
  await button('Run').click();
  await button('Run…').click();
  await vscode.dialog.getByText(CRITICAL).waitFor();
  expect(shell.commands()).toEqual([]);
  await vscode.answerDialog('Run Anyway');
  await ended();
  expect(shell.commands()).toEqual([CRITICAL]);
});

test('a critical command edited into another is confirmed once, as it now is', async () => {
  const other = CRITICAL.replace('echo h', 'echo m');
  await ask(CRITICAL);
  await button('Edit').click();
  await field().fill(other);
  await card()
    .getByRole('button', { name: /^Run…?$/ })
    .click();
  await field().waitFor({ state: 'detached' });
  await button('Run…').click();
  await vscode.dialog.getByText(other).waitFor();
  expect(shell.commands()).toEqual([]);
  await vscode.answerDialog('Run Anyway');
  await ended();
  expect(shell.commands()).toEqual([other]);
});

test('a critical command is confirmed in a dialog, from wherever Run was picked', async () => {
  await ask(CRITICAL);
  expect(await card().textContent()).not.toContain('always allow');
  expect(await link('Always allow').count()).toBe(0);
  const ways = [
    () => button('Run…').click(),
    () => link('Run').click(),
    () => vscode.chord('Control+y'),
    () => vscode.command('Belay: Run or Accept'),
  ];
  for (const run of ways) {
    await run();
    await vscode.dialog.getByText('Critical risk').waitFor();
    await vscode.answerDialog('Cancel');
  }
  expect(shell.commands()).toEqual([]);

  await button('Run…').click();
  await vscode.dialog.getByText(CRITICAL).waitFor();
  await vscode.screenshot('safety-critical');
  await vscode.answerDialog('Run Anyway');
  await ended();
  expect(shell.commands()).toEqual([CRITICAL]);
});

test('the panel cannot confirm for the user, and a stray Enter in the dialog rejects', async () => {
  await ask(CRITICAL);
  // The frame around the panel's passes its messages on. One of these is the approval's number.
  const frame = vscode.page.frameLocator('iframe.webview').locator('body');
  await frame.evaluate(() => {
    for (let approval = 1; approval < 20; approval++) {
      const message = { type: 'answer', approval, choice: { approved: true, confirmed: true } };
      window.__vscode_post_message__('onmessage', { message });
    }
  });
  await vscode.dialog.waitFor();
  await vscode.page.keyboard.press('Enter');
  await ended();
  expect(shell.commands()).toEqual([]);
  expect(lastMessage(model)).toContain('rejected');
});

test('always allow holds for this conversation, and no other', async () => {
  await ask('frob one', 'frob one');
  const pattern = await card().locator('.aside code').textContent();
  await button('this conversation').click();
  await ended();
  expect(shell.commands()).toEqual(['frob one', 'frob one']);
  expect(await (await openCall(1)).textContent()).toContain(`Allowed by your rule ${pattern}.`);

  await vscode.newConversation();
  await ask('frob one');
  await button('Reject').click();
  await ended();
});

test('always allow holds for the workspace until it is revoked', async () => {
  await ask('twiddle knob');
  const pattern = await card().locator('.aside code').textContent();
  await link('Always allow').click();
  await vscode.quickInput.getByText(pattern).first().waitFor();
  await vscode.pick('In this workspace');
  await ended();
  await vscode.newConversation();
  await propose('twiddle knob');
  await ended();
  expect(shell.commands()).toHaveLength(2);

  await vscode.command('Belay: Show Permissions');
  await vscode.quickInput.getByText('deploy').waitFor();
  await vscode.screenshot('safety-permissions');
  await vscode.pick(pattern);
  await vscode.page.locator('.statusbar').getByText('Revoked').waitFor();
  const listed = () => vscode.quickInput.locator('.label-name:visible').allTextContents();
  await expect.poll(listed).toEqual(['frob one', 'Safety: balanced', 'deploy']);
  await vscode.page.keyboard.press('Escape');

  await vscode.newConversation();
  await ask('twiddle knob');
  await button('Reject').click();
  await ended();
  expect(shell.commands()).toHaveLength(2);
});

test('the audit trail is filtered, and exported as it is filtered', async () => {
  await propose('echo 审计', 'deploy 审计', `${REFUSED} # 审计`);
  await ended();
  const page = vscode.page.locator('.monaco-editor[data-uri^="belay-audit:"]');
  await vscode.command('Belay: Show Audit Trail');
  await page.getByText('echo 审计').first().waitFor();
  await vscode.screenshot('safety-audit');

  await vscode.titleButton('Filter Audit Trail').click();
  await vscode.pick('Text');
  await vscode.enter('Text', '审计');
  await page.getByText('3 calls').waitFor();
  await vscode.titleButton('Filter Audit Trail').click();
  await vscode.pick('Level');
  await vscode.pick('High risk and above');
  await page.getByText('1 call,').waitFor();
  await expect.poll(() => vscode.page.locator('.tab', { hasText: 'Audit' }).count()).toBe(1);

  const file = join(vscode.home, 'belay-audit.csv');
  await vscode.titleButton('Export Audit Trail').click();
  await vscode.pick('CSV');
  await expect.poll(() => vscode.quickInput.locator('input[type=text]').inputValue()).toBe(file);
  await vscode.quickInput.getByRole('button', { name: 'OK' }).click();
  await expect.poll(() => existsSync(file) && readFileSync(file, 'utf8')).toContain('/dev/sdz');
  const [, ...rows] = readFileSync(file, 'utf8').trim().split('\r\n');
  expect(rows).toEqual([expect.stringMatching(/审计",.*"belay","","refused",""$/)]);
});
