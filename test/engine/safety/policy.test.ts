// Commands here are only rated. Nothing in this file can run one.
import { describe, expect, test } from 'vitest';
import { configSchema } from '../../../src/engine/config/schema.ts';
import { restricts } from '../../../src/engine/safety/rules.ts';
import { localSurroundings } from '../../../src/engine/sources/files/surroundings.ts';
import { assessCommand } from '../../../src/engine/sources/shell/assess.ts';
import { Gate } from '../../../src/engine/tools/gate.ts';
import { tempFolder } from '../../rigs/folders.ts';

async function judge(command, { shell = 'bash', restricted = false, ...settings } = {}) {
  const folders = [tempFolder()];
  const config = configSchema.parse(settings);
  const gate = new Gate({
    config,
    folders,
    rules: { list: async () => [] },
    restricted: () => restricted,
  });
  const action = await assessCommand(command, folders[0], localSurroundings({ folders }), shell);
  const { ruling, patterns } = await gate.judge('run_command', command, action);
  return { ...ruling, patterns };
}

const decision = async (...args) => (await judge(...args)).decision;

test.each([
  ['df -h', 'safe', ['ask', 'run', 'run']],
  ['npm test', 'medium', ['ask', 'ask', 'run']],
  ['rm -rf build', 'high', ['ask', 'ask', 'ask']],
  ['reboot', 'critical', ['ask', 'ask', 'ask']],
  ['rm -rf /', 'refused', ['refuse', 'refuse', 'refuse']],
])('%s is %s, and in the three modes %j', async (command, level, decisions) => {
  expect((await judge(command)).rating.level).toBe(level);
  const modes = ['strict', 'balanced', 'permissive'];
  expect(await Promise.all(modes.map((safety) => decision(command, { safety })))).toEqual(
    decisions,
  );
});

describe('a rule that allows', () => {
  const permissions = { allow: ['npm test *', 'make', 'bash scripts/*'] };

  test.each([
    'npm test',
    'npm test -- -t "a b"',
    'cd . && npm test 2>&1 | tail -5',
    'timeout 60 npm test',
    'make && npm test',
    'bash scripts/a.sh',
  ])('runs %j', async (command) =>
    expect(await judge(command, { permissions })).toMatchObject({ decision: 'run', by: 'rule' }),
  );

  test.each([
    'npm test && touch x',
    'npm test\ntouch x',
    'npm test $(touch x)',
    'npm test `touch x`',
    'npm test > app.conf',
    'NODE_OPTIONS=--require=./x.js npm test',
    'env NODE_OPTIONS=x npm test',
    'sh -c "npm test; touch x"',
    'sudo npm test',
    './npm test',
    'npm testx',
    'npm $X',
    'make install',
    'bash scripts/../../x.sh',
    'docker exec web npm test',
    'npm() { touch x; }; npm test',
  ])('does not stretch to %j', async (command) => {
    expect(await decision(command, { permissions })).toBe('ask');
  });

  test.each([
    ['rm -rf build', 'rm -rf build', 'run'],
    ['rm -rf build', 'rm -rf build && make', 'ask'],
    ['rm -rf build', 'cd app && rm -rf build', 'run'],
    ['rm -rf build', 'cd /srv && rm -rf build', 'ask'],
    ['chmod 777 a/*', 'chmod 777 a/..', 'ask'],
    ['cp *', 'cp a b', 'run'],
    ['cp *', 'cp ~/notes.txt b', 'ask'],
    ["'run_command'", 'make', 'ask'],
    ['sudo systemctl restart nginx', 'sudo systemctl restart nginx', 'run'],
    ['git *', 'git commit -m x', 'run'],
    ['git *', 'git reset --hard', 'ask'],
    ['cat *', 'cat .env', 'ask'],
    ['run_command', 'make > log.txt', 'run'],
    ['*', 'rm -rf build', 'ask'],
    ['reboot', 'reboot', 'ask'],
    ['rm -rf /', 'rm -rf /', 'refuse'],
    ['*', 'rm -rf ~', 'refuse'],
  ])('%j makes %j %s', async (pattern, command, expected) => {
    expect(await decision(command, { permissions: { allow: [pattern] } })).toBe(expected);
  });
});

describe('a rule that denies', () => {
  const settings = { safety: 'permissive', permissions: { allow: ['git *'], deny: ['git push'] } };

  test.each([
    'git push',
    'git -C . push origin main',
    'ls && env A=1 /usr/bin/git push',
    'sh -c "git  pu\'sh\'"',
    'echo $(git push)',
    'Git.exe push',
  ])('refuses %j, whatever allows it', async (command) =>
    expect(await judge(command, settings)).toMatchObject({ decision: 'refuse', rule: 'git push' }),
  );

  test('asks where the words are not known yet, and leaves others alone', async () => {
    expect(await decision('git $(cat verb)', settings)).toBe('ask');
    expect(await decision('uv run git push', settings)).toBe('ask');
    expect(await decision('git status', settings)).toBe('run');
    expect(await decision('echo git push', settings)).toBe('run');
  });

  test.each([
    ['rm -rf', 'rm -fr a', 'refuse'],
    ['rm -rf', 'rm -r a -f', 'refuse'],
    ['rm -rf', 'rm -f a', 'ask'],
    ['kubectl get --namespace prod', 'kubectl get pods --namespace=prod', 'refuse'],
    ['git push --force origin', 'git push origin --force', 'refuse'],
    ['find -delete', 'find . -maxdepth 1 -ls', 'run'],
  ])('%j, however its flags are spelled, makes %j %s', async (pattern, command, expected) => {
    expect(await decision(command, { permissions: { deny: [pattern] } })).toBe(expected);
  });

  test.each([
    ['edit_file *.lock', 'yes'],
    ['edit_file app/', 'yes'],
    ['edit_file app/web', 'yes'],
    ['edit_file web/*.lock', undefined],
    ['edit_file srv', undefined],
  ])('%j is held against app/web/yarn.lock: %s', (pattern, expected) => {
    const call = {
      tool: 'write_file',
      level: 'low',
      paths: ['/srv/app/web/yarn.lock', 'app/web/yarn.lock'],
    };
    expect(restricts(pattern, call)).toBe(expected);
  });
});

test('a rule that asks beats the mode, and offers no "always allow"', async () => {
  const ruling = await judge('kubectl get pods', { permissions: { ask: ['kubectl'] } });
  expect(ruling).toMatchObject({
    decision: 'ask',
    patterns: undefined,
    rating: { reason: { code: 'rule-asks' } },
  });
});

test.each([
  ['npm test -- --watch=false | tail', ['npm test *']],
  ['node "my script.js" $(date)', undefined],
  ['node "my script.js" "*"', ["node 'my script.js' '*'"]],
  ['node "a;make"', ["node 'a;make'"]],
  ['run_command', ["'run_command'"]],
  ['sort --new a', ['sort --new a']],
  ['npm test > out.txt', undefined],
  ['rm -rf build', undefined],
  ['reboot', undefined],
])('"always allow" for %j offers %j', async (command, patterns) => {
  expect((await judge(command)).patterns).toEqual(patterns);
});

test('under PowerShell every command asks, and a catastrophe is still refused', async () => {
  const settings = { shell: 'PowerShell', safety: 'permissive', permissions: { allow: ['ls *'] } };
  expect(await decision('ls', settings)).toBe('ask');
  expect(await decision('rm -rf /', settings)).toBe('refuse');
});

test('in Restricted Mode no command runs', async () => {
  expect(await decision('git status', { restricted: true })).toBe('refuse');
});
