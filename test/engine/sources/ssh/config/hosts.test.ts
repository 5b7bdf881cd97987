import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import {
  addHost,
  listHosts,
  sshConfigPath,
} from '../../../../../src/engine/sources/ssh/config/hosts.ts';
import { hostSettings } from '../../../../../src/engine/sources/ssh/config/settings.ts';
import { writeFiles } from '../../../../rigs/folders.ts';

const folder = join(homedir(), '.ssh');
const mode = (path) => fs.statSync(path).mode & 0o777;
const openSsh = (name) =>
  execFileSync('ssh', ['-T', '-G', '-F', sshConfigPath(), name], { encoding: 'utf8' });

beforeEach(() => fs.rmSync(folder, { recursive: true, force: true }));

test('lists the aliases in order, through Include, without patterns', () => {
  expect(listHosts()).toEqual([]);
  writeFiles(folder, {
    config: 'Include */*.conf missing "~/.ssh/my hosts"\nHost z web-* !no a? a # b\nhost=数据库\n',
    'd/2.conf': 'Host two\n',
    'd/1.conf': '\ufeffHost one\r\nInclude deeper\r\n',
    deeper: 'Host deep\n',
    'my hosts': 'Host "spaced" a\n',
  });
  expect(listHosts()).toEqual(['one', 'deep', 'two', 'spaced', 'a', 'z', '数据库']);
});

test('the first host makes a private file', async () => {
  await addHost({ alias: 'a', hostName: '::1' });
  expect(fs.readFileSync(sshConfigPath(), 'utf8')).toBe('Host a\n  HostName ::1\n');
  expect([mode(folder), mode(sshConfigPath())]).toEqual([0o700, 0o600]);
});

test.each(['Host *\n User all\n Port 9\n', 'User all\nPort 9\nHost old\n HostName o\n'])(
  'a new host takes effect before %j, and the others stay as they were',
  async (config) => {
    writeFiles(folder, { config });
    const before = openSsh('old');
    const identityFile = "/my keys/it's 100% \\#1";
    await addHost({ alias: 'new', hostName: 'n', user: 'dom\\me', port: 23, identityFile });
    expect(openSsh('new')).toContain('user dom\\me\nhostname n\nport 23\n');
    expect(hostSettings('new')).toMatchObject({ user: 'dom\\me', identityFiles: [identityFile] });
    expect(openSsh('old')).toBe(before);
  },
);

test('keeps the bytes, the line endings, the mode and a link', async () => {
  const bom = Buffer.from('\ufeff');
  const old = Buffer.from('# \xd6\xd0\r\nHost old', 'latin1');
  writeFiles(folder, { real: Buffer.concat([bom, old]) });
  fs.chmodSync(join(folder, 'real'), 0o640);
  fs.symlinkSync('real', sshConfigPath());
  await addHost({ alias: 'a', hostName: 'h' });
  const added = Buffer.from('Host a\r\n  HostName h\r\n\r\n');
  expect(fs.readFileSync(join(folder, 'real'))).toEqual(Buffer.concat([bom, added, old]));
  expect(mode(join(folder, 'real'))).toBe(0o640);
});

test.each([
  [{ alias: 'a\nProxyCommand x' }, /The name/],
  [{ alias: '*' }, /The name/],
  [{ alias: '' }, /The name/],
  [{ alias: 'old' }, /already has/],
  [{ hostName: 'h\n' }, /The address/],
  [{ hostName: 'h:22' }, /The address/],
  [{ user: 'me\rProxyCommand x' }, /The user/],
  [{ port: 65536 }, /The port/],
  [{ port: 0 }, /The port/],
  [{ identityFile: 'k"\nProxyCommand x' }, /The path/],
])('%j is refused', async (fields, message) => {
  writeFiles(folder, { config: 'Host old\n' });
  await expect(addHost({ alias: 'a', hostName: 'h', ...fields })).rejects.toThrow(message);
  expect(fs.readFileSync(sshConfigPath(), 'utf8')).toBe('Host old\n');
});
