// What a message can carry, in a workspace of two folders that both have src/a.ts.
import { execFileSync } from 'node:child_process';
import { readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lastMessage, shareVsCode } from '../rigs/vscode-suite.ts';

const FILES = {
  'both.code-workspace': JSON.stringify({ folders: [{ path: 'web' }, { path: 'api' }] }),
  'web/src/a.ts': 'export const side = "web";\n',
  'web/theme.json': '{ "colors": { "accent": "red" } }\n',
  'web/.env': 'TOKEN=hunter2hunter2\n',
  'web/.belay/skills/release/SKILL.md':
    '---\nname: release\ndescription: Cut a release\n---\nTag it first.\n',
  'api/src/a.ts': 'export const side = "api";\n',
  'api/说明 文档.md': '# Setup\n\nInstall it.\n\n# Rollback plan\n\nRevert the tag.\n',
};

let model;
let vscode;

const box = () => vscode.panel.getByRole('textbox', { name: 'Message' });
const button = (name) => vscode.panel.getByRole('button', { name });
const option = (name) => vscode.panel.getByRole('option', { name });
const chips = () => vscode.panel.locator('.context-added .chip');
const hasChips = (...names) => expect.poll(() => chips().allInnerTexts()).toEqual(names);
const hasText = (text) => expect.poll(() => box().inputValue()).toBe(text);
const alert = (text) => vscode.panel.getByRole('alert').getByText(text).waitFor();
const inTerminal = () => vscode.page.locator('.terminal-wrapper.active');

/** Does what sends a message, and returns what the model was told. */
async function sent(send = () => box().press('Enter')) {
  const text = `Answer ${model.requests.length}.`;
  model.script({ text });
  await send();
  await vscode.shows(text);
  return lastMessage(model);
}

async function mention(typed, name) {
  await box().pressSequentially(typed);
  await option(name).first().click();
}

/** With no `content`, the file is a picture. */
function paste(name, content) {
  return box().evaluate(
    async (field, [name, content]) => {
      const canvas = new OffscreenCanvas(120, 80);
      Object.assign(canvas.getContext('2d'), { fillStyle: 'teal' }).fillRect(0, 0, 120, 80);
      const bytes = typeof content === 'number' ? new Uint8Array(content) : content;
      const clipboardData = new DataTransfer();
      clipboardData.items.add(new File([bytes ?? (await canvas.convertToBlob())], name));
      field.dispatchEvent(new ClipboardEvent('paste', { clipboardData, cancelable: true }));
    },
    [name, content],
  );
}

shareVsCode({
  options: (scripted) => ({
    model: scripted,
    files: FILES,
    open: false,
    // It finds the headings that @ offers as symbols.
    builtIn: ['markdown-language-features'],
    settings: {
      'belay.json.allow': ['theme.json'],
      'terminal.integrated.defaultProfile.linux': 'bash',
      'terminal.integrated.gpuAcceleration': 'off',
    },
  }),
  async ready(started) {
    ({ model, vscode } = started);
    execFileSync('git', ['init', '-q'], { cwd: join(vscode.workspace, 'api') });
    await vscode.open({ workspace: join(vscode.workspace, 'both.code-workspace') });
    await vscode.openPanel();
  },
});

test('@ tells two files of one name apart, and reads them when the message is sent', async () => {
  await box().pressSequentially('比较＠a.ts');
  await option('a.ts api/src').waitFor();
  await option('a.ts web/src').waitFor();
  expect(await vscode.violations()).toEqual([]);
  await vscode.screenshot('composer-mentions');
  await option('a.ts api/src').click();
  // Enter comes before the list does.
  await box().fill('比较@api/src/a.ts 和@web/src/a');
  await box().press('Enter');
  await hasChips('api/src/a.ts', 'web/src/a.ts');

  vscode.write({ 'api/src/a.ts': 'export const side = "later";\n', 'api/fresh.txt': 'new\n' });
  await mention('@fresh', 'fresh.txt');
  await mention('@diff', 'Git diff');
  rmSync(join(vscode.workspace, 'api/fresh.txt'));
  await box().press('Enter');
  await alert('api/fresh.txt does not exist.');
  await button('Remove api/fresh.txt').click();
  await hasText('比较@api/src/a.ts 和@web/src/a.ts @diff ');
  expect(await sent()).toMatch(/api\/src\/a.ts.*"later".*web\/src\/a.ts.*"web".*git diff.*说明/s);
  await hasChips();
});

