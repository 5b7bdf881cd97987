// Commands go to a recorder, here and on the hosts.
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { command, read, startEngine } from '../../rigs/engine.ts';
import { ssh } from '../../rigs/ssh-engine.ts';
import { startHosts } from '../../rigs/sshd.ts';
import { delegate, requestsOf, scriptEach, toldTo } from '../../rigs/sub-agents.ts';

const files = { 'a.txt': 'alpha\n', 'b.txt': 'beta\n' };
const ONLY_READS = expect.stringContaining('A sub-agent only reads');
const NO_TOOL = expect.stringContaining('no tool named');

/** Starts a turn with one sub-agent, which makes these calls. */
async function begin(calls, { send, ...options } = {}) {
  const engine = await startEngine({ files, ...options });
  scriptEach(engine.model, {
    parent: [{ calls: [delegate('look')] }, { text: 'Done.' }],
    look: [{ calls }, { text: 'Found.' }],
  });
  await engine.chat.send('go', await send?.(engine));
  async function told() {
    await engine.chat.next('done');
    return toldTo(engine.model, 'look');
  }
  return { ...engine, told };
}

function outsideTool(name, level, proposal, run) {
  const rating = { level, reason: { code: 'tool-reads', args: { source: 'team' } } };
  const prepare = async () => ({ rating, proposal, run });
  return { name, description: name, parameters: z.object({}), risk: level, prepare };
}

test('it changes nothing, though the mode and the rules allow it', async () => {
  const { told, commands, folder, chat } = await begin(
    [
      command('touch x'),
      ['run_command', { command: 'tail -f a.txt', background: true }],
      ['write_file', { path: 'new.txt', content: 'x' }],
      delegate('deeper'),
      ['ask_user', { question: 'Well?' }],
      command('ls'),
    ],
    { settings: { safety: 'permissive', permissions: { allow: ['touch *', 'tail *'] } } },
  );
  expect(await told()).toEqual([ONLY_READS, ONLY_READS, NO_TOOL, NO_TOOL, NO_TOOL, 'ran ls']);
  expect([commands, readdirSync(folder), chat.all('approval')]).toEqual([
    ['ls'],
    ['a.txt', 'b.txt'],
    [],
  ]);
});

test('a tool of another source neither changes anything nor shows a form', async () => {
  const form = { message: 'Who?', schema: { properties: {} } };
  const call = { kind: 'call', source: 'team', tool: 'x', arguments: '{}' };
  const ran = async () => ({ success: true, message: 'ran' });
  const tools = [
    outsideTool('changes', 'medium', call, ran),
    outsideTool('is_form', 'safe', { kind: 'form', ...form }, ran),
    outsideTool('has_form', 'safe', call, async (run) => ({
      success: true,
      message: `got ${await run.form(form)}`,
    })),
  ];
  const calls = tools.map(({ name }) => [name, {}]);
  const { told, chat } = await begin(calls, { tools, settings: { safety: 'permissive' } });
  expect(await told()).toEqual([ONLY_READS, ONLY_READS, 'got undefined']);
  expect(chat.all('approval')).toEqual([]);
});

test('deny rules and the rules of the project hold for it', async () => {
  const { told, model } = await begin([read('b.txt')], {
    files: { ...files, 'AGENTS.md': 'Speak of ships.\n' },
    settings: { permissions: { deny: ['read_file b.txt'] } },
  });
  expect(await told()).toEqual([expect.stringContaining('denies this')]);
  expect(requestsOf(model, 'look')[0].messages[0].content).toContain('Speak of ships.');
});

test('a task cannot call a skill that only the user may call', async () => {
  const skill =
    '---\nname: ship\ndescription: Ships.\ndisable-model-invocation: true\n---\nAhoy.\n';
  const { chat, model } = await startEngine({ files: { '.belay/skills/ship/SKILL.md': skill } });
  scriptEach(model, {
    parent: [{ calls: [delegate('/ship')] }, { text: 'Done.' }, { text: 'Shipped.' }],
    '/ship': [{ text: 'Found.' }],
  });
  await chat.turn('go');
  expect(JSON.stringify(model.requests)).not.toContain('Ahoy');
  await chat.turn('/ship');
  expect(JSON.stringify(model.requests)).toContain('Ahoy');
});

