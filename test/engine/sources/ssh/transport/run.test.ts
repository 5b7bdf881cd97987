import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { which } from '../../../../../scripts/programs.mjs';
import { Frame } from '../../../../../src/engine/sources/ssh/transport/frame.ts';
import { scriptFor } from '../../../../../src/engine/sources/ssh/transport/script.ts';
import { tempFolder } from '../../../../rigs/folders.ts';
import { startHosts } from '../../../../rigs/sshd.ts';
import { createClient, PATIENT, run, sleeper } from './client.ts';

async function connect(options) {
  const [host] = await startHosts(['web'], options);
  const client = createClient();
  const connection = await client.open(['web'])[0];
  return { host, client, connection, run: (...args) => run(connection, ...args) };
}

/** A login shell that runs `lines` first. */
function shellAfter(lines) {
  const path = join(tempFolder(), 'shell');
  writeFileSync(path, `#!/bin/sh\n${lines}\nexec /bin/sh "$@"\n`, { mode: 0o755 });
  return path;
}

test('gives the output, with errors in their place, and the exit code', async () => {
  const { host, run } = await connect();
  expect(await run('pwd; echo b >&2; echo c >/dev/stderr; printf d; exit 7')).toEqual({
    code: 7,
    output: `${host.folder}\nb\nc\nd`,
  });
});

const AWKWARD = `x=(a 'b\\\\' "c!d" $'\\t' '中文 ${'é\u0081'}') # it's\ncat <<'E'\n$x \`y\` }\nE\nprintf %s "$BASH_EXECUTION_STRING"`;

for (const name of ['bash', 'dash', 'fish', 'tcsh']) {
  test.runIf(which(name))(`a command reaches bash unchanged through ${name}`, async () => {
    const { run } = await connect({ shell: which(name) });
    expect(await run(AWKWARD)).toEqual({ code: 0, output: `$x \`y\` }\n${AWKWARD}` });
  });
}

test('sh runs it where there is no bash', async () => {
  const bin = tempFolder();
  for (const name of ['sh', 'cat']) symlinkSync(which(name), join(bin, name));
  const { run } = await connect({ shell: shellAfter(`PATH=${bin}`) });
  expect(await run('echo $0')).toEqual({ code: 0, output: 'sh\n' });
});

test('output is exact, without what the login shell prints', async () => {
  const { host, run } = await connect({ shell: shellAfter('printf welcome; echo oh >&2') });
  const bytes = Buffer.concat([randomBytes(3e6), Buffer.from('\r\n\x1e')]);
  writeFileSync(join(host.folder, 'data'), bytes);
  const { output } = await run('cat data', { encoding: 'hex' });
  expect(output === bytes.toString('hex')).toBe(true);
});

test('the marks are found however the stream is cut', () => {
  const script = scriptFor('', false);
  const own = `a\x1e${script.endMark.slice(0, 9)}b`;
  const stream = Buffer.from(`noise${script.readyMark}${own}${script.endMark}042\nlate`);
  fc.assert(
    fc.property(fc.array(fc.nat(stream.length), { maxLength: 40 }), (cuts) => {
      let seen = '';
      const add = (part) => (seen += part);
      const frame = new Frame(script, { ready: () => add('<'), output: add, exit: add });
      [0, ...cuts.sort((a, b) => a - b)].forEach((at, index) =>
        frame.write(stream.subarray(at, cuts[index])),
      );
      expect(seen).toBe(`<${own}42`);
    }),
  );
});

test('an account without a shell is named, and nothing starts', async () => {
  const { run } = await connect({ shell: shellAfter('echo Not available; exit 1') });
  await expect(run('true')).rejects.toThrow(/did not start on web.*Not available/);
});

test('a command that cannot arrive whole is refused', async () => {
  const { run } = await connect();
  await expect(run('echo a\0b')).rejects.toThrow('NUL');
  await expect(run(`: ${'x'.repeat(140_000)}`)).rejects.toThrow('too long');
  expect(await run(`: ${'x'.repeat(127_998)}`)).toEqual({ code: 0, output: '' });
});

test('there is no terminal and no input, and pagers and editors give up', async () => {
  const { run } = await connect();
  const { output } = await run('tty; read x; echo $? $PAGER $EDITOR; cat');
  expect(output).toBe('not a tty\n1 cat false\n');
});

test.runIf(which('vim'))('Vim is not waited for', async () => {
  const { run } = await connect();
  const { code, cut } = await run('vim note');
  expect(cut ?? code).toBeOneOf(['needs-terminal', 1]);
});