test('the editor is only offered, and a selection follows unsaved typing', async () => {
  await vscode.openFile('api/说明 文档.md');
  await vscode.page.keyboard.press('Control+g');
  await vscode.quickInput.locator('input[type=text]').fill(':3');
  await vscode.page.keyboard.press('Enter');
  await vscode.page.keyboard.press('Shift+End');
  await button('Add api/说明 文档.md:3 (Alt+Enter)').waitFor();
  expect(await sent(() => vscode.send('plain'))).toBe('plain');

  await box().press('Alt+Enter');
  await hasChips('说明 文档.md:3');
  await vscode.page.locator('.view-line', { hasText: 'Install' }).click();
  for (const key of ['End', '!', 'Control+Home', 'Enter']) await vscode.page.keyboard.press(key);
  await hasChips('说明 文档.md:4');
  await mention('@rollb', 'Rollback plan');
  expect(await sent()).toMatch(/Install it\.!\n\[Lines 4-4.*Revert the tag/s);
  await vscode.command('View: Revert and Close Editor');
});

test('a pasted image outlives a reload, and a model that cannot see it says so', async () => {
  await paste('huge.png', 4_000_000);
  await alert('huge.png is over 3.75 MB');
  await paste('.env', 'A=1');
  await alert('.env holds credentials');
  await paste('image.png');
  await hasChips('Pasted image');

  await box().evaluate(() => (window.beforeReload = true));
  await vscode.command('Developer: Reload Webviews');
  await expect.poll(() => box().evaluate(() => window.beforeReload)).toBeUndefined();
  const thumbnail = chips().locator('img');
  await expect.poll(() => thumbnail.evaluate(({ naturalWidth }) => naturalWidth)).toBe(120);

  model.script({ status: 400, body: { error: { message: 'Image input is not supported.' } } });
  await sent();
  expect(JSON.stringify(model.requests.at(-2))).toContain('data:image/png;base64,iVBOR');
  await vscode.shows('pick a model with vision');
  expect(readdirSync(join(vscode.belayHome, 'drafts'))).toEqual([]);
});

test('a message that a reload catches on its way to the store comes back whole', async () => {
  await paste('notes.txt', 'Keep the tag.');
  await hasChips('notes.txt');
  // Nobody writes to this pipe, so the message waits for its attachment for ever.
  const drafts = join(vscode.belayHome, 'drafts');
  const kept = join(drafts, readdirSync(drafts)[0]);
  renameSync(kept, `${kept}.away`);
  execFileSync('mkfifo', [kept]);
  await vscode.send('别丢了');
  await hasChips();
  await box().fill('and then');
  renameSync(`${kept}.away`, kept);

  await vscode.reload();
  await box().waitFor();
  await hasText('别丢了\n\nand then');
  await hasChips('notes.txt');
  expect(await sent()).toMatch(/别丢了.*Keep the tag/s);
});

test('/ runs commands unsent, and Up recalls prompts without losing the draft', async () => {
  await vscode.send('/new');
  await vscode.panel.locator('.welcome').waitFor();
  expect(await sent(() => vscode.send('/plan tidy up'))).toMatch(/^tidy up.*Plan mode/s);
  await button('Plan: switch mode').waitFor();
  await mention('/rls', 'Cut a release');
  expect(await sent()).toContain('Tag it first.');

  await box().fill('草稿');
  for (const key of ['Home', 'ArrowUp']) await box().press(key);
  await hasText('/release ');
  await box().press('ArrowUp');
  await hasText('tidy up');
  expect(await sent()).toBe('tidy up');
  await hasText('草稿');

  await vscode.send('/new');
  await button('Agent: switch mode').waitFor();
  await vscode.send('/safety');
  await vscode.pick('permissive');
  await button('Safety is permissive').waitFor();
});

test('a whole object in an allowed file goes in JSON mode, unless the label is clicked', async () => {
  await vscode.openFile('web/theme.json');
  await vscode.page.keyboard.press('Control+g');
  await vscode.quickInput.locator('input[type=text]').fill(':1:13');
  await vscode.page.keyboard.press('Enter');
  await vscode.command('Select to Bracket');
  const label = button('JSON mode: $.colors');
  await label.click();
  await sent(() => vscode.send('what is this?'));
  expect(model.requests.at(-1).tools).toBeDefined();

  await label.click();
  await vscode.screenshot('composer-json');
  expect(await vscode.violations()).toEqual([]);
  model.script({ text: '{ "accent": "blue" }' });
  await vscode.send('make it blue');
  await vscode.approvalCard.getByRole('button', { name: 'Accept', exact: true }).click();
  await expect.poll(() => vscode.read('web/theme.json')).toContain('"accent": "blue"');
  expect(model.requests.at(-1).tools).toBeUndefined();
  await vscode.command('View: Close All Editors');
});

test('the last failed command is explained, and the terminal can be added', async () => {
  await vscode.command('Belay: Explain Last Failed Command');
  await vscode.notifications.getByText('No command has failed').waitFor();
  await vscode.command('Terminal: Create New Terminal (In Active Workspace)');
  await inTerminal().locator('.terminal-command-decoration').first().waitFor();
  await vscode.page.keyboard.insertText("printf '\\e[31m%s\\e[0m\\n' $((6*7))-broke; (exit 3)");
  await vscode.page.keyboard.press('Enter');
  await inTerminal().locator('.terminal-command-decoration.error').waitFor();
  const explained = await sent(() => vscode.command('Belay: Explain Last Failed Command'));
  expect(explained).toMatch(/\(exit 3\)\n42-broke\n\[Exit code 3\.\]/);

  await vscode.page.evaluate(() => navigator.clipboard.writeText('mine'));
  await vscode.command('Terminal: Select All');
  await vscode.command('Belay: Add Terminal Selection to Chat');
  await hasChips('Terminal selection');
  expect(await vscode.page.evaluate(() => navigator.clipboard.readText())).toBe('mine');
  await mention('@term', 'Terminal');
  expect(await sent()).toMatch(/terminal selection.*42-broke.*42-broke\n\[Exit code 3/s);
});
