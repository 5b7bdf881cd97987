import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import iconv from 'iconv-lite';
import { describe, expect, onTestFinished, test } from 'vitest';
import { which } from '../../../../../scripts/programs.mjs';
import { startRelay } from '../../../../rigs/relay.ts';
import { canIsolate } from '../../../../rigs/sshd.ts';
import { ACCOUNT_ID, edit, read, SFTP_ONLY, startHost, write } from './host.ts';

const PATIENT = { timeout: 20_000 };
const LONG = `first\n${'a line of some length\n'.repeat(300_000)}`;

/** The copies of `text` that are on their way to a file. */
function staged(text) {
  return ['/dev/shm', '/tmp']
    .filter((folder) => fs.existsSync(folder))
    .flatMap((folder) => fs.readdirSync(folder).map((name) => `${folder}/${name}`))
    .filter((path) => path.includes('/.belay-upload-'))
    .filter((path) => {
      try {
        return fs.readFileSync(path).includes(text);
      } catch {
        return false;
      }
    });
}

async function startBehindRelay(options) {
  const rig = await startHost(options);
  const alias = `far-${rig.host.port}`;
  const relay = await startRelay(rig.host, alias);
  onTestFinished(relay.close);
  rig.targets = await rig.belay.hosts.pick([alias]);
  return { ...rig, relay, alias };
}

describe.each([
  ['with a shell', {}],
  ['with SFTP alone', SFTP_ONLY],
])('%s', (_, options) => {
  test('an edit asks, names the host, and keeps the mode, the link and an undo', async () => {
    const rig = await startHost(options, { settings: { safety: 'permissive' } });
    const name = `站点 '$(id)' "a".conf`;
    const path = rig.put(name, 'listen 80;\n', { mode: 0o750 });
    fs.symlinkSync(name, rig.at('enabled'));
    const { rating, proposal, told } = await rig.change(rig.at('enabled'), '80', '8080');
    expect(rating.reason).toEqual({ code: 'edits-host', args: { path, host: 'web-1' } });
    expect(proposal).toMatchObject({ host: 'web-1', path, label: `web-1:${path}` });
    expect(told).toBe(`Edited web-1:${path} (+1 -1).`);
    expect(rig.text(name)).toBe('listen 8080;\n');
    expect(rig.traits(name).mode).toBe(0o750);
    expect(fs.readlinkSync(rig.at('enabled'))).toBe(name);
    expect(rig.names()).toEqual(['enabled', name]);
    const undo = `${rig.home}/attachments/${rig.chat.id}/${proposal.before}`;
    expect(fs.readFileSync(undo, 'utf8')).toBe('listen 80;\n');
  });

  test.runIf(canIsolate)('the owner is kept', async () => {
    const { put, change, traits, text } = await startHost(options);
    await change(put('a', 'one\n', { mode: 0o2775, owner: 4321 }), 'one', 'two');
    expect(text('a')).toBe('two\n');
    expect(traits('a')).toEqual({ mode: 0o2775, uid: 4321, gid: 4321 });
  });

  test.each(['gbk', 'utf16'])('%s and CRLF are kept to the byte', async (encoding) => {
    const { put, change } = await startHost(options);
    const bytes = (port) => iconv.encode(`# 服务器的配置文件\r\n端口 ${port}\r\n末尾\n`, encoding);
    const path = put('a', bytes(80));
    await change(path, '文件\n端口 80', '文件\n端口 81');
    expect(fs.readFileSync(path)).toEqual(bytes(81));
  });

  test('a new file gets its folders, and can be emptied', async () => {
    const { asked, at, text } = await startHost(options);
    expect((await asked(write(at('新 的/b/c'), 'one\n'))).told).toContain('Created web-1:');
    expect(text('新 的/b/c')).toBe('one\n');
    await asked(write(at('新 的/b/c'), ''));
    expect(text('新 的/b/c')).toBe('');
  });

  test.runIf(canIsolate)('a full disk leaves the original whole', async () => {
    const { host, change } = await startHost({ ...options, diskKb: 64 });
    const disk = host.inside(host.disk);
    const text = `first\n${'line\n'.repeat(8000)}`;
    fs.writeFileSync(`${disk}/a`, text);
    const { told } = await change(`${host.disk}/a`, 'first', 'second');
    expect(told).toMatch(/was not written.*(No space left|disk is full)/s);
    expect(fs.readFileSync(`${disk}/a`, 'utf8')).toBe(text);
    await expect.poll(() => fs.readdirSync(disk), PATIENT).toEqual(['a']);
  });

  test.each([
    ['a link that drops', ({ relay }) => relay.cut(), /was not written.*connection.*dropped/],
    ['Stop', ({ chat }) => chat.stop(), /^Stopped/],
  ])('%s in mid-write leaves the original whole, and nothing else', async (_name, act, said) => {
    const rig = await startBehindRelay(options);
    const path = rig.put('a', LONG);
    const word = crypto.randomUUID();
    await rig.unasked(read(path, rig.alias));
    let copies;
    await rig.asked(edit(path, 'first', word, rig.alias), () =>
      rig.relay.after(3e6, () => {
        const beside = rig.names().filter((name) => name !== 'a');
        copies = [...staged(word), ...beside.map(rig.at)].map((copy) => fs.statSync(copy).mode);
        act(rig);
      }),
    );
    expect(copies).toEqual([0o100600]);
    expect(rig.chat.all('result').at(-1).message).toMatch(said);
    await expect.poll(() => [...rig.names(), ...staged(word)], PATIENT).toEqual(['a']);
    expect(rig.text('a') === LONG).toBe(true);
  });

  test('a change that comes while the new text is on its way survives', async () => {
    const { put, unasked, asked, relay, alias, text } = await startBehindRelay(options);
    const path = put('a', LONG);
    await unasked(read(path, alias));
    const { told } = await asked(edit(path, 'first', 'mine', alias), () =>
      relay.after(1e6, () => put('a', LONG.replace('first', 'other'))),
    );
    expect(told).toContain('changed just as it was to be replaced');
    expect(text('a').slice(0, 6)).toBe('other\n');
  });
});

