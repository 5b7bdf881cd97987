// The panel in real VS Code, fed by the real engine. Only the model is scripted.
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { Store } from '../../src/engine/store/store.ts';
import { writeFiles } from '../rigs/folders.ts';
import { failure, startScriptedModel } from '../rigs/scripted-model.ts';
import { startVsCode } from '../rigs/vscode.ts';

const hosts = Array.from({ length: 500 }, (_, index) => ({
  host: `web${index}`,
  load: (index * 7) % 500,
}));
const files = {
  '源码/求和.js': 'one\ntwo\nthree\n',
  'a.txt': 'a\n',
  'hosts.json': JSON.stringify(hosts),
};

let model, vscode, panel;
const consoleErrors = [];

const button = (name) => panel.getByRole('button', { name, exact: true });
const shown = (text) => panel.getByText(text, { exact: true }).waitFor();
const composer = () => panel.getByRole('textbox', { name: 'Message' });
const scroller = () => panel.getByRole('region', { name: 'Conversation' });
const inPanel = (script, argument) => panel.locator('body').evaluate(script, argument);
const lastSent = () => model.requests.at(-1).messages.at(-1).content;
const paragraphs = (count) => Array.from({ length: count }, (_, n) => `Line ${n}\n\n`).join('');
const toEnd = () =>
  scroller().evaluate((list) => list.scrollHeight - list.scrollTop - list.clientHeight);

/** Holds a reply open until `release()`, or until the test ends. */
function gate() {
  const { promise, resolve } = Promise.withResolvers();
  onTestFinished(() => resolve());
  return { hold: promise, release: resolve };
}

async function seed(store, title, turns) {
  const total = { input: 1, output: 1, cached: 0 };
  const bodies = Array.from({ length: turns }, (_, n) => [
    { type: 'user', text: `Question ${n}` },
    { type: 'round', model: 'scripted-model' },
    { type: 'text', text: `Answer ${n}` },
    { type: 'reply', calls: [], total },
    { type: 'done', reason: 'finished' },
  ]).flat();
  await store.create(title, vscode.workspace, title);
  const lease = await store.takeLease(title);
  await store.append(
    lease,
    bodies.map((body, index) => ({ ...body, seq: index + 1, at: 0 })),
  );
  await store.releaseLease(lease);
}

async function withStore(work) {
  const store = await Store.open(vscode.belayHome);
  try {
    await work(store);
  } finally {
    await store.close();
  }
}

const titleButton = (name) => vscode.page.locator('.part.sidebar').getByRole('button', { name });

async function reopen(title) {
  await titleButton('History').click();
  await panel.getByTitle(title, { exact: true }).click();
  await scroller().waitFor();
}

/** Types through Chromium's own input method, and confirms the candidate with Enter. */
async function confirmCandidate(field, text) {
  await field.click();
  await field.press('Control+End');
  const session = await vscode.page.context().newCDPSession(vscode.page);
  await session.send('Input.imeSetComposition', { text, selectionStart: 0, selectionEnd: 0 });
  await session.send('Input.dispatchKeyEvent', {
    type: 'rawKeyDown',
    key: 'Enter',
    windowsVirtualKeyCode: 13,
  });
  await session.send('Input.insertText', { text });
  await session.detach();
}

beforeAll(async () => {
  model = await startScriptedModel();
  vscode = await startVsCode({ files, model, builtIn: [] });
  vscode.page.on('console', (message) => {
    if (message.type() === 'error') consoleErrors.push(message.text());
  });
  panel = await vscode.openPanel();
  await composer().waitFor();
});

afterAll(async () => {
  await vscode?.close();
  model?.close();
});

beforeEach(async () => {
  model.clear();
  await vscode.newConversation();
});

test('hostile Markdown stays text, and the panel needs nothing that its policy forbids', async () => {
  const image = `${model.url}/leak.png`;
  const html = `<img src="${image}" onerror="document.title='owned'"><script>alert(1)</script>`;
  const text = [
    html,
    '[settings](command:workbench.action.openSettings) [script](javascript:alert(1))',
    `![picture](${image}) <a href="command:workbench.action.openSettings">anchor</a>`,
    '&lt;b&gt;entity&lt;/b&gt; &amp;amp;',
    `\`\`\`html\n${html}\n\`\`\``,
  ].join('\n\n');
  model.script({ text });
  await vscode.send('<b>mine</b>');

  await panel.locator('.hljs-name').first().waitFor();
  await shown('<b>entity</b> &amp;');
  await panel.getByText('<b>mine</b>').waitFor();
  expect(await panel.locator('.markdown p').first().textContent()).toBe(html);
  expect(await scroller().locator('a, img, script, b').count()).toBe(0);
  expect(await panel.getByRole('link').allTextContents()).toEqual(['picture']);
  expect(consoleErrors.filter((error) => /Content Security Policy/.test(error))).toEqual([]);
});

