import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { cliProject } from '../rigs/cli.ts';
import { toolMessages } from '../rigs/engine.ts';
import { tempFolder } from '../rigs/folders.ts';
import { MODEL } from '../rigs/scripted-model.ts';

const exec = promisify(execFile);

/** What npm would pack, as it would install it. */
async function installInto(folder) {
  // In a copy without scripts, since npm would build anew under the other tests' feet.
  const manifest = { ...JSON.parse(readFileSync('package.json', 'utf8')), scripts: {} };
  const copy = tempFolder({
    'package.json': JSON.stringify(manifest),
    '.npmignore': readFileSync('.npmignore'),
  });
  cpSync('dist', join(copy, 'dist'), { recursive: true, filter: (path) => !path.endsWith('.map') });
  const { stdout } = await exec('npm pack --dry-run --json --offline', { cwd: copy, shell: true });
  for (const { path } of JSON.parse(stdout)[0].files) {
    cpSync(join(copy, path), join(folder, 'node_modules/belay', path));
  }
  return join(folder, 'node_modules/belay', manifest.bin.belay);
}

test('the package runs the example, has its command, and type-checks strictly', async () => {
  const compilerOptions = {
    strict: true,
    exactOptionalPropertyTypes: true,
    module: 'nodenext',
    lib: ['es2023'],
    types: ['node'],
    noEmit: true,
  };
  const { model, folder, home } = await cliProject({
    'refunds.mjs': readFileSync('examples/embed/refunds.mjs'),
    'consumer.mts': readFileSync('test/library/consumer.ts'),
    'tsconfig.json': JSON.stringify({ compilerOptions }),
  });
  const cli = await installInto(folder);
  const env = { ...process.env, BELAY_HOME: home, BELAY_BASE_URL: model.url, BELAY_MODEL: MODEL };
  const node = async (...args) => (await exec(process.execPath, args, { cwd: folder, env })).stdout;

  const refunds = ['A-1', 'A-2'].map((id) => ['refund', { id }]);
  model.script({ calls: [['list_orders', {}], ...refunds] }, { text: 'The bag is refunded.' });
  expect(await node('refunds.mjs')).toBe('The bag is refunded.\n');
  expect(toolMessages(model).join('|')).toMatch(/Rope.*\|.*rejected.*\|.*"refunded":15/);
  env.BELAY_HOME = join(home, 'library');
  expect(await node(cli, 'history')).toContain('Refund all my orders');

  expect(readFileSync(join(folder, 'node_modules/belay/dist/index.d.ts'), 'utf8')).not.toMatch(
    /\bimport\b/,
  );
  mkdirSync(join(folder, 'node_modules/@types'));
  for (const name of ['@types/node', 'zod']) {
    symlinkSync(resolve('node_modules', name), join(folder, 'node_modules', name), 'junction');
  }
  const checked = await node(resolve('node_modules/typescript/bin/tsc')).catch(
    ({ stdout }) => stdout || 'No tsc.',
  );
  expect(checked).toBe('');
});
