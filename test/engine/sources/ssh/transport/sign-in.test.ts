import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { tempFolder } from '../../../../rigs/folders.ts';
import { canIsolate, CODES, hasCodes, makeKey, startHosts } from '../../../../rigs/sshd.ts';
import { createClient } from './client.ts';

const OK = { code: 0, output: '' };
const keyPath = () => join(tempFolder(), 'my key');
const withKey = (path, more = []) => ({ key: false, config: [`IdentityFile "${path}"`, ...more] });
const failures = async (openings) =>
  (await Promise.allSettled(openings)).map(({ reason }) => reason?.message);

async function startAgent(keys) {
  const socket = join(tempFolder(), 'agent');
  const agent = spawn('ssh-agent', ['-D', '-a', socket]);
  onTestFinished(() => agent.kill());
  await once(agent.stdout, 'data');
  execFileSync('ssh-add', ['-q', ...keys], { env: { ...process.env, SSH_AUTH_SOCK: socket } });
  return socket;
}

function useAgent(socket) {
  vi.stubEnv('SSH_AUTH_SOCK', socket);
  onTestFinished(() => vi.unstubAllEnvs());
}

describe('key files', () => {
  test.each([
    ['ecdsa', [], ''],
    ['rsa', ['-b', '2048'], ''],
    ['rsa', ['-b', '2048', '-m', 'PEM'], 'pass phrase'],
    ['ecdsa', ['-m', 'PKCS8'], ''],
    ['ecdsa', ['-m', 'PKCS8'], 'pass phrase'],
  ])('%s %j %j, saved with a BOM and CRLF and without its .pub', async (type, args, passphrase) => {
    const path = keyPath();
    const [host] = await startHosts(['a'], withKey(path));
    host.authorize(makeKey(path, { type, args, passphrase }));
    rmSync(`${path}.pub`);
    writeFileSync(path, `\ufeff${readFileSync(path, 'utf8').replaceAll('\n', '\r\n')}`);
    expect(await createClient({ answers: [passphrase] }).run('a', 'true')).toEqual(OK);
  });

  test('user@host:port signs in with a default key', async () => {
    const [host] = await startHosts(['a']);
    const path = join(homedir(), '.ssh/id_ed25519');
    host.authorize(makeKey(path));
    onTestFinished(() => rmSync(path));
    expect(await createClient().run(`${host.user}@127.0.0.1:${host.port}`, 'true')).toEqual(OK);
  });

  test('a passphrase is asked once for many hosts, and only for a key that they take', async () => {
    const [useless, path] = [keyPath(), keyPath()];
    const locked = { passphrase: 'pass phrase', args: ['-a', '1'] };
    makeKey(useless, locked);
    const key = makeKey(path, locked);
    rmSync(`${path}.pub`);
    for (const host of await startHosts(['a', 'b'], withKey(useless, [`IdentityFile "${path}"`]))) {
      host.authorize(key);
    }
    const client = createClient({ answers: ['slip', 'pass phrase'] });
    await Promise.all(client.open(['a', 'b']));
    const request = { kind: 'passphrase', subject: path };
    expect(client.asked).toEqual([
      { ...request, retry: false },
      { ...request, retry: true },
    ]);
    expect(client.held).toContain('pass phrase');

    const declining = createClient();
    const named = expect.stringContaining('was not unlocked');
    expect(await failures(declining.open(['a', 'b']))).toEqual([named, named]);
    expect(declining.asked).toHaveLength(1);
  });

  test('a certificate and a hardware key are named as unsupported', async () => {
    const [path, authority, hardware] = [keyPath(), keyPath(), keyPath()];
    makeKey(path);
    makeKey(authority);
    execFileSync('ssh-keygen', ['-q', '-s', authority, '-I', 'test', `${path}.pub`]);
    const field = (text) => `\0\0\0${String.fromCharCode(text.length)}${text}`;
    const head = `openssh-key-v1\0${['none', 'none', ''].map(field).join('')}\0\0\0\x01`;
    const body = btoa(head + field(field('sk-ssh-ed25519@openssh.com')));
    writeFileSync(hardware, readFileSync(path, 'utf8').replace(/\n[^-]+\n/, `\n${body}\n`));
    await startHosts(
      ['a'],
      withKey(path, [`IdentityFile "${hardware}"`, 'PKCS11Provider /lib/x.so']),
    );
    await expect(createClient().open(['a'])[0]).rejects.toThrow(
      /It takes: publickey.*not support certificates.*not support hardware keys.*smart cards/,
    );
  });
});

