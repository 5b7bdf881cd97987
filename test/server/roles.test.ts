// What a role reaches through HTTP, by any way round. Local commands go to a recorder.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { node, reference } from '../mcp/client/rig.ts';
import { command, toolMessages } from '../rigs/engine.ts';
import { ssh } from '../rigs/ssh-engine.ts';
import { startHosts } from '../rigs/sshd.ts';
import { startTeam } from './rig.ts';

const NOT_IN_ROLE = expect.stringContaining('role does not include');
const sentTo = (model) => JSON.stringify(model.requests.at(-1));

async function turn(user, text) {
  const stream = await (await user.chat()).send(text);
  await stream.ended;
  return stream;
}

test.each([
  ['the machine', { machine: false }],
  ['the tool', { machine: true, tools: ['ask_user'] }],
])("one role's level does not serve another's tools, if it lacks %s", async (_, rights) => {
  const roles = [
    { name: 'reader', machine: true },
    { name: 'builder', machine: true, level: 'medium' },
    { name: 'support', level: 'high', ...rights },
  ];
  const settings = { permissions: { allow: ['make all'] } };
  const { as, model, commands } = await startTeam({ server: { roles }, settings });
  const ask = ['ask_user', { question: 'Ready?' }];
  for (const [first, calls, question] of [
    ['reader', [ask, command('make all')], 'form'],
    ['builder', [command('make clean')], 'approval'],
  ]) {
    model.script({ calls }, { text: 'Done.' });
    const chat = await (await as('ann', first)).chat();
    const stream = await chat.send('go');
    const asked = await stream.next(question);
    const other = await (await as('ann', 'support')).chat(chat.id);
    await other.answer(asked, { approved: question === 'approval' });
    await stream.ended;
    expect(commands).toEqual([]);
    expect(toolMessages(model).at(-1)).toEqual(NOT_IN_ROLE);
  }
});

test('without the machine, no skill or rule leads into the folder', async () => {
  const skill = (name) => `---\nname: ${name}\ndescription: About ${name}\n---\nSee notes.md.`;
  const { as, model, home, folder } = await startTeam({
    files: {
      'a.txt': 'private words',
      'AGENTS.md': 'private rule',
      'sub/AGENTS.md': 'private nested rule',
      '.claude/skills/planted/SKILL.md': skill('planted'),
    },
  });
  mkdirSync(join(home, 'skills/orders'), { recursive: true });
  writeFileSync(join(home, 'skills/orders/SKILL.md'), skill('orders'));
  writeFileSync(join(home, 'skills/orders/notes.md'), 'for the team');
  const load = (referencePath) => ['load_skill', { skillIds: ['orders'], referencePath }];
  const calls = [
    load('notes.md'),
    load(join(folder, 'a.txt')),
    ['find_tools', { query: join(folder, 'sub/x') }],
  ];
  model.script({ calls }, { text: 'Done.' });
  const chat = await (await as('ann')).chat();
  await (
    await chat.send('go')
  ).ended;
  expect(toolMessages(model)[0]).toBe('for the team');
  expect(sentTo(model)).not.toMatch(/private|planted/);
  expect(JSON.stringify(model.requests[0])).not.toContain(folder);

  model.script({ text: 'Done.' });
  const promoted = await (await as('ann', 'developer')).chat(chat.id);
  await (
    await promoted.send('go')
  ).ended;
  for (const words of ['private rule', 'planted', `relative to ${folder}`]) {
    expect(sentTo(model)).toContain(words);
  }
});

test("an MCP server's resources and prompts need the whole of it, switched on", async () => {
  const settings = { mcpServers: { demo: node(reference('everything')) } };
  const roles = [
    { name: 'whole', tools: ['source:demo'] },
    { name: 'part', tools: ['echo'] },
  ];
  const { as, model } = await startTeam({ server: { roles }, settings, programWaitMs: 25_000 });
  async function expanded(role) {
    model.script({ text: 'OK' });
    await turn(
      await as('ann', role),
      '/demo:args-prompt Oslo @demo:demo://resource/dynamic/text/3',
    );
    return ['weather in Oslo', 'Resource 3'].filter((words) => sentTo(model).includes(words));
  }
  expect(await expanded('whole')).toHaveLength(2);
  expect(await expanded('part')).toEqual([]);
  settings.tools = { disabled: ['source:demo'] };
  expect(await expanded('whole')).toEqual([]);
});

test("a command runs on the role's hosts once it is approved", async () => {
  const [web, db] = await startHosts(['web-1', 'db'], { recorder: true });
  const roles = [{ name: 'on-call', hosts: ['web-*'], level: 'high' }];
  const { as, model } = await startTeam({ server: { roles } });
  model.script({ calls: [ssh('touch x'), ssh('uptime', ['db'])] }, { text: 'Done.' });
  const chat = await (await as('ann', 'on-call')).chat();
  const stream = await chat.send('go', { hosts: ['*'] });
  const asked = await stream.next('approval');
  expect(asked.proposal).toMatchObject({ command: 'touch x', hosts: ['web-1'] });
  await chat.answer(asked);
  await stream.ended;
  const updates = stream.all('tool_update');
  expect(updates.filter(({ result }) => result).map(({ state }) => state)).toEqual([
    'succeeded',
    'failed',
  ]);
  expect(updates.findLast(({ host }) => host).host).toMatchObject({ name: 'web-1', exitCode: 0 });
  expect([web.commands(), db.commands()]).toEqual([[expect.stringContaining('touch x')], []]);
});