test.each([
  ['agent', { disabled: ['run_command'] }],
  ['agent', { disabledInAgentMode: ['run_command'] }],
  ['plan', { disabledInPlanMode: ['run_command'] }],
])('in %s mode it lacks what %j switches off', async (mode, tools) => {
  const { told } = await begin([command('ls')], { settings: { tools }, send: () => ({ mode }) });
  expect(await told()).toEqual([NO_TOOL]);
});

test('a read that asks is put to the user as it is, and runs only with a yes', async () => {
  const { told, chat, commands, conversations, model } = await begin(
    [command('ls one'), command('ls two'), command('ls three')],
    { settings: { permissions: { ask: ['ls *'] } } },
  );
  const first = await chat.next('approval');
  const [{ id }] = chat.all('reply')[0].calls;
  expect(first).toMatchObject({ call: id, proposal: { kind: 'command', command: 'ls one' } });
  expect(commands).toEqual([]);
  await chat.answer(first);
  await chat.answer(await chat.next('approval'), { approved: false, note: 'Not that.' });
  await chat.answer(await chat.next('approval'), { approved: true }, 'touch x');
  expect(await told()).toEqual(['ran ls one', expect.stringContaining('Not that.'), ONLY_READS]);
  expect(commands).toEqual(['ls one']);
  expect(toldTo(model, 'parent')[0]).toMatch(/^Found\.\n\n.*rejected.*ls two.*Not that\./);
  expect((await conversations.audit({})).slice(0, 3)).toMatchObject([
    { tool: 'delegate', decidedBy: 'balanced' },
    { target: 'ls one', decidedBy: 'user', outcome: 'succeeded' },
    { target: 'ls two', decidedBy: 'user', outcome: 'rejected' },
  ]);
});

test('with nobody to ask, the read is declined and the turn says so', async () => {
  const { chat, commands } = await begin([command('ls')], { settings: { safety: 'strict' } });
  await chat.answer(await chat.next('approval'), { approved: false, unattended: true });
  expect([(await chat.next('done')).reason, commands]).toEqual(['declined', []]);
});

test('it reaches the picked hosts alone, asks on a strict one, and loses them with its parent', async () => {
  const hosts = await startHosts(['web', 'db'], { recorder: true });
  const { told, chat } = await begin([ssh('df', ['db']), ssh('df', ['web']), ssh('id', ['web'])], {
    settings: { ssh: { strict: ['web'] } },
    send: async ({ belay }) => ({ targets: await belay.hosts.pick(['web']) }),
  });
  const approval = await chat.next('approval');
  expect(approval.proposal).toMatchObject({ command: 'df', hosts: ['web'] });
  await chat.send('Leave the servers alone.', { targets: [] });
  await chat.answer(approval, { approved: false });
  expect(await told()).toEqual([
    expect.stringContaining('has not picked "db"'),
    expect.stringContaining('rejected'),
    expect.stringContaining('changed the mode or the hosts'),
  ]);
  expect(hosts.flatMap((host) => host.commands())).toEqual([]);
});

test('what it has read does not count as seen by the parent', async () => {
  const { chat, model } = await startEngine({ files, settings: { safety: 'permissive' } });
  const overwrite = ['write_file', { path: 'a.txt', content: 'x' }];
  scriptEach(model, {
    parent: [{ calls: [delegate('look')] }, { calls: [overwrite] }, { text: 'Done.' }],
    look: [{ calls: [read('a.txt')] }, { text: 'Found.' }],
  });
  await chat.turn('go');
  expect(chat.all('result')[1]).toMatchObject({
    success: false,
    message: expect.stringMatching(/read/i),
  });
});

test('a change of mode holds for one that is still opening its model', async () => {
  let isSent = false;
  async function apiKey() {
    if (isSent || model.requests.length === 0) return;
    isSent = true;
    await chat.send('Plan it.', { mode: 'plan' });
  }
  const settings = { tools: { disabledInPlanMode: ['run_command'] } };
  const { chat, model, commands } = await startEngine({ apiKey, settings });
  scriptEach(model, {
    parent: [{ calls: [delegate('look')] }, { text: 'Done.' }],
    look: [{ calls: [command('ls')] }, { text: 'Found.' }],
  });
  await chat.turn('go');
  expect([toldTo(model, 'look'), commands]).toEqual([[expect.stringContaining('the mode')], []]);
});
