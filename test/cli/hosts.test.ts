// `belay run` reaches real hosts here, so the model asks for harmless commands only.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cliProject } from '../rigs/cli.ts';
import { ssh } from '../rigs/ssh-engine.ts';
import { canIsolate, startHosts } from '../rigs/sshd.ts';

const DONE = { text: 'Done.' };
const touched = (hosts) => hosts.map(({ folder }) => existsSync(join(folder, 'done')));

test('--host reads unasked, and changes only with --allow', async () => {
  const hosts = await startHosts(['web-1', 'web-2']);
  const { model, run } = await cliProject();
  model.script({ calls: [ssh('echo up'), ssh('touch done')] }, DONE);
  const { code, events } = await run(['run', '--json', '--host', 'web-*', 'go']);
  expect(events().filter(({ type }) => type === 'result')).toMatchObject([
    { message: '[web-1, web-2: exit code 0]\nup' },
    { cut: 'rejected' },
  ]);
  expect([code, touched(hosts)]).toEqual([3, [false, false]]);

  model.script({ calls: [ssh('touch done')] }, DONE);
  expect((await run(['run', '--host', 'web-*', '--allow', 'touch done', 'go'])).code).toBe(0);
  expect(touched(hosts)).toEqual([true, true]);
});

test('a pattern that fits no host is bad usage', async () => {
  const { model, run } = await cliProject();
  expect(await run(['run', '--host', 'cache-*', 'go'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('"cache-*" matches no host'),
  });
  expect(model.requests).toEqual([]);
});

test('with no terminal, an unknown host key is refused', async () => {
  const [host] = await startHosts(['web-1'], { known: false, recorder: true });
  const { model, run } = await cliProject();
  model.script({ calls: [ssh('df')] }, DONE);
  const { code, stderr } = await run(['run', '--host', 'web-1', 'go']);
  expect(stderr).toMatch(/web-1: unreachable\n.*key[^]*no terminal to ask on/);
  expect([code, host.signIns()]).toEqual([3, 0]);
});

test('says where the old text of an edited file is', async () => {
  const [host] = await startHosts(['web-1']);
  const path = join(host.folder, 'site.conf');
  writeFileSync(path, 'listen 80\r\n');
  const { model, run } = await cliProject();
  const edits = [{ old: '80', new: '81' }];
  const file = { host: 'web-1', path };
  model.script(
    { calls: [['read_file', file]] },
    { calls: [['edit_file', { ...file, edits }]] },
    DONE,
  );
  const { stderr } = await run([
    'run',
    '--host',
    'web-1',
    '--allow',
    `edit_file@web-1 ${path}`,
    'go',
  ]);
  const [, kept] = /The old text of .* is in (.*)/.exec(stderr);
  expect([path, kept].map((each) => readFileSync(each, 'utf8'))).toEqual([
    'listen 81\r\n',
    'listen 80\r\n',
  ]);
});

test.runIf(canIsolate)(
  'a terminal asks about keys and the password, and only then Continue',
  async () => {
    const password = 'two words';
    const hosts = [
      ...(await startHosts(['web-1'])),
      ...(await startHosts(['web-2'], { known: false, key: false, account: { password } })),
    ];
    const { model, startOnTerminal } = await cliProject();
    model.script({ calls: [ssh('touch done')] }, DONE);
    const cli = startOnTerminal(['run', '--host', 'web-*', 'go']);
    await cli.answer('Run on web-1, web-2', 'y');
    await cli.answer('SHA256:', 'yes', 'trust them: ');
    await cli.prints('Password for');
    expect(touched(hosts)).toEqual([false, false]);
    await cli.answer('Password for', password, ': ');
    await cli.answer('It succeeded on web-1. Continue on web-2', 'y');
    const { code, stdout } = await cli.ended;
    expect([code, touched(hosts)]).toEqual([0, [true, true]]);
    expect(stdout).not.toContain(password);
  },
);
