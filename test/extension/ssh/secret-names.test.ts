import { homedir } from 'node:os';
import { beforeEach, expect, test } from 'vitest';
import { Hosts } from '../../../src/engine/sources/ssh/hosts.ts';
import { secretName } from '../../../src/extension/ssh/secret-names.ts';
import { writeFiles } from '../../rigs/folders.ts';

const CONFIG = 'Host db\n HostName 192.0.2.1\nHost web-1\n HostName 192.0.2.2\n';
const key = (text) => `192.0.2.1 ssh-ed25519 ${Buffer.from(text).toString('base64')}\n`;

let groups;
const hosts = new Hosts({ config: () => ({ ssh: { groups } }) });
const nameOf = (kind, subject) => secretName({ kind, subject, retry: false }, { hosts });
const write = (files) => writeFiles(`${homedir()}/.ssh`, files);

beforeEach(() => {
  groups = { prod: ['db'] };
  write({ config: CONFIG, known_hosts: key('first') });
});

test.each([
  ['points elsewhere', { config: CONFIG.replace('192.0.2.1', '192.0.2.9') }],
  ['has another port', { config: `Port 2222\n${CONFIG}` }],
  ['is another machine at the same address', { known_hosts: key('second') }],
])('a password does not follow an alias that %s', async (_, files) => {
  const names = () => Promise.all([nameOf('password', 'me@db'), nameOf('sudo', 'prod')]);
  const before = await names();
  expect(await names()).toEqual(before);
  write(files);
  expect(new Set([...before, ...(await names())]).size).toBe(4);
});

test("a group's sudo password does not go to a host that joins it", async () => {
  const before = [await nameOf('sudo', 'prod'), await nameOf('sudo', 'web-*')];
  groups.prod.push('web-1');
  write({ config: `${CONFIG}Host web-2\n` });
  expect(await nameOf('sudo', 'prod')).not.toBe(before[0]);
  expect(await nameOf('sudo', 'web-*')).not.toBe(before[1]);
});

test('users of one host have a password each', async () => {
  expect(await nameOf('password', 'me@db')).not.toBe(await nameOf('password', 'you@db'));
});

test('a code is never remembered, nor a password for no known host', async () => {
  expect(await nameOf('code', 'me@db')).toBeUndefined();
  expect(await nameOf('sudo', 'gone-*')).toBeUndefined();
});
