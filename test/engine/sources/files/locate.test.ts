import { symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describe } from '../../../../src/engine/conversation/messages.ts';
import { tempFolder, writeFiles } from '../../../rigs/folders.ts';
import { workspace } from '../workspace.ts';

const opened =
  (...names) =>
  (root) => ({ folders: names.map((name) => join(root, name)) });

test('of two folders that hold src/a.ts, each is reachable and the other untouched', async () => {
  const files = { 'web/src/a.ts': 'x = 1', 'api/src/a.ts': 'x = 1', 'api/only.ts': 'only' };
  const { edit, read, write, call, text, at } = workspace(files, opened('web', 'api'));
  await expect(edit('src/a.ts', '1', '2')).rejects.toThrow(
    `${at('web/src/a.ts')} or ${at('api/src/a.ts')}`,
  );
  await expect(write('new.ts', 'x')).rejects.toThrow('Say which you mean');
  expect((await edit('api/src/a.ts', '1', '2')).data.label).toBe('api/src/a.ts');
  expect([text('web/src/a.ts'), text('api/src/a.ts')]).toEqual(['x = 1', 'x = 2']);
  expect((await read('only.ts')).message).toBe('only');
  expect((await call('search_files', { pattern: 'x =' })).message).toBe(
    'api/src/a.ts:1:x = 2\nweb/src/a.ts:1:x = 1',
  );
  expect((await call('run_command', { command: 'pwd', cwd: 'api' })).output).toBe(`${at('api')}\n`);
});

test('two folders with one name are told apart by their whole paths', async () => {
  const files = { 'v1/app/a': '1', 'v2/app/a': '2' };
  const { call, read, at } = workspace(files, opened('v1/app', 'v2/app'));
  expect((await call('list_files', {})).message).toBe(`${at('v1/app/a')}\n${at('v2/app/a')}`);
  await expect(read('app/a')).rejects.toThrow('is in several');
});

test('with no folder, ~ and absolute paths work and commands run at home', async () => {
  const { call, read, at } = workspace({ a: 'absolute' }, opened());
  writeFiles(homedir(), { 'note.txt': 'at home' });
  expect((await read('~/note.txt')).message).toBe('at home');
  expect((await read(at('a'))).message).toBe('absolute');
  expect((await call('run_command', { command: 'pwd' })).output).toBe(`${homedir()}\n`);
  await expect(call('list_files', {})).rejects.toThrow('No folder is open');
});

test('a link out of the workspace is rated and shown as where it leads', async () => {
  const outside = tempFolder({ secret: 'x' });
  const { prepare, at } = workspace({}, () => ({ machine: { home: outside } }));
  symlinkSync(outside, at('out'));
  symlinkSync(join(outside, 'missing'), at('dangling'));
  expect(await prepare('read_file', { path: 'out/secret' })).toMatchObject({
    rating: { level: 'medium' },
    proposal: { path: join(outside, 'secret') },
  });
  expect((await prepare('list_files', { path: 'out' })).rating.level).toBe('medium');
  expect((await prepare('search_files', { pattern: 'x', path: 'out' })).rating.level).toBe(
    'medium',
  );
  for (const [path, real] of Object.entries({ 'out/new/a': 'new/a', dangling: 'missing' })) {
    expect(await prepare('write_file', { path, content: 'x' })).toMatchObject({
      rating: { level: 'high' },
      proposal: { label: join(outside, real) },
    });
  }
});

test('a link into or out of a guarded folder is guarded', async () => {
  const { prepare, at } = workspace({ '.git/hooks/a': '', 'settings/a': '' });
  symlinkSync('.git/hooks', at('hooks'));
  symlinkSync('settings', at('.vscode'));
  for (const path of ['hooks/pre-commit', '.vscode/tasks.json']) {
    expect((await prepare('write_file', { path, content: 'x' })).rating.level).toBe('high');
  }
});

test("a workspace opened through a link keeps the editor's spelling", async () => {
  const { prepare, at } = workspace({ 'real/a': '1' }, opened('link'));
  symlinkSync('real', at('link'));
  const edits = [{ old: '1', new: '2' }];
  expect(await prepare('edit_file', { path: at('real/a'), edits })).toMatchObject({
    rating: { level: 'low' },
    proposal: { path: at('link/a'), label: 'a' },
  });
});

test('a failed edit does not quote a file that needs approval to be read', async () => {
  const path = join(tempFolder({ a: 'token = hunter2\n' }), 'a');
  const { edit, read, text } = workspace();
  await expect(edit(path, 'token = ?', 'x')).rejects.toThrow(/^Read .* before you edit it\.$/);
  await read(path);
  await edit(path, 'hunter2', 'x');
  expect(text(path)).toBe('token = x\n');
});

test('read_file means the same file by link/.. as a command does', async () => {
  const { read, prepare, at } = workspace({ a: 'top', 'deep/a': 'deep', 'deep/er/b': '' });
  symlinkSync('deep/er', at('link'));
  symlinkSync('a', at('.env'));
  expect((await read('link/../a')).message).toBe('deep');
  expect((await prepare('read_file', { path: 'deep/../.env' })).rating.level).toBe('high');
});

test('a failed edit does not quote a credential file or a hidden one', async () => {
  const { edit, write } = workspace({ '.env': 'A=hunter2', b: 'A=hunter2', '.belayignore': 'b' });
  for (const path of ['.env', 'b']) {
    await expect(edit(path, 'A=?', 'x')).rejects.toThrow(/^Read .* before you edit it\.$/);
    await expect(write(path, 'A=hunter2')).rejects.toThrow('has text you have not read');
  }
});

test('an edit past write.allow is refused, and the reason names the setting', async () => {
  const { prepare } = workspace({}, () => ({ machine: { writeAllow: ['src/**/*.vue'] } }));
  const rate = async (path) => (await prepare('write_file', { path, content: 'x' })).rating;
  expect((await rate('src/a.vue')).level).toBe('low');
  for (const path of ['src/a.ts', '.git/config', '../a.vue']) {
    const { level, reason } = await rate(path);
    expect(level).toBe('refused');
    expect(describe(reason)).toContain('write.allow confines edits to src/**/*.vue');
  }
});
