import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { root } from '../../scripts/programs.mjs';
import { tempFolder } from '../rigs/folders.ts';
import { startVsCode } from '../rigs/vscode.ts';
import { bundleSuite, reportResults } from './launch.ts';

test('the in-host suite passes under code-server', async () => {
  const results = join(tempFolder(), 'results.json');
  const vscode = await startVsCode({
    vsix: false,
    open: false,
    env: { HOST_SUITE_RESULTS: results },
  });
  onTestFinished(() => vscode.close());

  const remote = (path) => `vscode-remote://${vscode.authority}${path}`;
  const payload = JSON.stringify([
    ['extensionDevelopmentPath', remote(root)],
    ['extensionTestsPath', remote(await bundleSuite())],
  ]);
  await vscode.open({ folder: vscode.workspace, payload });
  await expect.poll(() => existsSync(results), { timeout: 150_000 }).toBe(true);

  expect(reportResults(results, 'under code-server')).toEqual([]);
}, 200_000);
