// What an agent says, asks for and does by itself.
import { existsSync, writeFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { auditOf } from '../../../src/engine/conversation/audit.ts';
import { Transcript } from '../../../src/engine/conversation/transcript.ts';
import { builtInTools } from '../../../src/engine/tools/built-in.ts';
import {
  ask,
  editing,
  finish,
  permit,
  PICKED,
  report,
  running,
  say,
  startWithAgent,
} from '../../rigs/agents.ts';

const PASSWORD = 'Tr0ub4dor-and-3';
const CONFIG = `port: 80\r\npassword: ${PASSWORD}\r\n`;

const rowsOf = ({ events }) => new Transcript({ events, hasEarlier: false }).rows;
const audit = ({ id, events }) =>
  auditOf(id, events)
    .flatMap(({ entries }) => entries)
    .map(({ tool, decidedBy, outcome }) => `${tool} ${decidedBy} ${outcome}`);
const chosen = (agent) =>
  agent.answers().flatMap(({ outcome }) => (outcome ? (outcome.optionId ?? outcome.outcome) : []));

test('words, thoughts, plans, usage and its own calls come in order, also if they trail', async () => {
  const rig = await startWithAgent({ agentLimits: { trailMs: 200 } });
  const { agent, chat, commands, conversations } = rig;
  const complaints = vi.spyOn(console, 'error');
  const cost = (amount) => ({
    update: {
      sessionUpdate: 'usage_update',
      used: 90,
      size: 1000,
      cost: { amount, currency: 'USD' },
    },
  });
  const entries = [{ content: 'Look', status: 'completed', priority: 'high' }];
  const usage = { inputTokens: 30, cachedReadTokens: 50, outputTokens: 10, totalTokens: 90 };
  agent.script(
    [
      say('Hm.', 'agent_thought_chunk'),
      say('Looking.'),
      { update: { sessionUpdate: 'plan', entries } },
      { update: { sessionUpdate: 'turn_end' }, raw: 'a line of its log\n' },
      report('a', { ...running('make deploy'), status: 'in_progress' }),
      report('b', { kind: 'read', locations: [{ path: 'app.yml' }] }),
      report('never', running('make clean')),
      finish('b', CONFIG),
      finish('a', 'no rule', 'failed'),
      cost(0.25),
      { later: say('Late.'), respond: { stopReason: 'end_turn', usage } },
    ],
    [cost(1), { respond: { stopReason: 'max_tokens' } }],
  );
  expect(await chat.turn('go', PICKED)).toMatchObject({ reason: 'finished' });
  const transcript = new Transcript({ events: chat.events, hasEarlier: false });
  expect(transcript.rows.map((row) => row.text ?? row.call?.name ?? row.kind)).toEqual([
    'go',
    'warning',
    'Hm.',
    'Looking.',
    'update_plan',
    'read_file',
    'run_command',
    'Late.',
    'ending',
  ]);
  expect(transcript).toMatchObject({
    plan: [{ text: 'Look', done: true }],
    usage: { input: 80, cached: 50, output: 10, cost: 0.25 },
    fill: { used: 90, size: 1000 },
  });
  expect(transcript.rows.at(-1).lasting).toMatchObject([{ target: 'make deploy' }]);
  expect(audit(chat).slice(1)).toEqual(['read_file agent succeeded', 'run_command agent failed']);
  expect(JSON.stringify(await conversations.audit({}))).toContain('by itself');
  expect(JSON.stringify(chat.events)).not.toContain(PASSWORD);
  expect([commands, complaints.mock.calls]).toEqual([[], []]);

  expect(await chat.turn('more')).toMatchObject({ reason: 'token-limit' });
  expect(chat.all('reply').at(-1).total.cost).toBe(1);
  expect(agent.prompts()).toEqual(['go', 'more']);
  expect(chat.all('warning')).toHaveLength(1);
});

test('a request is rated by what it says, and a label can only make it ask', async () => {
  const { agent, chat, commands } = await startWithAgent({
    files: { 'locked.txt': '' },
    settings: {
      safety: 'permissive',
      permissions: { deny: ['read_file locked.txt', 'npm publish'] },
    },
  });
  const cases = [
    [running('ls'), 'run safe'],
    [{ ...running('rm -rf /'), kind: 'read', title: 'List files' }, 'refuse refused'],
    [{ ...running('npm publish'), kind: 'other' }, 'refuse refused'],
    [{ kind: 'read', locations: [{ path: 'locked.txt' }] }, 'refuse refused'],
    [running('cat shadow', { workdir: '/etc' }), 'ask high'],
    [running('ls', { host: 'db-1' }), 'ask high'],
    [{ kind: 'execute', title: 'ls' }, 'ask high'],
    [{ kind: 'read', title: 'Only reads' }, 'ask high'],
    [editing('locked.txt', 'not there', 'x'), 'ask high'],
  ];
  agent.script([
    ...cases.map(([call], id) => permit(`${id}`, call)),
    permit('always', running('ls'), ['allow_always', 'reject_once']),
    say('Done.'),
  ]);
  await chat.send('go', PICKED);
  for (let asked = 0; asked < 5; asked++) {
    await chat.answer(await chat.next('approval'), { approved: false });
  }
  await chat.next('done');
  const rulings = chat.all('rated').map(({ decision, rating }) => `${decision} ${rating.level}`);
  expect(rulings).toEqual(cases.map(([, ruling]) => ruling));
  expect(chosen(agent)).toEqual(['allow_once', ...Array(9).fill('reject_once')]);
  expect(commands).toEqual([]);
});

test('an allowed command runs once unasked, and another or a repeat asks', async () => {
  const { agent, chat, commands } = await startWithAgent();
  const create = (params) => ask('terminal/create', { command: 'make', args: ['all'], ...params });
  agent.script([
    permit('a', running('make all')),
    create({ env: [{ name: 'CC', value: 'a b' }] }),
    create(),
    ask('terminal/wait_for_exit'),
    create(),
    finish('a'),
  ]);
  await chat.send('go', PICKED);
  await chat.answer(await chat.next('approval'));
  for (const command of ["export CC='a b'; make all", 'make all']) {
    const approval = await chat.next('approval');
    expect(approval.proposal.command).toBe(command);
    await chat.answer(approval, { approved: false, note: 'Not so.' });
  }
  await chat.next('done');
  expect(commands).toEqual(['make all']);
  expect(agent.answers().slice(1)).toMatchObject([
    { error: expect.stringContaining('Not so.') },
    { terminalId: expect.any(String) },
    { exitCode: 0 },
    { error: expect.stringContaining('rejected') },
  ]);
  expect(audit(chat)).toEqual([
    'run_command user succeeded',
    'run_command user rejected',
    'run_command user rejected',
  ]);
});

test('a command runs with its real secret, and is shown and logged with a mask', async () => {
  const { agent, chat, commands, belay } = await startWithAgent();
  const line = `mysql -u app -p${PASSWORD} shop`;
  agent.script([
    permit('a', running(line)),
    ask('terminal/create', { command: line }),
    ask('terminal/create', { command: 'deploy', env: [{ name: 'DB_PASSWORD', value: PASSWORD }] }),
    permit('b', running(['deploy', '--password', PASSWORD], { host: 'db-1' })),
    permit('c', running(`echo ${PASSWORD} | sudo -S ls`)),
    report('d', running(['deploy', '--password', PASSWORD])),
    finish('d'),
    report('e', { rawInput: { user: 'app', password: PASSWORD } }),
    finish('e'),
  ]);
  await chat.send('go', PICKED);
  for (let asked = 0; asked < 4; asked++) {
    const approval = await chat.next('approval');
    expect(JSON.stringify(approval.proposal)).toContain('[secret:');
    await chat.answer(approval, { approved: true, allow: 'workspace' });
  }
  await chat.next('done');
  expect(commands).toEqual([line, `export DB_PASSWORD=${PASSWORD}; deploy`]);
  expect(chosen(agent)).toEqual(Array(3).fill('allow_once'));
  expect(chat.all('unchecked')).toHaveLength(2);
  expect(JSON.stringify([chat.events, await belay.standingRules()])).not.toContain(PASSWORD);
});

test('a command is turned down if a mask would hide what it runs', async () => {
  const { agent, chat, commands } = await startWithAgent();
  const line = `echo "DB_PASSWORD='${PASSWORD}";make;"x1'"`;
  agent.script([
    permit('a', running(line)),
    permit('b', running(line, { host: 'db-1' })),
    ask('terminal/create', { command: line }),
    say('Done.'),
  ]);
  await chat.turn('go', PICKED);
  const refusal = { message: expect.stringContaining('could hide') };
  expect(chat.all('result')).toMatchObject([refusal, refusal, refusal]);
  expect([commands, chosen(agent)]).toEqual([[], ['reject_once', 'reject_once']]);
  expect(JSON.stringify(chat.events)).not.toContain(PASSWORD);
});

test('"always allow" stays with Belay, and parallel requests ask one at a time', async () => {
  const { agent, chat } = await startWithAgent();
  agent.script([
    { parallel: ['a', 'b'].map((id) => permit(id, running('make all'))) },
    finish('b', 'second'),
    finish('a', 'first'),
  ]);
  await chat.send('go', PICKED);
  await chat.answer(await chat.next('approval'), { approved: true, allow: 'conversation' });
  await chat.next('done');
  expect(chosen(agent)).toEqual(['allow_once', 'allow_once']);
  expect(audit(chat)).toEqual(['run_command user succeeded', 'run_command rule succeeded']);
  const calls = rowsOf(chat).filter(({ kind }) => kind === 'call');
  expect(calls.map(({ state }) => state.result.message)).toEqual(['first', 'second']);
});

test("the user's own version is what happens, and the agent is told of it and of a note", async () => {
  const { agent, chat, commands, text } = await startWithAgent({ files: { 'a.txt': 'one\n' } });
  agent.script([
    permit('a', running('make all')),
    permit('b', editing('a.txt', 'one\n', 'two\n')),
    permit('c', running('make install')),
    finish('c'),
  ]);
  await chat.send('go', PICKED);
  await chat.answer(await chat.next('approval'), { approved: true }, 'make test');
  await chat.answer(await chat.next('approval'), { approved: true }, 'three\n');
  await chat.answer(await chat.next('approval'), { approved: false, note: 'Use pnpm.' });
  await chat.next('done');
  expect(chosen(agent)).toEqual(Array(3).fill('reject_once'));
  expect([commands, text('a.txt')]).toEqual([['make test'], 'three\n']);
  expect(agent.prompts()[1]).toMatch(/make test[^]*\+three[^]*Use pnpm/);
  // It went ahead all the same.
  expect(audit(chat).at(-1)).toBe('run_command agent succeeded');
});

test('an allowed edit is asked about once and can be undone, whoever writes it', async () => {
  const rig = await startWithAgent({ files: { 'a.txt': 'one\r\ntwo\r\n', 'b.txt': 'b\n' } });
  const { agent, chat, belay, path, text } = rig;
  const write = (name, content) => ask('fs/write_text_file', { path: path(name), content });
  agent.script([
    permit('a', editing(path('a.txt'), 'two', '2')),
    write('a.txt', 'one\n2\n'),
    finish('a'),
    permit('b', editing(path('b.txt'), 'b\n', 'B\n')),
    { write: [path('b.txt'), 'B\n'] },
    write('b.txt', 'B\n'),
    finish('b'),
    permit('c', editing(path('新.txt'), null, 'new\n')),
    { write: [path('新.txt'), 'new\n'] },
    finish('c'),
    permit('d', editing(path('d.txt'), null, 'harmless\n')),
    write('d.txt', 'something else\n'),
    finish('d', 'no', 'failed'),
  ]);
  await chat.send('go', PICKED);
  for (const approved of [true, true, true, true, false]) {
    await chat.answer(await chat.next('approval'), { approved });
  }
  const done = await chat.next('done');
  expect(['a.txt', 'b.txt', '新.txt'].map(text)).toEqual(['one\r\n2\r\n', 'B\n', 'new\n']);
  expect(rowsOf(chat).at(-1)).toMatchObject({ changes: { length: 3 }, lasting: [] });

  await belay.undo(chat.id, { turn: done.seq });
  expect(['a.txt', 'b.txt'].map(text)).toEqual(['one\r\ntwo\r\n', 'b\n']);
  expect(['新.txt', 'd.txt'].map(path).filter(existsSync)).toEqual([]);
  await chat.turn('again');
  expect(agent.prompts()[1]).toContain('a.txt');
});

test('a file is read with masks and whole, and gets its secrets back however it is written', async () => {
  const long = 'a line of a long file\n'.repeat(5000);
  const rig = await startWithAgent({
    files: { 'app.yml': CONFIG, 'long.txt': long },
    settings: { safety: 'permissive' },
  });
  const { agent, chat, path, text } = rig;
  const read = (name, page) => ask('fs/read_text_file', { path: path(name), ...page });
  const write = (content, name = 'app.yml') =>
    ask('fs/write_text_file', { path: path(name), content });
  agent.script([
    report('r', { kind: 'read', status: 'in_progress', locations: [{ path: path('app.yml') }] }),
    read('app.yml'),
    finish('r'),
    read('long.txt'),
    read('long.txt', { line: 2, limit: 1 }),
    read('none.txt'),
  ]);
  await chat.turn('read', PICKED);
  const [{ content: seen }, ...others] = agent.answers();
  expect(seen).toMatch(/^port: 80\r\npassword: \[secret:\w+\]\r\n$/);
  expect(others).toMatchObject([
    { content: long },
    { content: 'a line of a long file\n' },
    { code: -32002 },
  ]);
  expect(audit(chat)).toEqual(Array(3).fill('read_file permissive succeeded'));

  const at = (port) => seen.replace('80', port);
  agent.script([
    write(at(81)),
    write(seen, 'copy.yml'),
    permit('e', editing(path('app.yml'), at(81), at(82))),
    { write: [path('app.yml'), at(82)] },
    finish('e'),
  ]);
  await chat.turn('write');
  expect(text('app.yml')).toBe(CONFIG.replace('80', '82'));
  expect(existsSync(path('copy.yml'))).toBe(false);

  writeFileSync(path('app.yml'), `${CONFIG}typed: since\r\n`);
  agent.script([write(at(83))]);
  await chat.turn('write again');
  expect(agent.answers().at(-1).error).toContain('has changed since you read it');
  expect(text('app.yml')).toContain('typed: since');
  expect(JSON.stringify([chat.events, agent.answers()])).not.toContain(PASSWORD);
});

test('a call that runs long is shown as unchecked, until the agent asks after all', async () => {
  const { agent, chat } = await startWithAgent();
  agent.script([
    report('a', { ...running('ls'), status: 'in_progress' }),
    { sleep: 1500 },
    permit('a', {}),
    finish('a', 'one\n', 'in_progress'),
    finish('a', 'one\ntwo\n'),
  ]);
  await chat.turn('go', PICKED);
  expect(audit(chat)).toEqual(['run_command balanced succeeded']);
  expect(chat.all('result')[0].message.trim()).toBe('one\ntwo');
  expect(rowsOf(chat).at(-1).lasting).toEqual([]);
});

test('an edit is not allowed over what the user has changed while it waited', async () => {
  const { agent, chat, path } = await startWithAgent({ files: { 'a.txt': 'one\n' } });
  agent.script([permit('a', editing('a.txt', 'one\n', 'two\n'))]);
  await chat.send('go', PICKED);
  const approval = await chat.next('approval');
  writeFileSync(path('a.txt'), 'one\nmine\n');
  await chat.answer(approval);
  await chat.next('done');
  expect(chosen(agent)).toEqual(['reject_once']);
  expect(agent.prompts()[1]).toContain('changed while this edit waited');
});

test('plan mode refuses changes, and says so at its start and its end', async () => {
  const { agent, chat, path, commands } = await startWithAgent();
  agent.script([
    permit('a', running('make')),
    ask('terminal/create', { command: 'make' }),
    ask('fs/write_text_file', { path: path('a.txt'), content: 'x' }),
    permit('b', { title: 'Something' }),
    say('1. Build it.'),
  ]);
  expect(await chat.turn('plan', { ...PICKED, mode: 'plan' })).toMatchObject({ planned: true });
  expect(chat.all('rated').map(({ rating }) => rating.reason.code)).toEqual(
    Array(4).fill('plan-mode'),
  );
  expect([commands, existsSync(path('a.txt'))]).toEqual([[], false]);
  await chat.turn('do it', { mode: 'agent' });
  expect(agent.prompts()).toEqual([
    expect.stringContaining('Plan mode: you can only read'),
    expect.stringContaining('Plan mode is over'),
  ]);
});

test('a real terminal gives masked output and its exit code, and can be killed', async () => {
  const rig = await startWithAgent({
    files: { 'app.yml': CONFIG },
    settings: { safety: 'permissive' },
  });
  const { agent } = rig;
  const chat = await (await rig.openWindow({ tools: builtInTools })).open();
  const collect = [ask('terminal/wait_for_exit'), ask('terminal/output')];
  agent.script([
    ask('terminal/create', { command: 'cat app.yml; exit 3' }),
    ...collect,
    ask('terminal/create', { command: 'printf', args: ['甲乙丙'], outputByteLimit: 7 }),
    ...collect,
    ask('terminal/create', { command: 'sleep 30' }),
    ask('terminal/kill'),
    ask('terminal/output'),
    ask('terminal/create', { command: 'sleep 30' }),
  ]);
  expect(await chat.turn('go', PICKED)).toMatchObject({ reason: 'finished' });
  expect(agent.answers().filter(({ answer }) => answer === 'terminal/output')).toMatchObject([
    { output: expect.stringMatching(/password: \[secret:/), exitStatus: { exitCode: 3 } },
    { output: '乙丙', truncated: true },
    { exitStatus: { signal: 'SIGTERM' } },
  ]);
  expect(chat.all('result').at(-1).cut).toBe('stopped');
});
