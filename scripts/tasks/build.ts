import { copyFileSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { noticesOf } from '../notices.ts';
import {
  lightActivation,
  lightOpenAi,
  namedBuiltIns,
  versionOnly,
  wholeEngine,
} from '../start-up-plugins.ts';
import { unusedChunks } from '../unused-chunks.ts';

const shared = {
  bundle: true,
  format: 'esm',
  splitting: true,
  minify: true,
  metafile: true,
  sourcemap: 'linked',
  chunkNames: 'chunks/[name]-[hash]',
  logLevel: 'warning',
};

rmSync('dist', { recursive: true, force: true });
const bundles = await Promise.all([
  build({
    ...shared,
    entryPoints: {
      cli: 'src/cli/main.ts',
      'on-use': 'src/extension/on-use.ts',
      index: 'src/library/index.ts',
    },
    outdir: 'dist',
    platform: 'node',
    target: 'node22',
    plugins: [versionOnly, lightOpenAi, namedBuiltIns, wholeEngine],
    mainFields: ['module', 'main'],
    // The last two are add-ons that ssh2 does without.
    external: ['vscode', '@vscode/ripgrep', 'cpu-features', '*.node'],
    // Bundled CommonJS packages use these names, which an ES module lacks.
    define: { __filename: 'import.meta.filename', __dirname: 'import.meta.dirname' },
    banner: {
      js: "import{createRequire as _createRequire}from'node:module';const require=_createRequire(import.meta.url);",
    },
  }),
  // What every window loads. VS Code takes twice as long over an ES module, by way of a thread.
  build({
    ...shared,
    entryPoints: ['src/extension/main.ts'],
    outfile: 'dist/extension.cjs',
    format: 'cjs',
    splitting: false,
    platform: 'node',
    target: 'node22',
    plugins: [lightActivation],
    banner: { js: `const vscode = require('vscode');` },
  }),
  // One small file that shares nothing with the engine, since a call of a script may wait for it.
  build({
    ...shared,
    entryPoints: { 'script-process': 'src/engine/sources/scripts/child/main.ts' },
    outdir: 'dist',
    platform: 'node',
    target: 'node22',
    mainFields: ['module', 'main'],
  }),
  build({
    ...shared,
    entryPoints: { panel: 'src/webview/main.tsx' },
    outdir: 'dist/webview',
    target: 'chrome130',
    loader: { '.ttf': 'file' },
    alias: { react: 'preact/compat', 'react-dom': 'preact/compat' },
  }),
]);
copyFileSync('src/library/api.ts', 'dist/index.d.ts');
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', noticesOf(bundles.map(({ metafile }) => metafile)));
// The npm package does without the chunks of the extension.
const unused = unusedChunks(bundles[0].metafile, ['cli.js', 'index.js']);
writeFileSync('dist/.npmignore', unused.join('\n'));
