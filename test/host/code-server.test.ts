import { existsSync, globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { root } from '../../scripts/programs.mjs';
import { tempFolder, writeFiles } from '../rigs/folders.ts';
import { startVsCode } from '../rigs/vscode.ts';
import { bundleSuite, PROVIDER_EXTENSION, reportResults } from './launch.ts';

/** A browser's window takes only one extension under development. */
function installProvider(folder) {
  const location = { $mid: 1, scheme: 'file', path: PROVIDER_EXTENSION };
  const entry = { identifier: { id: 'belay.scripted-provider' }, version: '0.0.0', location };
  writeFiles(folder, { 'extensions/extensions.json': JSON.stringify([entry]) });
}

test('the in-host suite passes under code-server', async () => {
  const results = join(tempFolder(), 'results.json');
  const vscode = await startVsCode({
    vsix: false,
    open: false,
    env: { HOST_SUITE_RESULTS: results },
  });
  onTestFinished(() => vscode.close());
  onTestFinished(({ task }) => {
    // A suite that does not load, or ends its host, leaves no results to tell why.
    if (task.result.state !== 'fail') return;
    const logs = globSync(join(vscode.folder, 'data/logs/**/remoteexthost.log'));
    for (const log of logs) console.error(readFileSync(log, 'utf8').slice(-4000));
  });

  installProvider(vscode.folder);
  const remote = (path) => `vscode-remote://${vscode.authority}${path}`;
  const payload = JSON.stringify([
    ['extensionDevelopmentPath', remote(root)],
    ['extensionTestsPath', remote(await bundleSuite())],
  ]);
  await vscode.open({ folder: vscode.workspace, payload });
  await expect.poll(() => existsSync(results), { timeout: 150_000 }).toBe(true);

  expect(reportResults(results, 'under code-server')).toEqual([]);
}, 200_000);
