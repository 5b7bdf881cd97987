// The limits that no test of their own feature tries.
import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readJsoncFile } from '../../src/engine/config/jsonc-file.ts';
import { frontMatter } from '../../src/engine/context/front-matter.ts';
import { parse } from '../../src/engine/json/document.ts';
import { readDirectives } from '../../src/engine/sources/ssh/config/directives.ts';
import { loadToolbox } from '../../src/mcp/toolbox/file/load.ts';
import { tempFolder } from '../rigs/folders.ts';

const fileOf = (content) => join(tempFolder({ file: content }), 'file');
const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);

/** It takes no room on the disk, and is too large for Node to read: only a refusal gives the limit. */
function hugeFile() {
  const path = fileOf('');
  truncateSync(path, 3e9);
  return path;
}

test.for([
  ['a huge config', () => readJsoncFile(hugeFile()), 'at most 1 MB'],
  ['a huge SSH config', () => readDirectives(hugeFile()), 'larger than 20 MB'],
  ['a huge toolbox', () => loadToolbox(hugeFile()), 'at most 2 MB'],
  ['a deep config', () => readJsoncFile(fileOf(nested(100_000))), 'nested too deeply'],
  ['a deep JSON document', () => parse(nested(100_000)), 'more than 200 levels'],
  [
    'long front matter',
    () => frontMatter(`---\n${'a: b\n'.repeat(7000)}---\n`),
    '32000 characters',
  ],
])('%s is refused by its limit', ([, read, message]) => {
  expect(read).toThrow(message);
});
