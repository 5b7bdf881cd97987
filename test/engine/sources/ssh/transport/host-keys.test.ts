import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder } from '../../../../rigs/folders.ts';
import { makeKey, startHosts } from '../../../../rigs/sshd.ts';
import { createClient } from './client.ts';

const FILE = join(homedir(), '.ssh/known_hosts');
const keygen = (args, input) =>
  execFileSync('ssh-keygen', args, { input, encoding: 'utf8', stdio: 'pipe' });
const filed = (host) => `[127.0.0.1]:${host.port}`;

async function expectKnown(alias) {
  const client = createClient();
  expect((await client.run(alias, 'true')).code).toBe(0);
  expect(client.shownKeys).toEqual([]);
}

test.each(['yes', 'no'])(
  'new keys come in one prompt, and are saved (hashed: %s)',
  async (hash) => {
    await startHosts(['gate']);
    const config = [`HashKnownHosts ${hash}`];
    const hosts = [
      ...(await startHosts(['a', 'b'], { known: false, config })),
      ...(await startHosts(['c'], { known: false, config: [...config, 'ProxyJump gate'] })),
    ];
    writeFileSync(FILE, readFileSync(FILE, 'utf8').trim());
    const trust = Promise.withResolvers();
    const client = createClient({ trust: trust.promise });
    const [known, ...others] = client.open(['gate', 'a', 'b', 'c']);
    await known;
    trust.resolve(true);
    await Promise.all(others);
    const fingerprint = (host) => keygen(['-lf', '-'], host.hostKey).split(' ')[1];
    expect(client.shownKeys).toEqual([
      hosts.map((host) => ({
        host: host.alias,
        type: 'ssh-ed25519',
        fingerprint: fingerprint(host),
      })),
    ]);
    for (const host of hosts) {
      expect(keygen(['-F', filed(host), '-f', FILE])).toContain(host.hostKey);
    }
    expect(readFileSync(FILE, 'utf8').includes(filed(hosts[0]))).toBe(hash === 'no');
    await expectKnown('c');
    writeFileSync(FILE, '');
  },
);

test('a new jump host is asked about before the hosts behind it', async () => {
  await startHosts(['gate'], { known: false, config: ['UserKnownHostsFile /dev/null'] });
  await startHosts(['a', 'b'], {
    known: false,
    config: ['UserKnownHostsFile none', 'ProxyJump gate'],
  });
  const client = createClient({ trust: true });
  await Promise.all(client.open(['a', 'b']));
  expect(client.shownKeys.map((keys) => keys.map(({ host }) => host))).toEqual([
    ['gate'],
    ['a', 'b'],
  ]);
});

test.each([
  ['no', /unknown and was not trusted/, 1],
  ['yes', /StrictHostKeyChecking is on/, 0],
])(
  'a key that is not trusted is refused (StrictHostKeyChecking %s)',
  async (value, message, prompts) => {
    const [host] = await startHosts(['a'], {
      known: false,
      config: [`StrictHostKeyChecking ${value}`],
    });
    const client = createClient();
    await expect(client.open(['a'])[0]).rejects.toThrow(message);
    expect([client.shownKeys.length, host.signIns()]).toEqual([prompts, 0]);
    expect(readFileSync(FILE, 'utf8')).not.toContain(host.hostKey);
  },
);

test('a changed key is refused, whatever the config says', async () => {
  const [host] = await startHosts(['a'], { config: ['StrictHostKeyChecking no'] });
  const client = createClient({ trust: true });
  await client.run('a', 'true');
  await host.restart({ newKey: true });
  await expect(client.run('a', 'true')).rejects.toThrow(/has changed.*line 1 of .*known_hosts/);
  expect([client.shownKeys.length, host.signIns()]).toEqual([0, 0]);
});

async function startWithFile(text, { config = [], server, keyword = 'UserKnownHostsFile' } = {}) {
  const file = join(tempFolder(), 'known hosts');
  const [host] = await startHosts(['a'], {
    known: false,
    server,
    config: [`${keyword} "${file}"`, ...config],
  });
  writeFileSync(file, text(host));
  return file;
}

test.each([
  ['a wildcard', (host) => `other,[127.0.0.?]:* ${host.hostKey} a comment`],
  ['a BOM, tabs and CRLF', (host) => `\ufeff${filed(host)}\t${host.hostKey}\r\nbroken\r\n`],
  ['no port', (host) => `127.0.0.1 ${host.hostKey}`],
  ['HostKeyAlias', (host) => `Filed ${host.hostKey}`, { config: ['HostKeyAlias FILED'] }],
  [
    'the global file',
    (host) => `${filed(host)} ${host.hostKey}`,
    { keyword: 'GlobalKnownHostsFile' },
  ],
])('a key is known by %s', async (_, text, options) => {
  await startWithFile(text, options);
  await expectKnown('a');
});

test('a key is known by an entry that OpenSSH has hashed', async () => {
  keygen(['-H', '-f', await startWithFile((host) => `${filed(host)} ${host.hostKey}\n`)]);
  await expectKnown('a');
});

test.each(['rsa', 'ecdsa'])(
  'a host that is known by its %s key does not look new',
  async (type) => {
    const path = join(tempFolder(), 'key');
    const key = makeKey(path, { type });
    await startWithFile((host) => `${filed(host)} ${key}`, { server: [`HostKey ${path}`] });
    await expectKnown('a');
  },
);

test.each([
  [/is revoked/, (host) => `${filed(host)} ${host.hostKey}\n@revoked * ${host.hostKey}`],
  [
    /has changed/,
    (host) => `${filed(host)} ${makeKey(join(tempFolder(), 'k'), { type: 'ecdsa' })}`,
  ],
  [/is unknown/, (host) => `*,!${filed(host)},!127.0.0.1 ${host.hostKey}\n# * ${host.hostKey}`],
  [/is unknown/, (host) => `[127.0.0.1]:1 ${host.hostKey}`],
  [/host certificates/, (host) => `@cert-authority * ${host.hostKey}`],
])('%s is said where it holds', async (message, text) => {
  await startWithFile(text);
  await expect(createClient().open(['a'])[0]).rejects.toThrow(message);
});
