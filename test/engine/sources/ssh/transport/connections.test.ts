import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { sshConfigPath } from '../../../../../src/engine/sources/ssh/config/hosts.ts';
import { Throttle } from '../../../../../src/engine/sources/ssh/transport/throttle.ts';
import { startHosts } from '../../../../rigs/sshd.ts';
import { createClient, PATIENT, run, sleeper } from './client.ts';

const viaSsh = `ProxyCommand ssh -F "${sshConfigPath()}" -W %h:%p gate`;

test('one connection serves all calls, until its settings change', async () => {
  const [a, b] = await startHosts(['a', 'b']);
  const client = createClient();
  await Promise.all([client.run('a', 'true'), client.run('a', 'true')]);
  const running = client.run('a', `until [ -e ${b.folder}/go ]; do sleep 0.1; done`);
  await client.run('a', 'true');
  expect(a.signIns()).toBe(1);

  const config = readFileSync(sshConfigPath(), 'utf8');
  writeFileSync(
    sshConfigPath(),
    `Host a\nPort ${b.port}\nIdentityFile ${b.identityFile}\n${config}`,
  );
  const result = await client.run('a', 'pwd; touch go');
  writeFileSync(sshConfigPath(), config);
  expect(result.output).toBe(`${b.folder}\n`);
  expect((await running).code).toBe(0);
  await expect.poll(a.log, PATIENT).toContain('Disconnected from user');
});

test('dead hosts fail on their own, each with its cause', async () => {
  const [silent] = await startHosts(['silent'], { config: ['ConnectTimeout 4'] });
  const [down] = await startHosts(['down', 'up']);
  silent.freeze();
  down.kill();
  const openings = createClient().open(['silent', 'down', '-bad', 'up']);
  expect(await Promise.race([openings[0], openings[3].then(() => 'up')])).toBe('up');
  await expect(openings[0]).rejects.toThrow(/^silent \(127.0.0.1:\d+\) did not answer within 4 s/);
  await expect(openings[1]).rejects.toThrow(/^down .* refused the connection/);
  await expect(openings[2]).rejects.toThrow('is not a host');
});

test('a chain of jump hosts is shared, and its loss reaches a running command', async () => {
  const gates = await startHosts(['outer', 'inner']);
  const hosts = await startHosts(['a', 'b'], { config: ['ProxyJump outer,inner'] });
  const client = createClient();
  const results = await Promise.all(
    client.open(['a', 'b']).map(async (opening) => run(await opening, 'pwd')),
  );
  expect(results.map(({ output }) => output.trim())).toEqual(hosts.map(({ folder }) => folder));
  expect(gates.map((gate) => gate.signIns())).toEqual([1, 1]);
  expect((await client.run('a', 'echo; sleep 30', { onText: gates[0].kill })).cut).toBe('lost');
  await expect(client.open(['b'])[0]).rejects.toThrow(
    /^b is reached through inner.*outer .* (refused|closed the connection)/,
  );
});

test('a jump host says that it cannot reach a host', async () => {
  await startHosts(['gate']);
  const [host] = await startHosts(['a'], { config: ['ProxyJump gate'] });
  host.kill();
  await expect(createClient().open(['a'])[0]).rejects.toThrow(/gate could not reach a .*refused/);
});

test('eight handshakes share a way at once', async () => {
  const throttle = new Throttle();
  const started = [];
  const handshake = () => new Promise((resolve, reject) => started.push(reject));
  for (let n = 0; n < 20; n++) throttle.run(handshake).catch(() => {});
  expect(started).toHaveLength(8);
  started[0](new Error('dead'));
  await new Promise(setImmediate);
  expect(started).toHaveLength(9);
});

test('a ProxyCommand carries the connection, and its loss is seen', async () => {
  const [gate] = await startHosts(['gate']);
  const [host] = await startHosts(['a'], { config: [viaSsh] });
  const result = await createClient().run('a', 'pwd; sleep 30', { onText: gate.kill });
  expect(result).toEqual({ cut: 'lost', output: `${host.folder}\n` });
});

test('a ProxyCommand that fails is quoted, and one that hangs is ended', async () => {
  const { command, count } = sleeper();
  await startHosts(['missing'], { config: ['ProxyCommand no-such-proxy %h'] });
  await startHosts(['hangs'], {
    config: [`ProxyCommand sh -c '${command}; :'`, 'ConnectTimeout 1'],
  });
  const [missing, hangs] = createClient().open(['missing', 'hangs']);
  await expect(missing).rejects.toThrow(/ProxyCommand said: .*no-such-proxy/);
  await expect(hangs).rejects.toThrow('Check its ProxyCommand');
  await expect.poll(count, PATIENT).toBe(0);
});

function startProgram(body) {
  const source = new URL(
    '../../../../../src/engine/sources/ssh/transport/connections.ts',
    import.meta.url,
  );
  const program = `
    const { Connections } = await import('${source}');
    const connections = new Connections({ log: { info() {}, warn() {} } });
    const { signal } = new AbortController();
    const run = async (opening, command) =>
      (await opening).run({ command, seconds: 600, signal, onOutput: (output) => output.resume() });
    ${body}`;
  const child = spawn(process.execPath, ['--input-type=module', '-e', program], {
    stdio: 'inherit',
  });
  onTestFinished(() => child.kill());
  return child;
}

test('nothing keeps a program alive after close()', async () => {
  const config = ['ConnectTimeout 600', 'ServerAliveInterval 600'];
  const [, silent] = await startHosts(['gate', 'silent'], { config });
  await startHosts(['a'], { config: [...config, 'ProxyJump gate'] });
  await startHosts(['b'], { config: [...config, viaSsh] });
  silent.freeze();
  const child = startProgram(`
    const [, ...openings] = connections.open(['silent', 'a', 'b'], signal);
    for (const opening of openings) await run(opening, 'true'), await (await opening).sftp();
    await connections.close();`);
  expect(await once(child, 'exit')).toEqual([0, null]);
});

test('a command ends when Belay is killed', async () => {
  await startHosts(['a']);
  const { command, count } = sleeper();
  const child = startProgram(`await run(connections.open(['a'], signal)[0], '${command}')`);
  await expect.poll(count, PATIENT).toBe(1);
  child.kill('SIGKILL');
  await expect.poll(count, PATIENT).toBe(0);
});
