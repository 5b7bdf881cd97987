// What the bundler does for start-up time.
import { readFileSync } from 'node:fs';
import { relative, resolve } from 'node:path';

const STAND_INS = resolve('scripts/fetch-stand-ins.ts');
/** Where the engine is loaded anyway by the time that something is loaded on use. */
const BESIDE_ENGINE = /src[\\/](belay\.ts|(engine|extension|mcp[\\/]client)[\\/])/;
/** It shares nothing with the engine, and a new worker loads it for each page. */
const PAGE_WORKER = /web[\\/]markdown\.ts$/;

/** Of the manifest, which is mostly for VS Code, the code needs only the version. */
export const versionOnly = {
  name: 'version-only',
  setup({ onLoad }) {
    onLoad({ filter: /package\.json$/ }, ({ path }) => {
      if (path !== resolve('package.json')) return undefined;
      const { version } = JSON.parse(readFileSync(path, 'utf8'));
      return { contents: JSON.stringify({ version }), loader: 'json' };
    });
  },
};

/** Belay posts bytes through OpenAI's client, and so needs little of what that loads. */
export const lightOpenAi = {
  name: 'light-openai',
  setup({ onLoad }) {
    // The client builds an object for each of its APIs.
    onLoad({ filter: /node_modules[\\/]openai[\\/]resources[\\/]/ }, ({ path }) => {
      const names = readFileSync(path, 'utf8').match(/(?<=^export (class|let|var|const) )\w+/gm);
      return names && { contents: names.map((name) => `export class ${name} {}`).join('\n') };
    });
    // To name one of Node's classes for `fetch` is to load them all, and so with web streams.
    onLoad({ filter: /node_modules[\\/]openai[\\/].*\.mjs$/ }, ({ path }) => {
      const standIns = `import { FormData, Headers, Response } from ${JSON.stringify(STAND_INS)};`;
      const source = readFileSync(path, 'utf8').replaceAll(
        'globalThis.ReadableStream',
        'undefined',
      );
      return { contents: standIns + source };
    });
  },
};

function exportOf(module, [name, value]) {
  // This module need not load at all before one of its functions is called.
  if (module === 'node:fs/promises' && typeof value === 'function') {
    return `export const ${name} = (...args) => pick('${name}')(...args);`;
  }
  return `export const ${name} = /* @__PURE__ */ pick('${name}');`;
}

/** An `import` of one of these also loads all that it would load on demand, such as Web Crypto. */
export const namedBuiltIns = {
  name: 'named-built-ins',
  setup({ onResolve, onLoad }) {
    onResolve(
      { filter: /^node:(buffer|crypto|fs|fs\/promises|util)$/ },
      ({ path, importer, kind }) => {
        if (kind !== 'import-statement' || importer.includes('node_modules')) return undefined;
        // A module for each importer, which then keeps only the names that it uses.
        return {
          path,
          namespace: 'built-in',
          suffix: `?${relative('.', importer)}`,
          sideEffects: false,
        };
      },
    );
    onLoad({ filter: /./, namespace: 'built-in' }, ({ path }) => {
      const pick = `const pick = (name) => process.getBuiltinModule('${path}')[name];`;
      const exports = Object.entries(process.getBuiltinModule(path));
      return { contents: [pick, ...exports.map((each) => exportOf(path, each))].join('\n') };
    });
  },
};

/**
 * esbuild makes a chunk for every set of importers, so each part that the engine loads on use would
 * break off more of the engine, into dozens of files. If all import the whole engine, it stays whole.
 */
export const wholeEngine = {
  name: 'whole-engine',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^\..*\.ts$/ }, ({ kind, importer, path, resolveDir }) => {
      if (kind !== 'dynamic-import' || !BESIDE_ENGINE.test(importer)) return;
      if (PAGE_WORKER.test(resolve(resolveDir, path))) return;
      return { path: resolve(resolveDir, path), namespace: 'on-use' };
    });
    onLoad({ filter: /./, namespace: 'on-use' }, ({ path }) => ({
      contents: `import './src/belay.ts'; export * from ${JSON.stringify(path)};`,
      resolveDir: '.',
    }));
  },
};

/**
 * For the file that every window loads, which leaves the rest of the extension out. Its modules share
 * one `vscode`, since for each import of it esbuild would copy the whole API.
 */
export const lightActivation = {
  name: 'light-activation',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^\.\/on-use\.ts$/ }, () => ({ path: './on-use.js', external: true }));
    onLoad({ filter: /src[\\/]extension[\\/]/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace("import * as vscode from 'vscode';", ''),
      loader: 'ts',
    }));
  },
};
