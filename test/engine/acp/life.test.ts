// An agent's process, its failures, and how a conversation passes to it and back.
import { expect, test, vi } from 'vitest';
import { AgentPool } from '../../../src/engine/acp/pool.ts';
import {
  ask,
  finish,
  permit,
  PICKED,
  report,
  running,
  say,
  scriptedAgent,
  startWithAgent,
} from '../../rigs/agents.ts';
import { isAlive } from '../../rigs/processes.ts';
import { startEngine } from '../../rigs/engine.ts';

const hasEnded = (pid) => expect.poll(() => isAlive(pid), { timeout: 10_000 }).toBe(false);
const pids = (agent) => agent.heard('initialize').map(({ pid }) => pid);
const said = (chat) => chat.all('text').map(({ text }) => text);
const codeOf = async (turn) => (await turn).problem?.code;

test('an idle process ends with its children, and its session is loaded without the replay', async () => {
  const { agent, chat } = await startWithAgent({ agentLimits: { idleMs: 1, trailMs: 100 } });
  agent.script([{ child: true }, say('One.')], [say('Two.')]);
  await chat.turn('first', PICKED);
  await hasEnded(pids(agent)[0]);
  await hasEnded(agent.all().find(({ child }) => child).child);
  await chat.turn('second');
  const [{ sessionId }] = agent.heard('session/prompt');
  expect(agent.heard('session/load')).toMatchObject([{ sessionId }]);
  expect(agent.prompts()).toEqual(['first', 'second']);
  expect(said(chat)).toEqual(['One.', 'Two.']);
});

test('a deleted conversation takes its process with it', async () => {
  const { agent, chat, conversations } = await startWithAgent();
  await chat.turn('go', PICKED);
  await conversations.delete(chat.id);
  expect(pids(agent).map(isAlive)).toEqual([false]);
});

test('a turn that ends before it takes its process leaves no timer for a later one', async () => {
  vi.useFakeTimers();
  const pool = new AgentPool();
  const process = pool.replace('a', () => ({ close: vi.fn() }));
  pool.rest('a');
  pool.rest('a');
  pool.take('a', () => true);
  vi.runAllTimers();
  vi.useRealTimers();
  expect(process.close).not.toHaveBeenCalled();
});

test("a process that has missed another window's turn gives way to a new one", async () => {
  const { agent, chat, openWindow, conversations } = await startWithAgent();
  await chat.turn('first', PICKED);
  await conversations.turnsEnded();
  const other = await (await openWindow()).open(chat.id);
  await other.next('done');
  await other.turn('second');
  await chat.next('done');
  await chat.turn('third');
  expect(agent.prompts()).toEqual(['first', 'second', 'third']);
  expect(agent.heard('session/load')).toHaveLength(2);
  await hasEnded(pids(agent)[0]);
});

test('at the limit an idle process makes room, and a busy one does not', async () => {
  const { agent, chat, open, belay } = await startWithAgent({ agentLimits: { processes: 1 } });
  agent.script([], [say('Busy.\n'), { hang: true }]);
  await chat.turn('first', PICKED);
  const other = await open();
  await other.send('second', PICKED);
  await other.next('text');
  await hasEnded(pids(agent)[0]);
  expect(await codeOf(chat.turn('third'))).toBe('agent-too-many');
  await belay.close();
  expect(isAlive(pids(agent)[1])).toBe(false);
});

test('Stop cancels, answers what waits, and kills only an agent that does not listen', async () => {
  const { agent, chat } = await startWithAgent({ agentLimits: { cancelMs: 1000 } });
  agent.script([permit('a', running('make'))], [say('Deaf.\n'), { hang: 'deaf' }]);
  await chat.send('first', PICKED);
  await chat.next('approval');
  await chat.stop();
  expect(await chat.next('done')).toMatchObject({ reason: 'stopped' });
  expect(agent.answers()).toMatchObject([{ outcome: { outcome: 'cancelled' } }]);
  expect(chat.all('result')).toMatchObject([{ cut: 'stopped' }]);

  await chat.send('second');
  await chat.next('text');
  await chat.stop();
  expect(await chat.next('done')).toMatchObject({ reason: 'stopped' });
  expect(agent.heard('session/cancel')).toHaveLength(2);
  expect(pids(agent)).toHaveLength(1);
  await hasEnded(pids(agent)[0]);
});

