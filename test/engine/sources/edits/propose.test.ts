import { existsSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { diskFiles } from '../../../../src/engine/sources/files/disk.ts';
import { tempFolder } from '../../../rigs/folders.ts';
import { workspace } from '../workspace.ts';

const original = 'one\r\ntwo\nthree\r\nfour\nfive\r\n';
const edits = [
  { old: 'two', new: '2' },
  { old: 'five', new: '5' },
];

async function waiting(content = original) {
  const space = workspace({ a: content });
  await space.read('a');
  return { ...space, action: await space.prepare('edit_file', { path: 'a', edits }) };
}

test('a proposal writes nothing, and comes out the same after a reload', async () => {
  const { action, prepare, context, text } = await waiting(`\uFEFF${original}`);
  expect(text('a')).toBe(`\uFEFF${original}`);
  expect(action.proposal).toMatchObject({ kind: 'edit', label: 'a', added: 2, removed: 2 });
  expect(await context.attachments.read(action.proposal.before)).toBe(original);
  expect((await prepare('edit_file', { path: 'a', edits })).proposal).toEqual(action.proposal);
  expect((await action.run()).data).toEqual({ ...action.proposal, bytes: expect.any(String) });
});

test('with one hunk reverted and one reworded, the model is told what was written', async () => {
  const { action, context, text, write } = await waiting();
  const result = await action.run({ edited: 'one\r\ntwo\r\nthree\r\nfour\r\nFIVE\r\n' });
  expect(text('a')).toBe('one\r\ntwo\nthree\r\nfour\nFIVE\r\n');
  expect(result.message).toMatch(/The user changed[^]*-2\n\+two\n[^]*-5\n\+FIVE/);
  expect(result.data).toMatchObject({ added: 1, removed: 1 });
  expect(await context.attachments.read(result.data.after)).toBe(text('a'));
  await expect(write('a', 'x')).rejects.toThrow('Read all of it first');
});

test("the diff editor's own line endings are not taken for the user's change", async () => {
  const { action, text } = await waiting();
  const { message } = await action.run({ edited: 'one\n2\nthree\nfour\n5\n' });
  expect(message).toBe('Edited a (+2 -2).');
  expect(text('a')).toBe('one\r\n2\nthree\r\nfour\n5\r\n');
});

test('an edit with every hunk reverted is not reported as done', async () => {
  const { action } = await waiting();
  await expect(action.run({ edited: original.replaceAll('\r', '') })).rejects.toThrow('reverted');
});

test('a change elsewhere in the file while the diff waits is kept', async () => {
  const { action, at, text, context, write } = await waiting();
  writeFileSync(at('a'), `zero\n${original}`);
  const { message, data } = await action.run();
  expect(text('a')).toBe('zero\none\r\n2\nthree\r\nfour\n5\r\n');
  expect(message).toContain('Those changes are kept');
  expect(await context.attachments.read(data.before)).toBe(`zero\n${original}`);
  await expect(write('a', 'x')).rejects.toThrow('Read all of it first');
});

test('a change to the same lines while the diff waits survives', async () => {
  const { action, at, text } = await waiting();
  const newer = original.replace('five', 'newer');
  writeFileSync(at('a'), newer);
  await expect(action.run()).rejects.toThrow('changed in the same place');
  expect(text('a')).toBe(newer);
});

test('a file that is deleted or created while the diff waits stays so', async () => {
  const { action, prepare, at, text } = await waiting();
  const creating = await prepare('write_file', { path: 'b', content: 'ours' });
  rmSync(at('a'));
  writeFileSync(at('b'), 'theirs');
  await expect(action.run()).rejects.toThrow('was deleted');
  await expect(creating.run()).rejects.toThrow('was created');
  expect([existsSync(at('a')), text('b')]).toEqual([false, 'theirs']);
});

test('a folder that becomes a link while the diff waits does not carry the edit out', async () => {
  const { prepare, at } = workspace();
  const outside = tempFolder();
  const action = await prepare('write_file', { path: 'out/a', content: 'x' });
  symlinkSync(outside, at('out'));
  await expect(action.run()).rejects.toThrow('became a link');
  expect(readdirSync(outside)).toEqual([]);
});

test('nothing is written after Stop', async () => {
  const { action, text } = await waiting();
  await expect(action.run({ signal: AbortSignal.abort() })).rejects.toThrow('aborted');
  expect(text('a')).toBe(original);
});

test('unsaved typing is read and kept, and new problems reach the model', async () => {
  const writes = [];
  const files = {
    read: async (path) => ({ ...(await diskFiles.read(path)), unsaved: 'x = 1\ntyped\n' }),
    write: async (change) => {
      writes.push(change);
      change.series.add(change, async () => ['a:1: y is not defined']);
    },
  };
  const { read, edit } = workspace({ a: '\uFEFFx = 1\n' }, () => ({ files }));
  expect((await read('a')).message).toBe('x = 1\ntyped\n');
  expect((await edit('a', '1', 'y')).message).toContain('New problems:\na:1: y is not defined');
  expect(writes).toMatchObject([{ before: 'x = 1\ntyped\n', after: 'x = y\ntyped\n' }]);
  expect(String(writes[0].bytes)).toBe('\uFEFFx = y\ntyped\n');
});
