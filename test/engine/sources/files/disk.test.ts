import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { expect, test } from 'vitest';
import { workspace } from '../workspace.ts';

test('an executable keeps its mode and owner, and a symlink stays one', async () => {
  const { edit, at, text, root } = workspace({ 'run.sh': 'echo 1\n' });
  fs.chmodSync(at('run.sh'), 0o775);
  if (process.getuid() === 0) fs.chownSync(at('run.sh'), 1234, 4321);
  const { mode, uid, gid } = fs.statSync(at('run.sh'));
  fs.symlinkSync('run.sh', at('link'));
  await edit('link', '1', '2');
  expect(fs.readlinkSync(at('link'))).toBe('run.sh');
  expect(fs.statSync(at('run.sh'))).toMatchObject({ mode, uid, gid });
  expect(text('run.sh')).toBe('echo 2\n');
  expect(fs.readdirSync(root)).toEqual(['link', 'run.sh']);
});

test('hard links stay one file', async () => {
  const { edit, at, text } = workspace({ a: 'a long line\n' });
  fs.linkSync(at('a'), at('b'));
  await edit('a', 'a long line', 'short');
  expect(text('b')).toBe('short\n');
});

test('a read-only file is not replaced', async () => {
  const { edit, at, text } = workspace({ a: '1' });
  fs.chmodSync(at('a'), 0o444);
  await expect(edit('a', '1', '2')).rejects.toThrow('read-only');
  expect(text('a')).toBe('1');
});

test('a name with no room for a suffix is still edited', async () => {
  const name = '文'.repeat(84);
  const { edit, text } = workspace({ [name]: '1' });
  await edit(name, '1', '2');
  expect(text(name)).toBe('2');
});

test.each(['alone', 'linked'])('a write that runs out of room leaves a file %s whole', (name) => {
  const { at, text, root } = workspace({ alone: 'original', linked: 'original' });
  fs.linkSync(at('linked'), at('twin'));
  const disk = new URL('../../../../src/engine/sources/files/disk.ts', import.meta.url);
  const script = `
    process.on('SIGXFSZ', () => {});
    const { diskFiles } = await import('${disk}');
    await diskFiles.write({ path: '${name}', bytes: Buffer.alloc(100_000, 'x') });`;
  const node = [
    process.execPath,
    '--experimental-strip-types',
    '--input-type=module',
    '-e',
    script,
  ];
  const limited = spawnSync('bash', ['-c', 'ulimit -f 8; exec "$@"', '-', ...node], { cwd: root });
  expect(String(limited.stderr)).toContain('EFBIG');
  expect(text(name)).toBe('original');
  expect(fs.readdirSync(root)).toEqual(['alone', 'linked', 'twin']);
});
