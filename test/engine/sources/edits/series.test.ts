import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { diskFiles } from '../../../../src/engine/sources/files/disk.ts';
import { lastMessage, startEngine } from '../../../rigs/engine.ts';

const edit = (path, old) => ['edit_file', { path, edits: [{ old, new: 'new' }] }];

/** Its one problem quotes the first file's password. */
async function startWithChecker() {
  const checks = [];
  async function write(change) {
    await diskFiles.write(change);
    change.series.add(basename(change.path), async (names) => {
      checks.push(names);
      return ['a.yml:2: unknown "hunter22"'];
    });
  }
  const { model, openWindow } = await startEngine({
    files: { 'a.yml': 'host: old\npassword: hunter22\n', b: 'old\n' },
    settings: { safety: 'permissive' },
  });
  const window = await openWindow({ files: { ...diskFiles, write } });
  return { chat: await window.open(), model, checks };
}

test.each([
  ['is told by the last', 'old', 'tool', ['a.yml', 'b']],
  ['is told though the last fails', 'absent', 'user', ['a.yml']],
])('what edits in a row break %s, with secrets masked', async (_, old, role, written) => {
  const { chat, model, checks } = await startWithChecker();
  model.script({ calls: [edit('a.yml', 'old'), edit('b', old)] }, { text: 'Done.' });
  await chat.turn('go');
  expect(checks).toEqual([written]);
  expect(lastMessage(model)).toMatchObject({
    role,
    content: expect.stringMatching(/New problems:\na\.yml:2: unknown "\[secret:\w+\]"/),
  });
});
