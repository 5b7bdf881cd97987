// Looks into the extension host, through a second extension that runs only when it is asked.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { writeFiles } from '../../test/rigs/folders.ts';

const MANIFEST = {
  publisher: 'belay',
  name: 'probe',
  version: '0.0.0',
  engines: { vscode: '^1.105.0' },
  main: 'probe.cjs',
  contributes: { commands: [{ command: 'probe.look', title: 'Probe the Extension Host' }] },
};

export function installProbe({ folder }) {
  const list = 'extensions/extensions.json';
  const location = { $mid: 1, scheme: 'file', path: join(folder, 'probe') };
  const entry = { identifier: { id: 'belay.probe' }, version: MANIFEST.version, location };
  writeFiles(folder, {
    'probe/package.json': JSON.stringify(MANIFEST),
    'probe/probe.cjs': readFileSync(join(import.meta.dirname, 'probe.cjs')),
    [list]: JSON.stringify([...JSON.parse(readFileSync(join(folder, list), 'utf8')), entry]),
  });
}

/** Resolves to `{ heapBytes, scripts, marks }`. The marks are VS Code's own. */
export async function probeExtensionHost(vscode) {
  const answer = join(vscode.folder, 'probe/answer.json');
  rmSync(answer, { force: true });
  await vscode.command(MANIFEST.contributes.commands[0].title);
  for (let tries = 0; tries < 600 && !existsSync(answer); tries++) await sleep(50);
  return JSON.parse(readFileSync(answer, 'utf8'));
}
