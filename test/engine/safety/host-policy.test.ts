// Commands here are only rated. Nothing in this file can run one.
import { describe, expect, test } from 'vitest';
import { configSchema } from '../../../src/engine/config/schema.ts';
import { rateCommand } from '../../../src/engine/safety/commands/rate.ts';
import { ELSEWHERE } from '../../../src/engine/safety/elsewhere.ts';
import { Gate } from '../../../src/engine/tools/gate.ts';

/** Without `hosts`, the command is a local one. */
async function judge(command, hosts, { rootHosts = [], ...settings } = {}) {
  const gate = new Gate({
    config: configSchema.parse(settings),
    folders: [],
    rules: { list: async () => [] },
    restricted: () => false,
    conversation: { id: 'one', grants: { rootHosts, fetchHosts: [] } },
  });
  const { parts, ...rating } = rateCommand(command, ELSEWHERE.home, ELSEWHERE);
  const action = { rating, parts, proposal: { kind: 'command', command, cwd: '~', hosts } };
  const { ruling, ...offers } = await gate.judge(
    hosts ? 'ssh_execute' : 'run_command',
    command,
    action,
  );
  return { ...ruling, ...offers };
}

const decision = async (...args) => (await judge(...args)).decision;

test.each([
  ['npm test *', undefined, 'run'],
  ['npm test *', ['web-1'], 'ask'],
  ['*', ['web-1'], 'ask'],
  ['ssh_execute npm test *', ['web-1', 'db'], 'run'],
  ['ssh_execute npm test *', undefined, 'ask'],
  ['ssh_execute@web-* npm test *', ['web-1', 'WEB-2'], 'run'],
  ['ssh_execute@web-* npm test *', ['web-1', 'db'], 'ask'],
  ['ssh_execute@web-1 npm test *', ['root@web-1'], 'ask'],
  ['ssh_execute@db,deploy@web-1:22 npm test *', ['db', 'deploy@web-1:22'], 'run'],
  ['*@web-1 npm test *', undefined, 'ask'],
])('allowing %j, a change on %j will %s', async (pattern, hosts, expected) => {
  expect(await decision('npm test', hosts, { permissions: { allow: [pattern] } })).toBe(expected);
});

test.each([
  ['df', ['web-1'], 'refuse'],
  ['ssh_execute@db-* df', ['web-1', 'root@db-1:2222'], 'refuse'],
  ['ssh_execute@db-*', ['db-1'], 'refuse'],
  ['ssh_execute@db-* df', ['web-1'], 'run'],
  ['ssh_execute df', undefined, 'run'],
])('denying %j, a read on %j will %s', async (pattern, hosts, expected) => {
  expect(await decision('df -h', hosts, { permissions: { deny: [pattern] } })).toBe(expected);
});

test('a rule that spells out a high risk allows it on its hosts', async () => {
  const permissions = { allow: ['ssh_execute@web-* sudo systemctl reload nginx'] };
  expect(await decision('sudo systemctl reload nginx', ['web-1'], { permissions })).toBe('run');
  expect(await decision('sudo systemctl stop nginx', ['web-1'], { permissions })).toBe('ask');
});

test('"always allow" names the hosts that were asked about', async () => {
  expect((await judge('npm test', ['web-1', 'web-2'])).patterns).toEqual([
    'ssh_execute@web-1,web-2 npm test *',
  ]);
});

test.each([[['db-1']], [['web-1', 'root@DB-1:2222']], [['10.0.0.5']]])(
  'a host that is pinned to strict mode asks about a read, on %j',
  async (hosts) => {
    const ssh = { strict: ['db-*', 'prod'], groups: { prod: ['deploy@10.0.0.5'] } };
    expect(await judge('df -h', hosts, { ssh, safety: 'permissive' })).toMatchObject({
      decision: 'ask',
      by: 'strict',
    });
    expect(await decision('df -h', ['web-1'], { ssh })).toBe('run');
  },
);

describe('reading as root', () => {
  const rootHosts = ['web-1'];

  test.each(['sudo tail /var/log/nginx/error.log', 'sudo nginx -t 2>&1 | tail; sudo ss -tlnp'])(
    'is offered for %j, and then covers it',
    async (command) => {
      expect(await judge(command, ['web-1'])).toMatchObject({ decision: 'ask', offersRoot: true });
      expect(await judge(command, ['web-1'], { rootHosts })).toMatchObject({
        decision: 'run',
        by: 'grant',
      });
      expect(await decision(command, ['web-1', 'db'], { rootHosts })).toBe('ask');
      expect(await decision(command, undefined, { rootHosts })).toBe('ask');
      expect(await decision(command, ['web-1'], { rootHosts, ssh: { strict: ['web-1'] } })).toBe(
        'ask',
      );
    },
  );

  test.each([
    'sudo cat /etc/shadow',
    'sudo touch /x',
    'sudo df > out',
    'sudo df; touch x',
    'sudo -s',
    'sudo -i',
    'sudo -e /etc/hosts',
    'sudoedit /etc/hosts',
    'sudo su',
    'sudo LD_PRELOAD=/tmp/x.so df',
    'sudo $X',
    'sudo ssh db df',
  ])('is not offered for %j, and does not cover it', async (command) => {
    const judged = await judge(command, ['web-1'], { rootHosts });
    expect([judged.decision, judged.offersRoot]).toEqual(['ask', undefined]);
  });
});
