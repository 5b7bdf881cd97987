// Compaction as the panel shows it.
import { expect, test } from 'vitest';
import { lastMessage, shareVsCode } from '../rigs/vscode-suite.ts';

const SUMMARY =
  'Goal: find out why the server is slow.\nFound: it waits for the database on port 5432.';

let model;
let vscode;

shareVsCode({
  options: (scripted) => ({
    model: scripted,
    files: { 'server.log': 'Waiting for the database on port 5432.\n'.repeat(600) },
  }),
  async ready(started) {
    ({ model, vscode } = started);
    await vscode.openPanel();
  },
});

test('/compact shows that it works, and leaves a row with the summary folded', async () => {
  const written = Promise.withResolvers();
  model.script(
    { calls: [['read_file', { path: 'server.log' }]] },
    { text: 'It waits for the database.' },
    { wait: written.promise, text: SUMMARY },
  );
  await vscode.send('Why is the server slow?');
  await vscode.shows('It waits for the database.');
  await vscode.send('/compact the port');
  await vscode.shows('Summing up the conversation to make room…');
  await vscode.screenshot('long-tasks-compacting');
  written.resolve();

  await vscode.panel.getByRole('button', { name: /^Summed up: .+ → .+ tokens/ }).click();
  await vscode.shows('Goal: find out why the server is slow.');
  await vscode.shows('It waits for the database.');
  expect(lastMessage(model)).toMatch(/to keep: the port$/);
  expect(await vscode.violations()).toEqual([]);
  await vscode.screenshot('long-tasks-compacted');
});
