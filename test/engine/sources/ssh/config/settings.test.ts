import { execFileSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import { sshConfigPath } from '../../../../../src/engine/sources/ssh/config/hosts.ts';
import { hostSettings } from '../../../../../src/engine/sources/ssh/config/settings.ts';
import { writeFiles } from '../../../../rigs/folders.ts';

const folder = join(homedir(), '.ssh');
const write = (config, others = {}) => writeFiles(folder, { config, ...others });

beforeEach(() => rmSync(folder, { recursive: true, force: true }));

function openSsh(name) {
  const text = execFileSync('ssh', ['-T', '-G', '-F', sshConfigPath(), name], { encoding: 'utf8' });
  const all = (keyword) =>
    [...text.matchAll(new RegExp(`^${keyword} (.*)`, 'gm'))].map((m) => m[1]);
  return {
    hostName: all('hostname')[0],
    port: Number(all('port')[0]),
    user: all('user')[0],
    identityFiles: all('identityfile'),
    identitiesOnly: all('identitiesonly')[0] === 'yes',
    proxyCommand: all('proxycommand')[0],
  };
}

const CONFIG = `
IdentityFile /keys/all
Host web-* !web-old   # a comment
  HostName %h.Example.COM
  user=deploy
  IdentityFile "/keys/with space"
hOsT web-1 db?
\tPORT = 2201
  User second
  IdentityFile /keys/back\\ slash#1
  IdentitiesOnly YES
Host Upper 数据库
  HostName 10.0.0.9
  User 'dom\\ain'
Host inc*
  Include ${folder}/conf.d/*.conf
  Port 2400
Match host *.EXAMPLE.com user deploy
  Port 2202
Match originalhost db1,db2 !user nobody
  HostName db.internal
Match final host db.internal
  IdentityFile /keys/final
Host 10.0.0.9
  Port 2203
Host proxied
  ProxyCommand sh -c "a  --b=c \\"d\\"" 'e' # f
  ProxyJump ignored
Host *
  User last
`;
const INCLUDED = {
  'conf.d/b.conf': 'User from-b\nHostName b.example.org\n',
  'conf.d/a.conf': 'User from-a\nHost inc2 other\n  Port 2300\n',
  'conf.d/.hidden.conf': 'User hidden\n',
};
const NAMES = 'web-1 web-2 web-old WEB-1 db1 db12 Upper upper inc1 inc2 other proxied me@web-2';

test.each(NAMES.split(' '))('%s gets the settings that ssh -G gives', (name) => {
  write(CONFIG, INCLUDED);
  expect(hostSettings(name)).toMatchObject(openSsh(name));
});

test('a BOM and CRLF change nothing', () => {
  write(CONFIG, INCLUDED);
  const clean = ['web-1', '数据库', 'proxied'].map((name) => hostSettings(name));
  write(`\ufeff${CONFIG.trimStart().replaceAll('\n', '\r\n')}`);
  expect(['web-1', '数据库', 'proxied'].map((name) => hostSettings(name))).toEqual(clean);
});

test('Match exec is never run, and its block is left out either way', () => {
  const mark = join(folder, 'ran');
  write(`Match exec "touch ${mark}"\n Port 1\nMatch !exec "touch ${mark}"\n Port 2\n`);
  expect(hostSettings('a')).toMatchObject({ port: 22, unsupported: ['"Match exec" blocks'] });
  expect(existsSync(mark)).toBe(false);
});

test('tokens, ~ and variables are expanded', () => {
  vi.stubEnv('KEYS', '/vault');
  write(`Host a
    HostName real
    User me
    Port 23
    IdentityFile ~/k/%r@%h:%p-%n-100%%
    IdentityFile \${KEYS}/k
    IdentityAgent $KEYS
    UserKnownHostsFile %d/one ~/two
    ConnectTimeout 1m30s
    ServerAliveInterval 1d
    ProxyCommand nc %h %p`);
  expect(hostSettings('a')).toMatchObject({
    identityFiles: [join(homedir(), 'k/me@real:23-a-100%'), '/vault/k'],
    agent: '/vault',
    userKnownHosts: [join(homedir(), 'one'), join(homedir(), 'two')],
    connectSeconds: 90,
    aliveSeconds: 86_400,
    proxyCommand: 'nc real 23',
  });
});

test.each([
  ['me@host:2222', { user: 'me', hostName: 'host', port: 2222 }],
  ['me@corp@host', { user: 'me@corp', hostName: 'host', port: 7 }],
  ['[::1]:2222', { user: 'file', hostName: '::1', port: 2222 }],
  ['fe80::1', { hostName: 'fe80::1', port: 7 }],
  ['ssh://me@host:8', { user: 'me', port: 8 }],
])('%s wins over the file', (name, expected) => {
  write('User file\nPort 7\n');
  expect(hostSettings(name)).toMatchObject(expected);
});

test('a chain of jump hosts begins with the first one’s own way', () => {
  write('Host a\n ProxyJump b,me@c:23\nHost b\n ProxyJump gate\nHost c\n ProxyJump unused\n');
  const chain = (host) => (host ? [...chain(host.jump), host.name] : []);
  expect(chain(hostSettings('a'))).toEqual(['gate', 'b', 'me@c:23', 'a']);
});

test.each(['a;b', '$(b)', '`b`', 'a b', "a'b", 'a|b', 'a&b@h', '-o@h', '-oX', 'a\nb'])(
  '%j never reaches a ProxyCommand',
  (name) => {
    write('ProxyCommand nc %r %h\n');
    expect(() => hostSettings(name)).toThrow(/cannot go into a ProxyCommand|is not a host/);
  },
);

test.each([
  ['ProxyJump gate\n', /lead in a circle/],
  ['Include config\n', /includes itself/],
  ['\nUser "me\n', /Line 2 of .*config has a quote/],
  ['Port 2x\n', /port of a is "2x"/],
  [Buffer.from('\ufeffHost a\n', 'utf16le'), /Save it as UTF-8/],
])('the mistake in %j is named', (config, message) => {
  write(config);
  expect(() => hostSettings('a')).toThrow(message);
});