test('silence is a time-out, but not while a tool runs or an approval waits', async () => {
  // Long enough for a process to start on a busy machine.
  const silenceMs = 3000;
  const rig = await startWithAgent({
    agentLimits: { silenceMs },
    settings: { permissions: { deny: ['ls'] } },
  });
  const { agent, chat } = rig;
  const [working, silent] = [await rig.open(), await rig.open()];
  const tool = report('a', { ...running('make'), status: 'in_progress' });
  const refused = permit('a', { ...running('ls'), status: 'in_progress' });
  agent.script([permit('a', running('make'))], [tool, { hang: true }], [refused, { hang: true }]);
  await chat.send('asks', PICKED);
  await chat.next('approval');
  await working.send('works', PICKED);
  await working.next('unchecked');
  expect(await codeOf(silent.turn('is silent', PICKED))).toBe('agent-silent');
  expect([...chat.all('done'), ...working.all('done')]).toEqual([]);
  expect(agent.heard('session/cancel')).toHaveLength(1);
  expect(pids(agent).map(isAlive)).toEqual([true, true, false]);
});

test('a message in the middle of a turn waits for the prompt that runs', async () => {
  const { agent, chat } = await startWithAgent();
  agent.script([permit('a', running('make')), finish('a'), say('One.')], [say('Two.')]);
  await chat.send('first', PICKED);
  const approval = await chat.next('approval');
  await chat.send('second');
  expect(agent.prompts()).toEqual(['first']);
  await chat.answer(approval);
  await chat.next('done');
  expect(agent.prompts()).toEqual(['first', 'second']);
  expect(said(chat)).toEqual(['One.', 'Two.']);
});

test('a reload closes what waited, and nothing is sent or run again by itself', async () => {
  const { agent, chat, belay, openWindow, commands } = await startWithAgent();
  agent.script([ask('terminal/create', { command: 'make' })]);
  await chat.send('first', PICKED);
  await chat.next('approval');
  await belay.close();
  const again = await (await openWindow()).open(chat.id);
  await again.resume();
  expect(await codeOf(again.next('done'))).toBe('agent-cut-off');
  expect([agent.prompts(), commands]).toEqual([['first'], []]);
  await again.continue();
  await again.next('done');
  expect(agent.prompts()).toEqual(['first', 'Continue.']);
});

test.each([
  ['agent-sign-in', { faults: { 'session/new': [-32_000, 'Nope'] } }, []],
  ['agent-sign-in', {}, [{ stderr: 'error: You are not logged in\n', exit: 1 }]],
  ['agent-quota', {}, [{ error: [-32_603, 'Internal error: Insufficient Balance'] }]],
  ['agent-failed', {}, [{ error: [-32_603, 'Something else'] }]],
  ['agent-flood', {}, [{ raw: 'x', times: 200_000, hang: 'deaf' }]],
  ['agent-flood', {}, [{ raw: `${' '.repeat(999)}\n`, times: 2000, hang: 'deaf' }]],
  ['agent-flood', {}, [say('x'.repeat(2000)), { hang: 'deaf' }]],
])('%s has its own message (%#)', async (code, given, steps) => {
  const agentLimits = { lineBytes: 100_000, outputBytes: 1_000_000, textCharacters: 1000 };
  const { agent, chat } = await startWithAgent({ agent: given, agentLimits });
  agent.script(steps);
  expect(await codeOf(chat.turn('go', PICKED))).toBe(code);
  await hasEnded(pids(agent)[0]);
});

