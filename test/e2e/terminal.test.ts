// Background commands in VS Code's terminal, and the other tools that need a real window.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { getEncoding } from 'js-tiktoken';
import { expect, test } from 'vitest';
import { isAlive } from '../rigs/processes.ts';
import { lastMessage, shareVsCode } from '../rigs/vscode-suite.ts';

const files = {
  'both.code-workspace': JSON.stringify({ folders: [{ path: 'api' }, { path: 'web' }] }),
  'api/serve.sh': `echo $$ > "$1.pid"
printf '\\033[32mready\\033[0m 已就绪\\033]0;title\\007\\n'
until [ -e "$1.go" ]; do sleep 0.05; done
echo 'a request came'
[ "$1" = crash ] && exit 3
sleep 600
`,
  'api/old.txt': 'old\n',
  'api/spare.txt': 'spare\n',
  'web/site.css': '.price {\n  color red;\n}\n',
};
const settings = { 'terminal.integrated.gpuAcceleration': 'off' };
const PATIENCE = { timeout: 20_000 };

let model;
let vscode;
let turns = 0;

shareVsCode({
  options: (scripted) => ({
    model: scripted,
    files,
    settings,
    builtIn: ['css', 'css-language-features'],
    open: false,
  }),
  async ready(started) {
    ({ model, vscode } = started);
    await vscode.open({ workspace: join(vscode.workspace, 'both.code-workspace') });
    await vscode.openPanel();
  },
});

const screen = () => vscode.page.locator('.terminal-wrapper.active .xterm-rows');
const exists = (name) => existsSync(join(vscode.workspace, name));
const runs = (name) => isAlive(Number(vscode.read(`api/${name}.pid`)));
/** The notification of the last answer stays for a moment, so each is known by its text. */
const link = (hasText, name) =>
  vscode.notifications.filter({ hasText }).getByRole('link', { name, exact: true });

/** Plays a turn of these calls, a round each. */
async function turn(calls, answer) {
  const text = `Turn ${++turns} is over.`;
  model.script(...calls.map((call) => ({ calls: [call] })), { text });
  await vscode.send(`Turn ${turns}`);
  await answer?.();
  await vscode.shows(text);
}

function serve(name) {
  const call = ['run_command', { command: `sh serve.sh ${name}`, background: true }];
  return turn([call], () => link(`serve.sh ${name}`, 'Run').click());
}

test('the code tools reach a second folder, and keep the first request small', async () => {
  await turn([['call_tool', { name: 'get_diagnostics', arguments: { path: 'web/site.css' } }]]);
  expect(lastMessage(model)).toMatch(/^web\/site\.css:2: error: colon expected/);
  const first = JSON.stringify(model.requests[0]);
  expect(first).toContain('find_references {path, symbol, line?}');
  expect(getEncoding('o200k_base').encode(first).length).toBeLessThan(2200);
  // The tab that the check needed has not taken the focus.
  await vscode.page.keyboard.type('still here');
  expect(await vscode.panel.locator('textarea').last().inputValue()).toBe('still here');
});

test('a move and a deletion are answered from the notification and the palette', async () => {
  const move = (path, to) => ['move_file', { path: `api/${path}`, to: `api/${to}` }];
  const remove = (path) => ['delete_file', { path: `api/${path}` }];
  await turn([move('old.txt', 'a.txt'), remove('spare.txt')], async () => {
    await link('old.txt', 'Move').click();
    await link('spare.txt', 'Delete').waitFor();
    await vscode.command('Belay: Run or Accept');
  });
  expect(['old', 'a', 'spare'].map((name) => exists(`api/${name}.txt`))).toEqual([
    false,
    true,
    false,
  ]);

  await turn([move('a.txt', 'b.txt'), move('b.txt', 'c.txt')], () =>
    link('b.txt', 'Apply edits for this turn').click(),
  );
  await turn([move('c.txt', 'd.txt'), remove('d.txt')], async () => {
    await link('d.txt', 'Move').waitFor();
    await vscode.command('Belay: Accept, and Apply Edits for This Turn');
  });
  expect(lastMessage(model)).toBe('Deleted api/d.txt.');
});

test('a terminal shows the output so far and live, in colour, and Ctrl+C stops it', async () => {
  await serve('web');
  expect(await screen().isVisible()).toBe(false);
  await vscode.panel.getByRole('button', { name: 'Show in Terminal' }).click();
  await screen().locator('.xterm-fg-2', { hasText: 'ready' }).waitFor();
  vscode.write({ 'api/web.go': '' });
  await screen().getByText('a request came').waitFor();
  await vscode.page.locator('.xterm.focus').waitFor();
  await vscode.page.keyboard.press('Control+c');
  await screen().getByText('You stopped it.').waitFor();
  expect(runs('web')).toBe(false);
  await vscode.screenshot('background-terminal');
  await vscode.page.keyboard.press('Enter');
  await screen().waitFor({ state: 'hidden' });
});

test('the palette shows one, and an end is told', async () => {
  await serve('crash');
  await vscode.command('Belay: Show Background Command');
  await vscode.pick('sh serve.sh crash');
  vscode.write({ 'api/crash.go': '' });
  await screen().getByText('It ended with exit code 3.').waitFor();
});

test('the palette, killing the terminal and leaving the window each end one', async () => {
  const names = ['stopped', 'killed', 'left'];
  for (const name of names) await serve(name);
  expect(await screen().textContent()).toContain('exit code 3');
  await vscode.command('Belay: Stop Background Command');
  await vscode.quickInput.getByText('sh serve.sh left').waitFor();
  await vscode.screenshot('background-pick');
  await vscode.pick('sh serve.sh stopped');
  await expect.poll(() => names.map(runs), PATIENCE).toEqual([false, true, true]);

  await vscode.command('Belay: Show Background Command');
  await vscode.pick('sh serve.sh killed');
  await screen().getByText('serve.sh killed').waitFor();
  await vscode.command('Terminal: Kill the Active Terminal Instance');
  await expect.poll(() => names.map(runs), PATIENCE).toEqual([false, false, true]);

  await vscode.page.goto('about:blank');
  await expect.poll(() => runs('left'), PATIENCE).toBe(false);
});
