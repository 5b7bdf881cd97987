// Commands really run here, so all are harmless, except on hosts that only record them.
import { appendFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { endingOf } from '../../../../src/engine/sources/ssh/execute/endings.ts';
import { startEngine } from '../../../rigs/engine.ts';
import { ssh, startOnHosts } from '../../../rigs/ssh-engine.ts';
import { canIsolate, startHosts } from '../../../rigs/sshd.ts';

const WEB = ['web-1', 'web-2', 'web-3'];
const declared = (model) => model.requests.at(-1).tools.map((tool) => tool.function.name);

describe('which hosts the model can reach', () => {
  test('none until some are picked, and then only those', async () => {
    const hosts = await startHosts(['web-1', 'db'], { recorder: true });
    const { belay, chat, model, conversations } = await startEngine();
    const turn = async (text, names, calls) => {
      model.script({ calls }, { text: 'Done.' });
      await chat.turn(text, { targets: names && (await belay.hosts.pick(names)) });
      return chat.all('result').at(-1);
    };

    expect((await turn('one', undefined, [ssh('df', ['db'])])).message).toContain('no tool named');
    expect(declared(model)).not.toContain('ssh_execute');

    const { message } = await turn('two', ['web-*'], [ssh('df', ['web-1', 'db'])]);
    expect(message).toBe('The user has not picked "db". The hosts are: web-* (web-1).');
    expect(await turn('three', undefined, [ssh('df')])).toMatchObject({ success: true });
    const { targets } = await conversations.standing(chat.id);
    expect(targets).toEqual([{ name: 'web-*', hosts: ['web-1'] }]);

    await turn('four', [], [ssh('uptime', ['web-1'])]);
    expect(declared(model)).not.toContain('ssh_execute');
    expect(hosts.map((host) => host.commands())).toEqual([['df'], []]);
    expect(chat.all('prefix')).toHaveLength(3);
  });

  test('a group joins patterns and hosts, and a name that fits nothing is named', async () => {
    await startHosts(['web-1', 'db'], { recorder: true });
    const groups = { 生产: ['WEB-*', 'web-1', 'deploy@127.0.0.1:1'] };
    const { belay } = await startEngine({ settings: { ssh: { groups } } });
    expect(await belay.hosts.pick(['生产', 'db'])).toEqual([
      { name: '生产', hosts: ['web-1', 'deploy@127.0.0.1:1'] },
      { name: 'db', hosts: ['db'] },
    ]);
    for (const name of ['cache-*', '-oProxyCommand=x', 'a b', '']) {
      await expect(belay.hosts.pick([name])).rejects.toThrow(`"${name}" matches no host`);
    }
  });
});

describe('a read', () => {
  test('runs unasked, and tells of the outlier first and of equal hosts once', async () => {
    const { chat, begin, told, put } = await startOnHosts(WEB);
    put(0, 'state.txt', 'healthy\n');
    put(2, 'state.txt', 'healthy\n');
    await begin(ssh('cat state.txt'));
    expect(await told()).toBe(
      '[web-2: exit code 1]\ncat: state.txt: No such file or directory\n[web-1, web-3: exit code 0]\nhealthy',
    );
    expect(chat.all('approval')).toEqual([]);
    expect(chat.all('host').filter(({ sameAs }) => sameAs)).toHaveLength(1);
  });

  test('keeps apart what only reads alike, and says how to read GBK', async () => {
    const { chat, begin, told, put } = await startOnHosts(['web-1', 'web-2']);
    // 正常 and 故障 in GBK.
    put(0, 'gbk', Buffer.from('d5fdb3a3', 'hex'));
    put(1, 'gbk', Buffer.from('b9cad5cf', 'hex'));
    put(0, 'conf', 'on\r\n');
    put(1, 'conf', 'on\n');
    await begin(ssh('cat gbk'), ssh('cat gbk | iconv -f gb18030 -t utf-8'), ssh('cat conf'));
    await told();
    const [conf, converted, raw] = chat
      .all('result')
      .toSorted((a, b) => b.call.localeCompare(a.call));
    expect(raw.message).toMatch(/^\[web-1: .*iconv[^]*\[web-2: .*iconv/);
    expect(converted.message).toBe('[web-1: exit code 0]\n正常\n[web-2: exit code 0]\n故障');
    expect(conf.message).toMatch(/^\[web-1: .*line endings\]\n\[web-2: exit code 0\]\non$/);
  });

  test('is not held up by a host that is dead or silent', async () => {
    const { chat, hosts, begin, told } = await startOnHosts(WEB);
    hosts[0].freeze();
    await begin(ssh('echo up', ['web-1', 'web-3']));
    const ended = () => chat.all('host').filter(({ state }) => state !== 'running');
    await expect.poll(ended, { timeout: 8000 }).toMatchObject([{ host: 'web-3', output: 'up\n' }]);
    hosts[0].kill();
    expect(await told()).toMatch(/^\[web-1: not run\]\n.+\n\[web-3: exit code 0\]\nup$/);
  });

  test('shows its output live, masked, and ends at its time-out', async () => {
    const { chat, begin, told, put } = await startOnHosts(['web-1']);
    const token = `ghp_${'a1B2'.repeat(9)}`;
    put(0, 'app.log', `sent ${token}\n${'more\n'.repeat(200)}`);
    await begin(ssh('tail -n 300 -f app.log', ['web-1'], { timeout: 3 }));
    expect(await told()).toMatch(/^\[web-1: ended after 3 s\]\nsent .*\[secret:/);
    expect(chat.all('host')).toContainEqual(
      expect.objectContaining({ state: 'running', output: expect.stringContaining('sent') }),
    );
    expect(JSON.stringify(chat.events)).not.toContain(token);
  });
});

describe('a change', () => {
  async function tried(options, command = 'touch done') {
    const rig = await startOnHosts(WEB, options);
    await rig.begin(ssh(command));
    const first = await rig.chat.next('approval');
    expect(first.proposal).toMatchObject({ command, hosts: WEB });
    expect(first.rating.reason.args.path).toBe('~/done');
    expect(rig.having('done')).toEqual([]);
    await rig.chat.answer(first);
    const next = await rig.chat.next('approval');
    expect(next.proposal).toMatchObject({ triedOn: 'web-1', hosts: ['web-2', 'web-3'] });
    expect(rig.having('done')).toEqual(['web-1']);
    return { ...rig, next };
  }

  const allowed = (command) =>
    startOnHosts(WEB, { settings: { permissions: { allow: [`ssh_execute ${command}`] } } });

  test('goes to one host, waits for Continue, and then takes the rest', async () => {
    const { chat, next, told, having, conversations } = await tried();
    await chat.answer(next);
    expect(await told()).toMatch(/Changed: web-1\.[^]*\[web-2, web-3: exit code 0\]$/);
    expect(having('done')).toEqual(WEB);
    await expect
      .poll(() => conversations.audit({}))
      .toMatchObject([
        { hosts: 'web-1', decidedBy: 'user', outcome: 'succeeded' },
        { hosts: 'web-2 web-3', decidedBy: 'user', outcome: 'succeeded' },
      ]);
  });

  test('leaves the rest untouched when the user does not continue', async () => {
    const { chat, next, told, having } = await tried();
    await chat.answer(next, { approved: false });
    expect(await told()).toMatch(
      /Changed: web-1\. Untouched so far: web-2, web-3\.[^]*rejected the rest.*\n\[Halted\. Changed: web-1\. Untouched: web-2, web-3\.\]$/,
    );
    expect(having('done')).toEqual(['web-1']);
  });

  test('still waits for Continue after a reload, and does not repeat the first host', async () => {
    const { belay, chat, next, told, having, openWindow } = await tried({}, 'mkdir done');
    await belay.close();
    const reopened = await (await openWindow()).open(chat.id);
    await reopened.resume();
    await reopened.answer(next);
    expect(await told(reopened)).toMatch(/Changed: web-1\.[^]*\[web-2, web-3: exit code 0\]$/);
    expect(having('done')).toEqual(WEB);
  });

  test('is the user’s version on every host, once they have edited it', async () => {
    const { chat, begin, told, having } = await startOnHosts(WEB);
    await begin(ssh('touch theirs'));
    await chat.answer(await chat.next('approval'), { approved: true }, 'touch mine');
    const next = await chat.next('approval');
    expect(next.proposal).toMatchObject({ command: 'touch mine', triedOn: 'web-1' });
    await chat.answer(next);
    expect(await told()).toMatch(/^\[The user changed the command to: touch mine\]\n\[web-1:/);
    expect([having('mine'), having('theirs')]).toEqual([WEB, []]);
  });

  test.each([
    [0, 'May be partly changed: web-1. Untouched: web-2, web-3.', []],
    [1, 'Changed: web-1. May be partly changed: web-2. Untouched: web-3.', ['web-1']],
  ])('halts at a failure on host %i', async (failing, account, changed) => {
    const command = 'mkdir lock && touch done';
    const { chat, begin, told, put, having } = await allowed(command);
    put(failing, 'lock', '');
    await begin(ssh(command));
    expect(await told()).toContain(`[Halted. ${account}]`);
    expect([having('done'), chat.all('approval')]).toEqual([changed, []]);
  });

  test('halts when a server dies under it, and is not run again', async () => {
    const command = 'touch begun; sleep 20';
    const { hosts, begin, told, having } = await allowed(command);
    await begin(ssh(command));
    await expect.poll(() => having('begun'), { timeout: 20_000 }).toEqual(['web-1']);
    hosts[0].kill();
    expect(await told()).toMatch(/outcome unknown[^]*changed: web-1\. Untouched: web-2, web-3/);
    expect([having('begun'), hosts[0].signIns()]).toEqual([['web-1'], 1]);
  });

  test('says how far it got when it is stopped', async () => {
    const command = 'touch begun; if [ -e slow ]; then sleep 20; fi';
    const { chat, begin, put, having } = await allowed(command);
    put(1, 'slow', '');
    await begin(ssh(command));
    await expect.poll(() => having('begun'), { timeout: 20_000 }).toHaveLength(2);
    await chat.stop();
    expect(await chat.next('result')).toMatchObject({
      cut: 'stopped',
      message: expect.stringContaining('May be partly changed: web-2. Untouched: web-3.'),
    });
  });

  test('says so too when the host does not answer Stop', async () => {
    const command = 'touch begun; if [ -e slow ]; then sleep 20; fi';
    const { chat, hosts, begin, put, having } = await allowed(command);
    put(1, 'slow', '');
    await begin(ssh(command));
    await expect.poll(() => having('begun'), { timeout: 20_000 }).toHaveLength(2);
    hosts[1].freeze();
    await chat.stop();
    expect((await chat.next('result')).message).toMatch(
      /may still be running[^]*Changed: web-1\. May be partly changed: web-2\. Untouched: web-3\./,
    );
    hosts[1].kill();
  });

  test('does not reach a host that the user has dropped meanwhile', async () => {
    const { belay, chat, next, told, having } = await tried();
    await chat.send('not web-3', { targets: await belay.hosts.pick(['web-1', 'web-2']) });
    await chat.answer(next);
    expect(await told()).toMatch(/no longer has web-3[^]*Changed: web-1, web-2\. Untouched: web-3/);
    expect(having('done')).toEqual(['web-1', 'web-2']);
  });

  test('reaches no machine twice, whatever names it and its group have', async () => {
    const { chat, hosts, begin, told } = await startOnHosts(['replica', 'db'], {
      pick: ['db', 'twin'],
      hostOptions: { recorder: true },
      settings: {
        ssh: { groups: { db: ['replica', 'db'] } },
        permissions: { allow: ['ssh_execute touch done'] },
      },
    });
    const twin = `Host twin\nHostName 127.0.0.1\nPort ${hosts[0].port}\n`;
    appendFileSync(join(homedir(), '.ssh/config'), twin);
    await begin(ssh('touch done'), ssh('touch done', ['db']));
    await told();
    expect(chat.all('result')[0].message).toMatch(/replica and twin .* \["replica","db"\]$/);
    expect(hosts.map((host) => host.commands())).toEqual([['touch done'], ['touch done']]);
  });

  test('that is a catastrophe reaches no host', async () => {
    const { chat, hosts, begin, told } = await startOnHosts(['web-1'], {
      hostOptions: { recorder: true },
      settings: { safety: 'permissive', permissions: { allow: ['ssh_execute'] } },
    });
    await begin(ssh('sudo rm -rf ~'));
    expect(await told()).toContain('Refused');
    expect([chat.all('approval'), hosts[0].commands()]).toEqual([[], []]);
  });
});

test.each([
  [{ cut: 'needs-terminal' }, '', 'ended, because an editor waited for keys'],
  [{ code: 1 }, 'Enter password: ', 'exit code 1'],
])('a command that wants a terminal fails with advice: %o', (exit, tail, start) => {
  expect(endingOf(exit, { command: 'x', seconds: 1 }, { tail })).toMatchObject({
    state: 'failed',
    words: expect.stringContaining(`${start}. Commands get no terminal`),
  });
});

test.runIf(canIsolate)('one grant and one password cover a group’s reads as root', async () => {
  const password = 'correct horse 电池';
  const asked = [];
  const { chat, model, begin, told } = await startOnHosts(['web-1', 'web-2'], {
    pick: ['web-*'],
    hostOptions: { account: { password, sudo: 'password' } },
    signIn: { askSecret: async (request) => asked.push(request) && password },
  });
  await begin(ssh('sudo whoami'), ssh('sudo id -u'), ssh('sudo touch done'));
  await chat.answer(await chat.next('approval'), { approved: true, readAsRoot: true });
  const change = await chat.next('approval');
  expect(change.proposal.command).toBe('sudo touch done');
  await chat.answer(change, { approved: false });
  await told();

  expect(chat.all('result').slice(0, 2)).toMatchObject([
    { message: '[web-1, web-2: exit code 0]\nroot' },
    { message: '[web-1, web-2: exit code 0]\n0' },
  ]);
  expect(asked).toMatchObject([{ kind: 'sudo', subject: 'web-*' }]);
  expect(JSON.stringify([chat.events, model.requests])).not.toContain(password);
});