test('a crash is told with its last words, and a message that got no answer is sent again', async () => {
  const { agent, chat } = await startWithAgent();
  agent.script([{ stderr: 'panic: password=Tr0ub4dor-and-3\n', exit: 7 }]);
  const { problem } = await chat.turn('go', PICKED);
  expect(problem.code).toBe('agent-crashed');
  expect(problem.detail).toMatch(/code 7\.\npanic: password=\[secret:/);
  await chat.continue();
  expect(await chat.next('done')).toMatchObject({ reason: 'finished' });
  expect(agent.prompts()).toEqual(['go', 'go']);
});

test('none starts if it is unknown, missing, untrusted, restricted, for a team or meant for hosts', async () => {
  const agent = scriptedAgent();
  const agents = { scripted: agent.entry, gone: { command: 'no-such-agent' } };
  const { chat, belay, openWindow, model } = await startEngine({
    files: { '.belay/config.json': JSON.stringify({ agents: { theirs: agent.entry } }) },
    settings: { agents: { ...agents, keyed: { ...agent.entry, env: { KEY: '${NOT_SET}' } } } },
  });
  const pick = (name) => codeOf(chat.turn('go', { choice: { agent: name } }));
  expect(await pick('theirs')).toBe('untrusted');
  expect(await pick('gone')).toBe('agent-missing');
  expect(await pick('keyed')).toBe('agent-unstartable');
  const targets = [{ name: 'web', hosts: ['web'] }];
  expect(await codeOf(chat.turn('restart it', { ...PICKED, targets }))).toBe('agent-hosts');
  expect(await codeOf(chat.turn('/compact', { compact: true, targets: [] }))).toBe(
    'agent-no-model',
  );

  const restricted = await (await openWindow({ restricted: () => true })).open();
  expect(await codeOf(restricted.turn('go', PICKED))).toBe('agent-restricted');
  const trusting = await (await openWindow({ trustProject: true })).open();
  expect(await codeOf(trusting.turn('go', { choice: { agent: 'nobody' } }))).toBe('agent-unknown');
  const team = await belay.team();
  const { conversations } = await team.as({ owner: 'li', role: { machine: true } });
  const id = await conversations.create();
  await expect(conversations.send(id, 'go', PICKED)).rejects.toThrow('role');
  expect([agent.all(), model.requests]).toEqual([[], []]);
  expect(await trusting.turn('go', { choice: { agent: 'Theirs' } })).toMatchObject({
    reason: 'finished',
  });
});

test("it gets the trusted servers and the variables that it names, and none of Belay's keys", async () => {
  vi.stubEnv('BELAY_API_KEY', 'belay-key-0123456789');
  vi.stubEnv('COPY_OF_KEY', 'belay-key-0123456789');
  vi.stubEnv('ITS_OWN', 'its-own-0123456789');
  const server = { command: 'server', args: ['--stdio'], env: { LEVEL: 'low' }, cwd: '.' };
  const { agent, chat } = await startWithAgent({
    agent: { env: { API_KEY: '${ITS_OWN}' }, capabilities: { mcpCapabilities: { http: true } } },
    files: { '.mcp.json': JSON.stringify({ mcpServers: { untrusted: server } }) },
    settings: {
      mcpServers: {
        local: server,
        remote: { url: 'http://127.0.0.1:9/mcp', headers: { 'X-Team': 'a' } },
        old: { url: 'http://127.0.0.1:9/sse', type: 'sse' },
        partly: { ...server, disabledTools: ['drop'] },
        off: { ...server, disabled: true },
      },
    },
  });
  const image = { label: 'a.png', image: { mimeType: 'image/png', base64: 'AAAA' } };
  await chat.turn('go', { ...PICKED, attached: [{ label: 'a.txt', text: 'attached' }, image] });
  vi.unstubAllEnvs();
  const [{ env }] = agent.heard('initialize');
  expect(env.API_KEY).toBe('its-own-0123456789');
  expect(JSON.stringify(env)).not.toContain('belay-key');
  expect(agent.heard('session/new')[0].mcpServers).toEqual([
    { name: 'local', command: 'server', args: ['--stdio'], env: [{ name: 'LEVEL', value: 'low' }] },
    {
      type: 'http',
      name: 'remote',
      url: expect.any(String),
      headers: [{ name: 'X-Team', value: 'a' }],
    },
  ]);
  const warnings = chat.all('warning').map(({ problem }) => problem.args.name ?? problem.code);
  expect(warnings).toEqual(['agent-unchecked', 'partly', 'old', 'agent-no-images']);
  expect(agent.prompts()).toEqual(['go\n<context name="a.txt">\nattached\n</context>']);
});

test("opencode is made to ask, after which the user's own restrictions come again", async () => {
  const bash = { 'rm *': 'deny', 'rm -i *': 'allow' };
  const permission = { '*': 'allow', bash, read: 'allow', 'db_*': 'deny' };
  const [agent, broken] = [scriptedAgent({ config: { permission } }), scriptedAgent()];
  const turnOf = async ({ entry }) => {
    const agents = { OpenCode: { ...entry, args: [...entry.args, 'acp'] } };
    const { chat } = await startEngine({ settings: { agents } });
    return codeOf(chat.turn('go', { choice: { agent: 'opencode' } }));
  };
  expect([await turnOf(agent), await turnOf(broken)]).toEqual([undefined, 'agent-unstartable']);
  const rules = JSON.parse(agent.heard('initialize')[0].env.OPENCODE_PERMISSION);
  expect(Object.entries(rules)).toEqual([
    ...['edit*', 'bash*', 'webfetch*', '*_*'].map((tool) => [tool, 'ask']),
    ['bash *', { 'rm *': 'deny', 'rm -i *': 'ask' }],
    ['read *', { '*': 'allow' }],
    ['db_* *', { '*': 'deny' }],
  ]);
  expect(broken.all()).toEqual([]);
});

test('each side is told what the other said and did, once, and no lesson is asked for', async () => {
  const rig = await startWithAgent({
    files: { 'a.txt': 'one\n' },
    agent: { capabilities: { promptCapabilities: { image: true } } },
  });
  const { agent, chat, model, belay } = rig;
  model.script({ calls: [['read_file', { path: 'a.txt' }]] }, { text: 'Model one.' });
  await chat.turn('to the model');
  agent.script([say('Before.'), report('a', running('make all')), finish('a'), say('After.')]);
  const image = { label: 'a.png', image: { mimeType: 'image/png', base64: 'AAAA' } };
  await chat.turn('to the agent', { ...PICKED, attached: [image] });
  await belay.memories.idle();
  expect(model.lessons).toEqual([]);
  expect(agent.prompts()[0]).toMatch(
    /User: to the model[^]*read_file[^]*Model one\.[^]*\nto the agent/,
  );
  expect(agent.heard('session/prompt')[0].prompt.at(-1)).toMatchObject({
    type: 'image',
    data: 'AAAA',
  });

  model.script({ text: 'Model two.' });
  expect(await chat.turn('back', { choice: {} })).toMatchObject({ reason: 'finished' });
  const [answer, last] = model.requests.at(-1).messages.slice(-2);
  expect(answer).toMatchObject({ role: 'assistant', content: 'Before.\n\nAfter.' });
  expect(last.content).toMatch(/run_command: make all \(succeeded\)[^]*back/);

  await chat.turn('again', PICKED);
  expect(agent.prompts()[1]).toMatch(/User: back\s+Assistant: Model two\.\n<\/context>\nagain$/);
  expect(agent.prompts()[1]).not.toMatch(/Model one|Before/);
});

test('a fork and a rewind get a session of their own, and are told only their past', async () => {
  const { agent, chat, conversations, open } = await startWithAgent();
  agent.script([say('One.')], [say('Two.')]);
  await chat.turn('first', PICKED);
  await chat.turn('second');
  const history = await conversations.history();
  for (const id of [await history.fork(chat.id), (await history.rewind(chat.id)).id]) {
    const copy = await open(id);
    const sent = agent.prompts().length;
    await copy.send('third', PICKED);
    await expect.poll(agent.prompts, { timeout: 20_000 }).toHaveLength(sent + 1);
  }
  const [, , forked, rewound] = agent.prompts();
  expect(forked).toMatch(/first[^]*One\.[^]*second[^]*Two\.[^]*third/);
  expect(rewound).toMatch(/first\s+Assistant: One\.\n<\/context>\nthird/);
  expect(agent.heard('session/new')).toHaveLength(3);
});

test.each([
  ['cannot load', { capabilities: {} }],
  ['has lost its session', { faults: { 'session/load': [-32_002, 'Not found'] } }],
])('an agent that %s is told what was said', async (_, given) => {
  const { agent, chat } = await startWithAgent({ agent: given, agentLimits: { idleMs: 1 } });
  agent.script([say('One.')]);
  await chat.turn('first', PICKED);
  await hasEnded(pids(agent)[0]);
  await chat.turn('second');
  expect(agent.prompts()[1]).toMatch(/User: first\s+Assistant: One\.[^]*second$/);
});