test('Markdown nested too deep to draw does not take the conversation with it', async () => {
  model.script({ deltas: [{ content: `${'>'.repeat(20_000)} deep` }] }, { text: 'Still here' });
  await vscode.send('nest');
  await panel.getByText(/deep$/).waitFor();
  await vscode.send('and now?');
  await shown('Still here');
});

test('a long answer is whole, in order and evenly spaced across the runs that it is drawn in', async () => {
  const numbers = Array.from({ length: 120 }, (_, index) => `${index + 7}`);
  const text = [
    numbers.map((n) => `${n}. ${n}`).join('\n'),
    ['| n |', '| - |', ...numbers.map((n) => `| ${n} |`)].join('\n'),
    ...numbers,
  ].join('\n\n');
  model.script({ text, chunkMs: 2 });
  await vscode.send('count');
  await panel.locator('.codicon-refresh').waitFor();

  for (const part of ['li', 'td', 'p']) {
    const found = panel.locator(`.markdown ${part}`);
    expect(await found.allTextContents()).toEqual(numbers);
    const tops = await found.evaluateAll((all) =>
      all.map((one) => one.getBoundingClientRect().top),
    );
    const steps = tops.slice(1).map((top, index) => top - tops[index]);
    expect(Math.max(...steps) - Math.min(...steps)).toBeLessThan(1);
  }
  const firsts = await panel
    .locator('.markdown ol')
    .evaluateAll((lists) => lists.map((list) => [`${list.start}`, list.firstChild.textContent]));
  expect(firsts.length).toBeGreaterThan(1);
  for (const [start, first] of firsts) expect(start).toBe(first);
});

test('a path opens its line, and code is copied and inserted as it is', async () => {
  const code = 'if (a < b && c) "$&";';
  model.script({
    reasoning: 'Let me look.',
    text: `见 源码/求和.js:3\n\n\`\`\`js\n${code}\n\`\`\``,
  });
  await vscode.send('where?');
  await panel.locator('.tokens').waitFor();
  expect(await panel.getByText('Let me look.').count()).toBe(0);
  await button('Reasoning').click();
  await shown('Let me look.');

  await button('Copy').click();
  await expect.poll(() => vscode.page.evaluate(() => navigator.clipboard.readText())).toBe(code);
  await panel.getByRole('link', { name: '源码/求和.js:3' }).click();
  await vscode.page.getByText('Ln 3, Col 1').waitFor();
  await button('Insert at the cursor').click();
  await vscode.page.locator('.view-line', { hasText: '"$&";three' }).waitFor();
  await vscode.command('View: Revert and Close Editor');
});

test('Enter on an input candidate sends no message, note or title', async () => {
  model.script(
    { calls: [['run_command', { command: 'echo hi > hi.txt' }]] },
    { text: 'Understood' },
  );
  await confirmCandidate(composer(), '你好');
  await composer().press('Shift+Enter');
  await confirmCandidate(composer(), '世界');
  await composer().press('Enter');
  const note = panel.getByRole('textbox', { name: 'Reject with a note' });
  await note.waitFor();
  expect(lastSent()).toBe('你好\n世界');

  await confirmCandidate(note, '不要');
  await confirmCandidate(note, '运行');
  await note.press('Enter');
  await shown('Understood');
  expect(lastSent()).toContain('不要运行');

  await titleButton('History').click();
  await panel.getByTitle('世界').hover();
  await button('Rename').click();
  const title = panel.getByRole('textbox', { name: 'Title' });
  await confirmCandidate(title, '改');
  await confirmCandidate(title, '名');
  await title.press('Enter');
  await shown('世界改名');
});

test('an approval shows the whole truth, and typing goes past it', async () => {
  model.script({ calls: [['run_command', { command: 'echo one > 1\necho \u202etwo' }]] });
  await vscode.send('run it');
  const approval = panel.getByRole('group', { name: 'Approval' });
  expect(await approval.locator('pre').textContent()).toBe('echo one > 1\necho <U+202E>two');
  expect(await approval.textContent()).toContain(vscode.workspace);

  await vscode.page.keyboard.press('Enter');
  await vscode.page.keyboard.type('y ');
  expect(await composer().inputValue()).toBe('y ');
  await composer().clear();
  await vscode.page.keyboard.press('Escape');
  await shown('Stopped.');
  expect(await approval.count()).toBe(0);

  model.script({ text: 'Going on' });
  await button('Continue').click();
  await shown('Going on');
  expect(await button('Continue').count()).toBe(0);
});

