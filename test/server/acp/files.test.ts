import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { edit, read, toolMessages } from '../../rigs/engine.ts';
import { startAcp } from './rig.ts';

/** After those of `read_file`, of the proposal and of the approved edit. */
const LOOK_OF_THE_WRITE = 4;

/** The editor's text stays as it is, unless it is written to. So does a slow editor's. */
async function editing(saved, shown, fs = { readTextFile: true, writeTextFile: true }) {
  const rig = await startAcp({
    files: { 'a.txt': saved },
    settings: { safety: 'permissive' },
    can: { fs },
  });
  const path = join(rig.folder, 'a.txt');
  if (shown !== undefined) rig.editor.buffers.set(path, shown);
  async function turn(...calls) {
    rig.model.script(...calls.map((call) => (call.length === 2 ? { calls: [call] } : call)), {
      text: 'Done.',
    });
    await rig.session.prompt('Edit');
  }
  return { ...rig, path, turn, onDisk: () => readFileSync(path) };
}

test('unsaved typing is read, and edited in the editor', async () => {
  const { editor, model, path, turn, onDisk } = await editing(
    'one\r\ntwo\r\n',
    'one\ntyped\ntwo\n',
  );
  await turn(read('a.txt'), edit('a.txt', 'two', '2'));
  expect(toolMessages(model)[0]).toContain('typed');
  expect(editor.buffers.get(path)).toBe('one\ntyped\n2\n');
  expect(onDisk().toString()).toBe('one\r\ntwo\r\n');
});

test('typing that an edit was not computed from is never written over', async () => {
  const { editor, path, turn } = await editing('one\ntwo\n', 'one\ntwo\n');
  // A key is pressed between the last look at the file and the write.
  let looks = 0;
  editor.buffers.get = () => (++looks < LOOK_OF_THE_WRITE ? 'one\ntwo\n' : 'one\ntyped\ntwo\n');
  await turn(read('a.txt'), edit('a.txt', 'two', '2'));
  expect([looks, editor.written]).toEqual([LOOK_OF_THE_WRITE, []]);
  expect(editor.cards().at(-1).content[0].content.text).toContain(`is typing in ${path}`);
});

test('where the editor takes no writes, the typing is saved with the edit', async () => {
  const { turn, onDisk } = await editing('one\r\ntwo\r\n', 'one\ntyped\ntwo\n', {
    readTextFile: true,
  });
  await turn(read('a.txt'), edit('a.txt', 'two', '2'));
  await turn(edit('a.txt', 'one', '1'));
  expect(onDisk().toString()).toBe('1\r\ntyped\r\n2\r\n');
});

const gbk = (text) => iconv.encode(text, 'GBK');

test.each([
  ['a mark and mixed endings', (text) => Buffer.from(`\uFEFF${text}`), 'one\n中文注释\ntwo'],
  ['GBK that the editor misreads', gbk, 'one\n\uFFFD\uFFFD\ntwo\n'],
  ['a file that the editor refuses', Buffer.from, undefined],
])('edits keep every other byte, though the editor lags: %s', async (_, encode, shown) => {
  const { editor, turn, onDisk } = await editing(encode('one\r\n中文注释\ntwo\r\n'), shown);
  await turn(read('a.txt'), edit('a.txt', 'one', '1'));
  await turn(edit('a.txt', 'two', '2'));
  expect(onDisk()).toEqual(encode('1\r\n中文注释\n2\r\n'));
  expect(editor.written).toEqual([]);
});

test('a change on disk within the turn counts, though the editor has not seen it', async () => {
  const { model, path, turn } = await editing('old', 'old');
  function format() {
    // A file's clock ticks coarsely.
    const now = Date.now();
    while (statSync(path).ctimeMs < now + 2) writeFileSync(path, 'formatted');
    return { calls: [read('a.txt')] };
  }
  await turn(format);
  expect(toolMessages(model)[0]).toContain('formatted');
});
