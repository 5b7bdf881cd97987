// The VSIX in a VS Code that has all of its own extensions, and nothing else.
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../../scripts/programs.mjs';
import { shareVsCode } from '../rigs/vscode-suite.ts';
import { filesIn, missingImports } from './contents.ts';
import * as job from './main-job.ts';

const ENTRIES = ['dist/cli.js', 'dist/extension.cjs', 'dist/on-use.js', 'dist/script-process.js'];

let model;
let vscode;
let installed;

shareVsCode({
  options: (scripted) => ({
    model: scripted,
    config: { mcpServers: job.MCP_SERVERS },
    files: job.PROJECT,
    builtIn: undefined,
  }),
  ready(started) {
    ({ model, vscode } = started);
    [installed] = globSync(join(vscode.folder, 'extensions', 'belay.belay-*'));
  },
});

test('it holds what it needs, and nothing else', () => {
  const assets = globSync(
    [
      'package*(.nls*).json',
      'l10n/*.json',
      'media/{icon.png,*.svg,*.schema.json,walkthrough/**/*.md}',
      'dist/webview/**/*.{js,css,ttf}',
    ],
    { cwd: root },
  );
  const texts = ['LICENSE.txt', 'changelog.md', 'readme.md', 'dist/THIRD-PARTY-NOTICES.txt'];
  const expected = [...ENTRIES, ...assets, ...texts, '.vsixmanifest'];
  expect(filesIn(installed)).toEqual(expected.sort());
  expect(missingImports(installed, ENTRIES)).toEqual([]);
});

test('it does the main job', async () => {
  job.scriptMainJob(model);
  const panel = await vscode.openPanel();
  await vscode.setSidebarWidth(420);
  await vscode.send(job.PROMPT);
  await vscode.proposed.getByText('quantity').first().waitFor();
  await vscode.screenshot('install-diff');
  await vscode.titleButton('Accept Edit').click();
  await panel.getByRole('button', { name: 'Run', exact: true }).click();
  await vscode.shows(job.ANSWER);
  await vscode.screenshot('install-done');
  job.expectMainJobDone(model, vscode.workspace);
  expect(await vscode.notifications.locator('.codicon-error').count()).toBe(0);
});

test('its page has no dead picture or link, and names only commands that there are', async () => {
  const { page } = vscode;
  await vscode.command('Extensions: Show Installed Extensions');
  await page.locator('.extension-list-item', { hasText: 'Belay' }).click();
  const text = vscode.tab;
  await text.getByRole('heading', { name: 'Start' }).waitFor();
  await vscode.screenshot('install-page');

  // VS Code takes the address from all that it will not load or follow.
  expect(await text.locator('img:not([src]), a:not([href])').count()).toBe(0);
  const icon = page.locator('.extension-editor img.icon');
  expect(await icon.evaluate((image) => image.naturalWidth)).toBeGreaterThan(0);
  const titles = Object.values(JSON.parse(readFileSync(join(installed, 'package.nls.json'))));
  const named = await text.locator('strong', { hasText: 'Belay: ' }).allInnerTexts();
  expect(named).not.toEqual([]);
  for (const name of named) expect(titles).toContain(name.replace('Belay: ', ''));
});
