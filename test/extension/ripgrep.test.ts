import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findRipgrep } from '../../src/extension/ripgrep.ts';
import { tempFolder } from '../rigs/folders.ts';

const platform = `${process.platform}-${process.arch}`;

test.each([
  'node_modules/@vscode/ripgrep/bin/rg',
  `node_modules/@vscode/ripgrep-universal/bin/${platform}/rg`,
  `node_modules.asar.unpacked/@vscode/ripgrep-universal/bin/${platform}/rg`,
])('ripgrep is found at %s', (place) => {
  const appRoot = tempFolder({ [place]: '' });
  expect(findRipgrep(appRoot)).toBe(join(appRoot, place));
});

test('a VS Code without ripgrep leaves it to the PATH', () => {
  expect(findRipgrep(tempFolder())).toBe('rg');
});
