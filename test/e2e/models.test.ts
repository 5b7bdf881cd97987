// From a first run that finds a server, through switches of model, to the end of a budget.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { PROVIDER_EXTENSION } from '../host/launch.ts';
import { writeFiles } from '../rigs/folders.ts';
import { MODEL, startScriptedModel } from '../rigs/scripted-model.ts';
import { shareVsCode } from '../rigs/vscode-suite.ts';

const KEY = 'in-the-environment-0123';
const second = await startScriptedModel({ apiKey: KEY });
afterAll(() => second.close());

let model;
let vscode;

shareVsCode({
  options: ({ url }) => ({
    open: false,
    files: { 'a.txt': 'one\n' },
    settings: { 'belay.memory.enabled': false },
    env: { BELAY_LOCAL_SERVERS: url, AZURE_OPENAI_API_KEY: KEY },
  }),
  async ready(started) {
    ({ model, vscode } = started);
    const provider = `vscode-remote://${vscode.authority}${PROVIDER_EXTENSION}`;
    const payload = JSON.stringify([['extensionDevelopmentPath', provider]]);
    await vscode.open({ folder: vscode.workspace, payload });
    await vscode.openPanel();
  },
});

const picker = () => vscode.panel.locator('.picker.model');
const row = (text) => vscode.quickInput.locator('.monaco-list-row', { hasText: text });
// Where keys go is a setting of the machine, which in a remote window has a file of its own.
const settings = () => JSON.parse(readFileSync(join(vscode.folder, 'data/Machine/settings.json')));

async function switchTo(label, shown = label) {
  await picker().click();
  // The last to arrive. Until then, a row may be drawn anew under the pointer.
  await row('Parrot').waitFor();
  await row(label).first().click();
  await picker().getByText(shown).waitFor();
}

/** Each moves the rows below it when it arrives. */
async function untilProvidersAreFound() {
  await row(new URL(model.url).host).waitFor();
  await row("VS Code's models").waitFor();
}

test('the first run offers what it finds, and saves a key only by its name', async () => {
  await vscode.panel.getByText('Set up a model').click();
  await untilProvidersAreFound();
  await vscode.screenshot('models-first-run');
  // A window with an extension under development shows any that has failed to start.
  expect(await vscode.notifications.allInnerTexts()).toEqual([]);
  expect(await vscode.quickInput.innerText()).not.toContain(KEY);
  await row('AZURE_OPENAI_API_KEY').click();
  await vscode.enter('Resource', second.url);
  await vscode.enter('Model', MODEL);
  await vscode.answerDialog('Save Anyway');
  await picker().getByText(MODEL).waitFor();
  expect(second.headers.at(-1)['api-key']).toBe(KEY);
  expect(settings()['belay.apiKey']).toBe('${AZURE_OPENAI_API_KEY}');
});

test('a local server is two clicks away, and does not get the key of the service before', async () => {
  await vscode.command('Belay: Set Up Model');
  await untilProvidersAreFound();
  await row(new URL(model.url).host).click();
  await row(MODEL).click();
  await expect.poll(() => settings()['belay.baseUrl']).toBe(model.url);
  expect(settings()['belay.apiKey']).toBeUndefined();
  expect(JSON.stringify(model.headers)).not.toContain(KEY);
});

test('a switch in the middle of a turn takes its next request to the other service', async () => {
  const deep = {
    baseUrl: second.url,
    apiKey: '${AZURE_OPENAI_API_KEY}',
    model: MODEL,
    contextTokens: 128_000,
    price: { input: 4, cached: 1, output: 16, currency: 'CNY' },
  };
  const config = { models: { deep }, budget: { tokens: 50_000 } };
  writeFiles(vscode.belayHome, { 'config.json': JSON.stringify(config) });
  const switched = Promise.withResolvers();
  const calls = [['read_file', { path: 'a.txt' }]];
  model.script({ text: 'Let me look.', hold: switched.promise, calls });
  const usage = { prompt_tokens: 54_000, prompt_tokens_details: { cached_tokens: 40_000 } };
  second.script({ text: 'It says one.', usage });

  await vscode.send('What is in a.txt?');
  await vscode.shows('Let me look.');
  await picker().click();
  await row('Parrot').waitFor();
  await vscode.screenshot('models-picker');
  await row('deep').click();
  await picker().getByText('deep').waitFor();
  switched.resolve();
  await vscode.shows('It says one.');
});

test('the panel shows the fill and the cost, with the figures on focus, also at 250 px', async () => {
  await vscode.setSidebarWidth(450);
  const usage = vscode.panel.getByRole('group', { name: 'Usage' });
  await usage.focus();
  const figures = vscode.panel.getByRole('tooltip');
  expect(await figures.innerText()).toMatch(/54K of 128K \(42%\)[^]*40,000[^]*¥0\.10/);
  expect(await vscode.violations()).toEqual([]);
  await vscode.screenshot('models-usage');
  await vscode.setSidebarWidth(250);
  await usage.hover();
  await vscode.screenshot('models-usage-narrow');
  const overflow = (bar) => bar.scrollWidth - bar.clientWidth;
  expect(await vscode.panel.locator('.composer-bar').evaluate(overflow)).toBe(0);
  await usage.press('Escape');
  await figures.waitFor({ state: 'hidden' });
  await vscode.setSidebarWidth(380);
});

test("over its budget it asks, and goes on with one of VS Code's models", async () => {
  await vscode.send('And now?');
  await vscode.shows('has used its budget');
  await vscode.screenshot('models-budget');
  await switchTo('Parrot', 'scripted/parrot');
  await vscode.panel.getByRole('button', { name: 'Continue' }).click();
  await vscode.shows('Parrot heard: And now?');
});

test('a new conversation starts with the last pick, and an old one keeps its own', async () => {
  await vscode.newConversation();
  await picker().getByText('scripted/parrot').waitFor();
  await switchTo(MODEL);
  await picker().click();
  // Typed at once, while rows are still arriving.
  await vscode.enter('Switch Model', 'Reasoning');
  await vscode.enter('Reasoning', 'High');
  await picker().getByText('High effort').waitFor();
  model.script({ text: 'Thought hard.' });
  await vscode.send('Think');
  await vscode.shows('Thought hard.');
  expect(model.requests.at(-1).reasoning_effort).toBe('high');
  await vscode.screenshot('models-reasoning');

  await vscode.newConversation();
  await vscode.panel.getByRole('link', { name: /What is in a.txt/ }).click();
  await picker().getByText('scripted/parrot').waitFor();
});
