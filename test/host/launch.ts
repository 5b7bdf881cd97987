// What code-server and desktop VS Code both need in order to run suite.ts.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { root } from '../../scripts/programs.mjs';

/** A second extension, which offers a model to the first. */
export const PROVIDER_EXTENSION = join(import.meta.dirname, 'provider');

/** Inside the extension's folder, so that VS Code gives it the extension's own API object. */
export async function bundleSuite() {
  const outfile = join(root, '.tools', 'host-suite.cjs');
  await build({
    entryPoints: [join(import.meta.dirname, 'suite.ts')],
    outfile,
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
    define: { 'import.meta.filename': '__filename', 'import.meta.dirname': '__dirname' },
    // The last two are add-ons that ssh2 does without.
    external: ['vscode', 'cpu-features', '*.node'],
  });
  return outfile;
}

/** Prints a line for each test, and returns those that failed. */
export function reportResults(path, where) {
  const results = JSON.parse(readFileSync(path, 'utf8'));
  const lines = results.map(({ name, error, ms }) => `${error ? '×' : '✓'} ${name} (${ms} ms)`);
  console.log([`In-host suite, ${where}:`, ...lines].join('\n'));
  if (results.length === 0) throw new Error('The in-host suite ran no test.');
  return results.filter(({ error }) => error).map(({ name, error }) => `${name}\n${error}`);
}