test('a change while the diff waits is merged, unless it is in the same place', async () => {
  const { put, change, text } = await startHost();
  const lines = (first, last) => `${first}\n${'-\n'.repeat(10)}${last}\n`;
  put('a', lines('one', 'end'));
  await change('a', 'one', 'two', () => void put('a', lines('one', 'END')));
  expect(text('a')).toBe(lines('two', 'END'));
  const { told } = await change('a', 'two', 'three', () => void put('a', lines('2', 'END')));
  expect(told).toContain('changed in the same place');
  expect(text('a')).toBe(lines('2', 'END'));
});

test('a secret stays in the file, and out of the requests and the log', async () => {
  const { put, unasked, asked, text, chat, model } = await startHost();
  const secret = 'Zx9vQ2mLp7Tr4Wk8';
  put('app.conf', `password = ${secret}\nport = 1\n`);
  const seen = await unasked(read('app.conf'));
  await asked(write('app.conf', seen.replace('port = 1', 'port = 2')));
  expect(text('app.conf')).toBe(`password = ${secret}\nport = 2\n`);
  expect(JSON.stringify([chat.events, model.requests])).not.toContain(secret);
});

test('a link that drops once the rename is under way gives an unknown outcome', async () => {
  // The login shell finds a `mv` that does its work and then waits.
  const rig = await startBehindRelay({ shell: './login' });
  rig.put('login', '#!/bin/sh\nPATH=$HOME/bin:$PATH exec sh "$@"\n', { mode: 0o755 });
  rig.put('bin/mv', `#!/bin/sh\n${which('mv')} "$@"; exec sleep 30\n`, { mode: 0o755 });
  const path = rig.put('site/a', 'one\n');
  await rig.unasked(read(path, rig.alias));
  await rig.begin(edit(path, 'one', 'two', rig.alias));
  await rig.chat.answer(await rig.chat.next('approval'));
  await expect.poll(() => rig.text('site/a'), PATIENT).toBe('two\n');
  rig.relay.cut();
  expect(await rig.told()).toContain('outcome is unknown');
  await expect.poll(() => rig.names('site'), PATIENT).toEqual(['a']);
});

test('a hard link is kept', async () => {
  const { at, put, change, text, names } = await startHost();
  fs.linkSync(put('a', 'a long line\n'), at('b'));
  await change('a', 'a long line', 'short');
  expect([text('a'), text('b')]).toEqual(['short\n', 'short\n']);
  expect(names()).toEqual(['a', 'b']);
});

test.runIf(which('setfacl'))('an ACL is kept', async () => {
  const { put, change, text } = await startHost();
  const path = put('a', 'one\n', { mode: 0o600 });
  execFileSync('setfacl', ['-m', 'u:4321:rw', path]);
  const acl = () => execFileSync('getfacl', ['-pn', path], { encoding: 'utf8' });
  const before = acl();
  await change('a', 'one', 'two');
  expect([text('a'), acl()]).toEqual(['two\n', before]);
});

describe.runIf(canIsolate)('a file that cannot be renamed over', () => {
  test('in a locked folder, or of another owner, needs no sudo', async () => {
    const { put, change, text, traits } = await startHost({ account: {} });
    put('locked/a', 'one\n', { owner: ACCOUNT_ID });
    put('shared', 'one\n', { mode: 0o666 });
    for (const name of ['locked/a', 'shared']) {
      const before = traits(name);
      expect((await change(name, 'one', 'three')).code).toBe('edits-host');
      expect([text(name), traits(name)]).toEqual(['three\n', before]);
    }
  });

  test('is put back when it is mounted from a disk that fills up', async () => {
    const { host, put, change } = await startHost({ diskKb: 16 });
    const source = `${host.inside(host.disk)}/source`;
    fs.writeFileSync(source, 'one\n');
    const mount = ['mount', '--bind', `${host.disk}/source`, put('a', '')];
    execFileSync('nsenter', [`--mount=${host.inside('').replace(/root$/, 'ns/mnt')}`, ...mount]);
    await change('a', 'one', 'two');
    expect(fs.readFileSync(source, 'utf8')).toBe('two\n');
    const { told } = await change('a', 'two', 'word '.repeat(8000));
    expect(told).toMatch(/was not written.*No space left/s);
    expect(fs.readFileSync(source, 'utf8')).toBe('two\n');
  });
});