describe('an agent', () => {
  test.each(['ed25519', 'ecdsa', 'rsa'])('signs with an %s key', async (type) => {
    const path = keyPath();
    const [host] = await startHosts(['a'], { key: false });
    host.authorize(makeKey(path, { type }));
    useAgent(await startAgent([path]));
    expect(await createClient().run('a', 'true')).toEqual(OK);
  });

  test('IdentityAgent offers first the key that a .pub names', async () => {
    const paths = Array.from({ length: 8 }, keyPath);
    const keys = paths.map((path) => makeKey(path));
    const agent = `IdentityAgent ${await startAgent(paths)}`;
    const [named] = await startHosts(['named'], withKey(`${paths[7]}.pub`, [agent]));
    const [unnamed] = await startHosts(['unnamed'], { key: false, config: [agent] });
    for (const host of [named, unnamed]) host.authorize(keys[7]);
    expect(await failures(createClient().open(['named', 'unnamed']))).toEqual([
      undefined,
      expect.stringContaining('IdentitiesOnly yes'),
    ]);
  });

  test('that is gone does not keep a key file from working', async () => {
    await startHosts(['a']);
    useAgent(join(tempFolder(), 'gone'));
    expect(await createClient().run('a', 'true')).toEqual(OK);
  });
});

describe.runIf(canIsolate)('passwords', () => {
  const account = { password: 'right 密码' };
  const KEYBOARD = ['KbdInteractiveAuthentication yes', 'PasswordAuthentication no'];

  test.each([
    ['password', []],
    ['keyboard-interactive', KEYBOARD],
  ])('by %s: a slip is asked again, and a dropped connection is not', async (_, server) => {
    const [host] = await startHosts(['a'], { key: false, account, server });
    const client = createClient({ answers: ['slip', account.password] });
    expect(await client.run('a', 'true')).toEqual(OK);
    await host.restart();
    expect(await client.run('a', 'true')).toEqual(OK);
    const request = { kind: 'password', subject: 'belay@a' };
    expect(client.asked).toMatchObject([
      { ...request, retry: false },
      { ...request, retry: true },
    ]);
    expect(client.held).toContain(account.password);
  });

  test('three wrong ones end it, over both methods', async () => {
    await startHosts(['a'], { key: false, account, server: ['KbdInteractiveAuthentication yes'] });
    const client = createClient({ answers: () => 'wrong' });
    await expect(client.open(['a'])[0]).rejects.toThrow('refused the password');
    expect(client.asked).toHaveLength(3);
  });

  test('a decline is not asked again for each host', async () => {
    await startHosts(['a', 'b', 'c'], { key: false, account });
    const client = createClient();
    expect(await failures(client.open(['a', 'b', 'c']))).toEqual(
      Array(3).fill(expect.stringContaining('none was given')),
    );
    expect(client.asked).toHaveLength(1);
  });

  test('questions come one at a time, and outlast the time-outs of both sides', async () => {
    await startHosts(['a', 'b'], {
      key: false,
      account,
      config: ['ConnectTimeout 2'],
      server: ['LoginGraceTime 3'],
    });
    const steps = [];
    const client = createClient({
      async answers() {
        steps.push('ask');
        await sleep(2200);
        steps.push('answer');
        return account.password;
      },
    });
    await Promise.all(client.open(['a', 'b']));
    expect(steps).toEqual(['ask', 'answer', 'ask', 'answer']);
  });

  test('when the caller who began to connect stops, another goes on', async () => {
    await startHosts(['a'], { key: false, account });
    const stop = new AbortController();
    const client = createClient({
      answers: () =>
        stop.signal.aborted ? account.password : new Promise(() => stop.abort(new Error('Stop'))),
    });
    expect(await failures([...client.open(['a'], stop.signal), ...client.open(['a'])])).toEqual([
      'Stop',
      undefined,
    ]);
  });

  test('a key and then a password', async () => {
    await startHosts(['a'], { account, server: ['AuthenticationMethods publickey,password'] });
    expect(await createClient({ answers: [account.password] }).run('a', 'true')).toEqual(OK);
  });

  test.runIf(hasCodes)(
    'a key and one code on a jump host serve many hosts and commands',
    async () => {
      const server = [...KEYBOARD, 'AuthenticationMethods publickey,keyboard-interactive'];
      const [gate] = await startHosts(['gate'], { account: { codes: true }, server });
      await startHosts(['a', 'b'], { config: ['ProxyJump gate'] });
      const client = createClient({ answers: [...CODES] });
      await Promise.all(client.open(['a', 'b']));
      for (const alias of ['a', 'b', 'gate']) expect(await client.run(alias, 'true')).toEqual(OK);
      expect(client.asked).toEqual([
        {
          kind: 'code',
          subject: 'belay@gate',
          prompt: expect.stringContaining('One-time'),
          retry: false,
        },
      ]);
      await gate.restart();
      expect(await client.run('a', 'true')).toEqual(OK);
      expect(client.asked).toHaveLength(2);
    },
  );
});