test('edits applied for the turn are reviewed together', async () => {
  const edit = (old, text) => ['edit_file', { path: 'a.txt', edits: [{ old, new: text }] }];
  const create = ['write_file', { path: 'new.txt', content: 'new\n' }];
  model.script({ calls: [['read_file', { path: 'a.txt' }]] });
  model.script({ calls: [edit('a', 'b'), edit('b', 'c'), create] }, { text: 'Edited' });
  await vscode.send('edit');
  await button('this turn').click();
  await panel.getByText('2 files changed').waitFor();
  expect([vscode.read('a.txt'), vscode.read('new.txt')]).toEqual(['c\n', 'new\n']);
  await button('Review changes').click();
  await expect.poll(() => vscode.page.locator('.multiDiffEntry:visible').count()).toBe(2);
  await vscode.command('View: Close All Editors');
});

test('a retry and a failure say why, and the button tries again', async () => {
  model.script(failure(503, 'Busy'), failure(402, 'Insufficient Balance'), { text: 'Back' });
  await vscode.send('hello');
  await panel.getByText(/Attempt 2 of \d after 1 s/).waitFor();
  expect(await panel.getByRole('alert').textContent()).toMatch(/no balance.*Insufficient Balance/);
  await button('Try again').click();
  await shown('Back');
  expect(await button('Try again').count()).toBe(0);
});

test('a table sorts all of its rows, draws few, and is as it was after scrolling away', async () => {
  const { hold, release } = gate();
  model.script(
    { calls: [['run_command', { command: 'cat hosts.json' }]] },
    { wait: hold, text: paragraphs(200) },
  );
  await vscode.send('loads?');
  await panel.getByRole('button', { name: /^Done Run/ }).click();
  await button('load').click();
  await button('load').click();
  const firstRow = () => panel.locator('tbody tr').first().locator('td').allTextContents();
  await expect.poll(firstRow).toEqual(['web357', '499']);
  expect(await panel.locator('tbody tr').count()).toBe(20);

  release();
  await panel.getByText('Line 199').waitFor({ state: 'attached' });
  await scroller().press('End');
  await panel.locator('table').waitFor({ state: 'detached' });
  await scroller().press('Home');
  await expect.poll(firstRow).toEqual(['web357', '499']);
});

test('it follows the stream, but not once the user has scrolled up', async () => {
  const { hold, release } = gate();
  model.script(
    { text: paragraphs(100), chunkMs: 5, hold, calls: [['list_files', {}]] },
    { text: `${paragraphs(30)}The end` },
  );
  await vscode.send('go');
  await shown('Line 99');
  await expect.poll(toEnd).toBeLessThan(2);

  await scroller().hover();
  await vscode.page.mouse.wheel(0, -300);
  await expect.poll(toEnd).toBe(300);
  const before = await panel.getByText('Line 80').boundingBox();
  release();
  await button('Stop (Escape)').waitFor({ state: 'detached' });
  expect(await panel.getByText('Line 80').boundingBox()).toEqual(before);

  await button('Jump to the end').click();
  await shown('The end');
  await expect.poll(toEnd).toBeLessThan(2);
});

test('a card opens while text streams past it', async () => {
  model.script({ reasoning: 'A thought', text: 'word '.repeat(5000), chunkMs: 20 });
  await vscode.send('go');
  await button('Reasoning').waitFor();
  // The virtual list sets this on itself while it scrolls.
  const pointerEvents = await button('Reasoning').evaluate((element) => {
    element.closest('.scroller').firstElementChild.style.pointerEvents = 'none';
    return getComputedStyle(element).pointerEvents;
  });
  expect(pointerEvents).toBe('auto');
  await button('Reasoning').click();
  await shown('A thought');
  await button('Stop (Escape)').click();
  await button('Stop (Escape)').waitFor({ state: 'detached' });
  // To reach the card, the click may have scrolled up, and rows far out of sight are not drawn.
  await scroller().evaluate((element) => element.scrollTo(0, element.scrollHeight));
  await shown('Stopped.');
});

test('a running command shows its output, and a message sent meanwhile joins the turn', async () => {
  const command = 'echo started; : > began; until [ -e go ]; do sleep 0.1; done';
  model.script({ calls: [['run_command', { command }]] }, { text: 'Noted' });
  await vscode.send('wait');
  await button('Run').click();
  await shown('started');
  await vscode.send('also this');
  await panel.getByText('also this').waitFor();
  writeFiles(vscode.workspace, { go: '' });
  await shown('Noted');
  expect(lastSent()).toContain('also this');
});

test('a message that was not stored comes back', async () => {
  const text = 'word '.repeat(200_001);
  await vscode.send(text);
  await panel
    .getByRole('alert')
    .getByText(/longer than/)
    .waitFor();
  expect((await composer().inputValue()).length).toBe(text.length);
  await composer().clear();
});

