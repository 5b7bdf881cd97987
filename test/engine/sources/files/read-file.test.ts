import { execFileSync } from 'node:child_process';
import { existsSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { MAX_RESULT_BYTES } from '../../../../src/engine/tools/tool.ts';
import { workspace } from '../workspace.ts';

test('pages stay under the result limit and join up to the whole file', async () => {
  const text = Array.from({ length: 9000 }, (_, line) => `第 ${line} 行 🙂\n`).join('');
  const { read } = workspace({ 'a.txt': text });
  let joined = '';
  let result;
  for (let offset = 1; offset; offset = Number(/offset (\d+)/.exec(result.message)?.[1])) {
    expect(result?.saw.whole).toBeFalsy();
    result = await read('a.txt', { offset });
    expect(Buffer.byteLength(result.message)).toBeLessThan(MAX_RESULT_BYTES);
    joined += result.message.replace(/\n\[Lines .*\]$/, '');
  }
  expect(joined).toBe(text);
  expect(result.saw).toMatchObject({ lines: 9000, whole: true });
});

test('offset and limit count lines from 1, and a gap is not counted as seen', async () => {
  const { read } = workspace({ a: 'one\r\ntwo\r\nthree' });
  const { message } = await read('a', { offset: 2, limit: 1 });
  expect(message).toBe('two\n\n[Lines 2-2 of 3. Go on with offset 3.]');
  expect((await read('a', { offset: 3 })).saw).toMatchObject({ lines: 0, whole: false });
  await expect(read('a', { offset: 4 })).rejects.toThrow('the last line is 3');
});

test('pages of two versions of a file do not add up to a whole', async () => {
  const { read, at } = workspace({ a: 'one\ntwo\n' });
  await read('a', { limit: 1 });
  writeFileSync(at('a'), 'ONE\ntwo\n');
  expect((await read('a', { offset: 2 })).saw.whole).toBe(false);
});

test('a 20 MB line is handed over whole, but does not count as seen', async () => {
  const line = `head${'x'.repeat(20_000_000)}tail`;
  const { message, saw } = await workspace({ a: line }).read('a');
  expect(message === line).toBe(true);
  expect(saw.whole).toBe(false);
});

test('what is not a text file is refused by name, without a wait', async () => {
  const { read, at } = workspace({ 'a.png': Buffer.from([137, 80, 0, 1]), 'src/a': '', huge: '' });
  execFileSync('mkfifo', [at('pipe')]);
  truncateSync(at('huge'), 2 ** 31);
  await expect(read('a.png')).rejects.toThrow('binary file of 4 bytes');
  await expect(read('src')).rejects.toThrow('is a folder');
  await expect(read('pipe')).rejects.toThrow('pipe, socket or device');
  await expect(read('huge')).rejects.toThrow('over 100 MB');
  await expect(read('gone')).rejects.toThrow('does not exist');
  await expect(read('src/a/b')).rejects.toThrow('leads through a file');
  expect((await read('src/a')).message).toBe('[The file is empty.]');
});

test.runIf(existsSync('/proc/self/pagemap'))('a kernel file is read up to the limit', async () => {
  const { prepare, read, at } = workspace();
  expect((await read('/proc/version')).message).toMatch(/^Linux version/);
  await expect(read('/proc/self/pagemap')).rejects.toThrow('over 100 MB');

  symlinkSync('/proc/self/pagemap', at('.belayignore'));
  expect((await prepare('read_file', { path: 'a.txt' })).rating.reason.code).toBe('reads-hidden');
});
