import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { expect, test } from 'vitest';
import { edit, read, startHost, write } from './host.ts';

test('the file tools take a host only while hosts are picked', async () => {
  const rig = await startHost();
  const withHost = () =>
    rig.model.requests
      .at(-1)
      .tools.filter((tool) => tool.function.parameters.properties.host)
      .map((tool) => tool.function.name);
  fs.writeFileSync(`${rig.folder}/a`, 'local');
  expect(await rig.unasked(['read_file', { path: 'a' }])).toBe('local');
  expect(withHost()).toEqual(['read_file', 'edit_file', 'write_file']);
  rig.targets = [];
  expect(await rig.unasked(read('a'))).toContain('Bad arguments');
  expect(withHost()).toEqual([]);
});

test('a path starts from home, and a label leads back to its file', async () => {
  const { put, unasked } = await startHost();
  const path = put('站点 配置/a b.conf', '你好\r\n');
  for (const given of [path, '站点 配置/a b.conf', '~/站点 配置/a b.conf', `web-1:${path}`]) {
    expect(await unasked(read(given))).toBe('你好\n');
  }
  expect(await unasked(['read_file', { path: `web-1:${path}` }])).toBe('你好\n');
});

test('a call is for one picked host, and what was seen on one says nothing of another', async () => {
  const { put, unasked } = await startHost({}, { aliases: ['web-1', 'web-2'] });
  // Both servers see this path.
  const path = put('a', 'one\n');
  expect(await unasked(read(path, 'db'))).toContain('has not picked "db"');
  expect(await unasked(read(path, 'web-*'))).toContain('several hosts');
  await unasked(read(path));
  expect(await unasked(write(path, 'two\n', 'web-2'))).toContain('text you have not read');
  expect(await unasked(['write_file', { path, content: 'two\n' }])).toContain('have not read');
});

test('a long file arrives whole, in pages', async () => {
  const { put, unasked } = await startHost();
  put('long', Array.from({ length: 400_000 }, (_, n) => `line ${n + 1}\n`).join(''));
  const page = { host: 'web-1', path: 'long', offset: 399_999 };
  expect(await unasked(['read_file', page])).toBe(
    'line 399999\nline 400000\n\n[Lines 399999-400000 of 400000.]',
  );
});

test.runIf(process.platform === 'linux')('files of the kernel read whole', async () => {
  const { unasked } = await startHost();
  for (const path of ['/proc/filesystems', '/sys/devices/system/cpu/online']) {
    expect(await unasked(read(path))).toBe(fs.readFileSync(path, 'utf8'));
  }
});

test('what is no text file gets a clear error', async () => {
  const { at, put, unasked } = await startHost();
  execFileSync('mkfifo', [at('pipe')]);
  fs.truncateSync(put('huge', ''), 21 * 2 ** 20);
  fs.symlinkSync('loop', at('loop'));
  put('binary', Buffer.from([1, 0, 2]));
  const errors = {
    '~': 'is a folder',
    pipe: 'is a pipe, socket or device',
    '/dev/null': 'is a pipe, socket or device',
    huge: 'is over 20 MB',
    binary: 'is a binary file',
    loop: 'round in circles',
    'no/such': `web-1:${at('no/such')} does not exist`,
    'a\nb': 'control character',
    '~other/a': 'absolute path',
  };
  for (const [path, error] of Object.entries(errors)) {
    expect(await unasked(read(path))).toContain(error);
  }
  expect(await unasked(write('binary/a', ''))).toContain('leads through a file');
});

test('a credential file asks by either name, and nothing of it shows before', async () => {
  const { at, put, asked, unasked, chat, model } = await startHost();
  fs.symlinkSync(put('.env', 'GREETING=plain words\n'), at('notes'));
  fs.symlinkSync(put('other', 'plain words\n'), at('.pgpass'));
  for (const path of ['.env', 'notes', '.pgpass']) {
    const { code } = await asked(read(path), () => ({ approved: false }));
    expect(code).toBe('reads-credentials');
    expect(await unasked(edit(path, 'plain word', 'x'))).toContain('before you edit it');
    expect(await unasked(write(path, 'x'))).toContain('text you have not read');
  }
  expect(JSON.stringify([chat.events, model.requests])).not.toContain('plain words');
  expect((await asked(read('notes'))).told).toContain('GREETING');
});

test('a file that becomes a link while the question waits is not read', async () => {
  const settings = { ssh: { strict: ['web-1'] } };
  const { at, put, asked } = await startHost({}, { settings });
  put('a', '');
  const { told } = await asked(read('a'), () => {
    fs.rmSync(at('a'));
    fs.symlinkSync(put('.env', 'A=b\n'), at('a'));
  });
  expect(told).toContain('became a link');
});

test('a server with no SFTP says so', async () => {
  const { unasked } = await startHost({ server: ['ForceCommand exit 1'] });
  expect(await unasked(read('a'))).toMatch(/web-1 refused to start SFTP.*need SFTP/);
});
