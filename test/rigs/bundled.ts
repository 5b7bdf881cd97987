// A program that tests start again and again spends much of its time on finding its modules.
import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { buildSync } from 'esbuild';

/** The same program in a few files, made once for each test file, in its throw-away home. */
export function bundled(program) {
  const outdir = join(homedir(), 'bundled', hash('sha256', program));
  const main = join(outdir, 'main.mjs');
  if (existsSync(main)) return main;
  buildSync({
    entryPoints: { main: program },
    outdir,
    outExtension: { '.js': '.mjs' },
    bundle: true,
    splitting: true,
    platform: 'node',
    format: 'esm',
    mainFields: ['module', 'main'],
    // Add-ons that ssh2 does without.
    external: ['cpu-features', '*.node'],
    // Bundled CommonJS packages use these names, which an ES module lacks.
    define: { __filename: 'import.meta.filename', __dirname: 'import.meta.dirname' },
    banner: {
      js: `const require = process.getBuiltinModule('module').createRequire(import.meta.url);`,
    },
  });
  return main;
}
