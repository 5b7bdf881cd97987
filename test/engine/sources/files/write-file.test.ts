import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { workspace } from '../workspace.ts';

test('a new file lands verbatim, with its folders, and can be written again', async () => {
  const { write, text } = workspace();
  const { message, data } = await write('a b/中文.bat', '$& &amp;\r\n');
  expect(message).toBe('Created a b/中文.bat (+1 -0).');
  expect(data).not.toHaveProperty('before');
  expect(text('a b/中文.bat')).toBe('$& &amp;\r\n');
  await write('a b/中文.bat', 'again\n');
  expect(text('a b/中文.bat')).toBe('again\r\n');
});

test('a file that was not read whole is not overwritten, even after an edit', async () => {
  const { read, edit, write, text } = workspace({ a: 'one\ntwo\n' });
  await expect(write('a', 'x')).rejects.toThrow('has text you have not read');
  await read('a', { limit: 1 });
  await expect(write('a', 'x')).rejects.toThrow('has text you have not read');
  await edit('a', 'one', '1');
  await expect(write('a', 'x')).rejects.toThrow('has text you have not read');
  expect(text('a')).toBe('1\ntwo\n');
});

test('a file that changed since it was read or written is not overwritten', async () => {
  const { read, write, at, text } = workspace({ a: 'one\n' });
  for (const see of [() => read('a'), () => read('a').then(() => write('a', 'x\n'))]) {
    await see();
    appendFileSync(at('a'), 'newer\n');
    await expect(write('a', 'y')).rejects.toThrow('has changed since you last saw it');
    expect(text('a')).toContain('newer');
  }
});

test("the model's own edit does not make it read the file again", async () => {
  const { read, edit, write, text } = workspace({ a: 'one\r\ntwo\nthree\r\n', empty: '' });
  await read('a');
  await edit('a', 'one', '1');
  await write('a', '0\n1\ntwo\nthree\n');
  await write('empty', 'x');
  expect([text('a'), text('empty')]).toEqual(['0\r\n1\r\ntwo\nthree\r\n', 'x']);
});