test('a reload mid-turn brings back the stream and the draft', async () => {
  const { hold, release } = gate();
  model.script({ text: 'Halfway', hold, calls: [['list_files', {}]] }, { text: 'All done' });
  await vscode.send('go');
  await shown('Halfway');
  await composer().fill('草稿');
  await inPanel(() => (window.beforeReload = true));
  await vscode.command('Developer: Reload Webviews');
  await expect.poll(() => inPanel(() => window.beforeReload)).toBeUndefined();
  await shown('Halfway');
  expect(await composer().inputValue()).toBe('草稿');
  release();
  await shown('All done');
  await composer().clear();
});

test('hiding the panel mid-turn loses neither the stream, the draft nor an approval', async () => {
  const { hold, release } = gate();
  const call = ['write_file', { path: 'long.txt', content: 'a line\n'.repeat(2000) }];
  model.script({ text: 'Halfway', hold, calls: [call] }, { text: 'All done' });
  await vscode.send('go');
  await shown('Halfway');
  await composer().fill('草稿');
  await vscode.command('View: Show Explorer');
  release();
  await vscode.notifications.filter({ hasText: 'long.txt' }).waitFor();
  panel = await vscode.openPanel();
  await shown('Halfway');
  expect(await composer().inputValue()).toBe('草稿');
  await shown('This is not all of the change. See the diff before you accept.');
  await vscode.screenshot('panel-abridged-edit');
  await button('Reject').click();
  await shown('All done');
  await composer().clear();
});

test('Enter on an input candidate submits no form', async () => {
  model.script({ calls: [['ask_user', { question: 'Which city?' }]] }, { text: 'Understood' });
  await vscode.send('ask me');
  const field = scroller().locator('input').last();
  await confirmCandidate(field, '北');
  await confirmCandidate(field, '京');
  await field.press('Enter');
  await shown('Understood');
  expect(lastSent()).toContain('北京');
});

test('5,000 messages cost no more DOM and no more bytes per update than 100', async () => {
  await withStore(async (store) => {
    await seed(store, 'short', 50);
    await seed(store, 'long', 2500);
  });
  await inPanel(() => {
    addEventListener('message', ({ data }) => (window.bytes += JSON.stringify(data).length));
  });
  async function cost(title) {
    await inPanel(() => (window.bytes = 0));
    await reopen(title);
    model.script({ text: 'One more' });
    await vscode.send('Again');
    await shown('One more');
    await button('Stop (Escape)').waitFor({ state: 'detached' });
    return inPanel(() => ({ bytes: window.bytes, nodes: document.querySelectorAll('*').length }));
  }
  const short = await cost('short');
  const long = await cost('long');
  expect(long.bytes).toBeLessThan(short.bytes * 1.2);
  expect(long.nodes).toBeLessThan(short.nodes * 1.5);
});

test('an earlier page loads without moving what is in sight', async () => {
  await withStore((store) => seed(store, 'paged', 200));
  await reopen('paged');
  await shown('Answer 199');
  await expect.poll(toEnd).toBeLessThan(2);
  await scroller().evaluate((list) => list.scrollTo(0, 0));
  await expect.poll(() => scroller().evaluate((list) => list.scrollTop)).toBeGreaterThan(1000);

  // The first page began with this answer, which was at the very top.
  const top = async (locator) => (await locator.boundingBox()).y;
  const first = panel.locator('.row', { hasText: 'Answer 159' });
  await expect
    .poll(async () => Math.abs((await top(first)) - (await top(scroller()))))
    .toBeLessThan(2);
  await scroller().hover();
  await vscode.page.mouse.wheel(0, -100);
  await panel.getByText('Question 159').waitFor();
});

test('history pages to its end, and deletes only after asking', async () => {
  await withStore(async (store) => {
    await seed(store, 'oldest', 1);
    for (let n = 0; n < 150; n++) await seed(store, `filler ${n}`, 1);
  });
  await titleButton('History').click();
  await shown('filler 149');
  expect(await panel.getByRole('listitem').count()).toBeLessThan(60);

  const oldest = panel.getByTitle('oldest');
  await expect
    .poll(async () => {
      await panel.locator('.history .scroller').evaluate((list) => list.scrollBy(0, 400));
      return oldest.count();
    })
    .toBe(1);
  await oldest.hover();
  await button('Delete').click();
  await vscode.page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
  await oldest.waitFor({ state: 'detached' });
  await withStore(async (store) => expect(await store.get('oldest')).toBeUndefined());
});

test('without a model, the empty panel leads to the set-up', async () => {
  const config = join(vscode.belayHome, 'config.json');
  renameSync(config, `${config}.off`);
  onTestFinished(() => renameSync(`${config}.off`, config));
  await vscode.command('Developer: Reload Webviews');
  await button('Set up a model').click();
  await vscode.quickInput.getByText('DeepSeek', { exact: true }).waitFor();
  await vscode.page.keyboard.press('Escape');
});