test('a background job does not hold the result up, and lives on', async () => {
  const { host, run } = await connect({ server: ['MaxSessions 1'] });
  const job =
    'until [ -e go ]; do sleep 0.1; done; for n in 1 2 3; do echo $n; sleep 0.1; done; touch end';
  expect(await run(`(${job}) & echo done`)).toEqual({ code: 0, output: 'done\n' });
  await run('touch go');
  await expect.poll(() => existsSync(join(host.folder, 'end')), PATIENT).toBe(true);
});

test.each(['Stop', 'closing Belay'])('%s ends the whole tree', async (how) => {
  const { client, run } = await connect();
  const { command, count } = sleeper();
  const stop = new AbortController();
  const tree = `(${command} &); (trap '' TERM; env -i ${command}) & set -m; (env -i ${command} &); ${command}`;
  const running = run(tree, { signal: stop.signal });
  await expect.poll(count, PATIENT).toBe(4);
  if (how === 'Stop') stop.abort();
  else await client.connections.close();
  expect(await running).toMatchObject({ cut: 'stopped' });
  await expect.poll(count, PATIENT).toBe(0);
});

test.runIf(which('setsid'))('a time-out ends a command, and spares the others', async () => {
  const { run } = await connect();
  const { command, count } = sleeper();
  const other = run('until [ -e go ]; do sleep 0.1; done; echo alive');
  const result = await run(`(setsid ${command} &); echo begun; ${command}`, { seconds: 2 });
  expect(result).toEqual({ cut: 'timed-out', output: 'begun\n' });
  await expect.poll(count, PATIENT).toBe(0);
  await run('touch go');
  expect(await other).toEqual({ code: 0, output: 'alive\n' });
});

test('a server killed mid-command gives "lost", and the command is not run again', async () => {
  const { host, run } = await connect();
  const result = await run('echo x >> runs; echo begun; sleep 30', { onText: () => host.kill() });
  expect(result).toEqual({ cut: 'lost', output: 'begun\n' });
  await host.restart();
  expect(await run('cat runs')).toEqual({ code: 0, output: 'x\n' });
});

const QUICK = ['ServerAliveInterval 1', 'ServerAliveCountMax 2'];

test('a link that goes silent gives "lost", and a quiet command does not', async () => {
  const { host, run } = await connect({ config: QUICK });
  const result = await run('sleep 4; echo awake; sleep 30', { onText: () => host.freeze() });
  expect(result).toEqual({ cut: 'lost', output: 'awake\n' });
});

test('a ServerAliveCountMax that means "never" does not drop the link at once', async () => {
  const config = ['ServerAliveInterval 60', 'ServerAliveCountMax 999999'];
  const { run } = await connect({ config });
  expect(await run('sleep 0.1; echo done')).toEqual({ code: 0, output: 'done\n' });
});

test('a connection that died while idle is replaced before the command starts', async () => {
  const { host, run } = await connect({ config: QUICK });
  host.freeze();
  host.thawListener();
  expect(await run('echo x >> runs; cat runs')).toEqual({ code: 0, output: 'x\n' });
  expect(host.signIns()).toBe(2);
});

test('more commands than MaxSessions share one connection', async () => {
  const { host, run } = await connect({ server: ['MaxSessions 2'] });
  const numbers = Array.from({ length: 12 }, (_, n) => `${n}`);
  const results = await Promise.all(numbers.map((n) => run(`sleep 0.1; printf ${n}`)));
  expect(results.map(({ output }) => output)).toEqual(numbers);
  expect(host.signIns()).toBe(1);
});

test('SFTP is shared, and gives way where there is one session only', async () => {
  const { host, connection, run } = await connect({ server: ['MaxSessions 1'] });
  const write = async (text) => {
    const sftp = await connection.sftp();
    await promisify(sftp.writeFile.bind(sftp))('note', text);
  };
  await write('one');
  expect(await connection.sftp()).toBe(await connection.sftp());
  expect((await run('cat note')).output).toBe('one');
  await write('two');
  expect(readFileSync(join(host.folder, 'note'), 'utf8')).toBe('two');
});

test('a command waits for a slow reader', async () => {
  const { host, run } = await connect();
  const stream = Promise.withResolvers();
  const running = run('head -c 30000000 /dev/zero; touch end', { onOutput: stream.resolve });
  const output = await stream.promise;
  await sleep(1000);
  expect(existsSync(join(host.folder, 'end'))).toBe(false);
  let bytes = 0;
  output.on('data', (chunk) => (bytes += chunk.length));
  expect([(await running).code, bytes]).toEqual([0, 30e6]);
});

test('the recorder notes a command and does not run it', async () => {
  const { host, run } = await connect({ recorder: true });
  const command = `touch 'a b'\necho ''`;
  expect(await run(command, { sudo: { group: { name: 'web', hosts: [] } } })).toEqual({
    code: 0,
    output: '',
  });
  expect(host.commands()).toEqual([command]);
  expect(existsSync(join(host.folder, 'a b'))).toBe(false);
});
