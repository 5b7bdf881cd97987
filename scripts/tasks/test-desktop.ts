// Runs the in-host suite in desktop VS Code: the one at VSCODE_PATH, or else a downloaded one.
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { downloadAndUnzipVSCode, runTests } from '@vscode/test-electron';
import { bundleSuite, PROVIDER_EXTENSION, reportResults } from '../../test/host/launch.ts';
import { QUIET_SETTINGS } from '../../test/rigs/vscode.ts';
import { writeFiles } from '../../test/rigs/folders.ts';
import { giveUp, root } from '../programs.mjs';
import './build.ts';

function cannotDownload(error) {
  giveUp(
    `Could not download VS Code: ${error.message ?? error}\n` +
      'Set VSCODE_PATH to the executable of one that you have. `npm test` runs the same suite under code-server.',
  );
}

const vscodeExecutablePath =
  process.env.VSCODE_PATH ?? (await downloadAndUnzipVSCode().catch(cannotDownload));

const folder = realpathSync(mkdtempSync(join(tmpdir(), 'belay-')));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
const project = join(folder, 'project');
const results = join(folder, 'results.json');
mkdirSync(project);
writeFiles(folder, { 'data/User/settings.json': JSON.stringify(QUIET_SETTINGS) });

await runTests({
  vscodeExecutablePath,
  extensionDevelopmentPath: [root, PROVIDER_EXTENSION],
  extensionTestsPath: await bundleSuite(),
  extensionTestsEnv: { HOST_SUITE_RESULTS: results, BELAY_HOME: join(folder, 'belay') },
  launchArgs: [
    project,
    `--user-data-dir=${join(folder, 'data')}`,
    `--extensions-dir=${join(folder, 'extensions')}`,
  ],
});

const failures = reportResults(results, 'in desktop VS Code');
if (failures.length > 0) giveUp(failures.join('\n\n'));
