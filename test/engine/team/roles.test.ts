// Commands go to a recorder, here and on the hosts.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { command, edit, read, startEngine, toolMessages } from '../../rigs/engine.ts';
import { ssh } from '../../rigs/ssh-engine.ts';
import { startHosts } from '../../rigs/sshd.ts';
import { delegate, scriptEach, toldTo } from '../../rigs/sub-agents.ts';
import { chatOf, declared } from './rig.ts';

const NO_TOOL = expect.stringContaining('no tool named');
const TOO_HIGH = expect.stringContaining('your role allows at most');

function outside(name, level, more = {}) {
  const prepare = async () => ({
    rating: { level, reason: { code: 'tool-reads', args: { source: 'shop' } } },
    proposal: { kind: 'call', source: 'shop', tool: name, arguments: '{}' },
    run: async () => ({ success: true, message: `ran ${name}` }),
  });
  const description = `Handles orders: ${name}`;
  return { name, description, parameters: z.object({}), risk: level, prepare, ...more };
}

async function start(role, options) {
  const engine = await startEngine({ files: { 'a.json': '"private"' }, ...options });
  const team = await engine.belay.team();
  const as = (other) => team.as({ owner: 'ann', role: other });
  const user = as(role);
  const chat = await chatOf(user);
  async function call(calls, send) {
    engine.model.script({ calls }, { text: 'Done.' });
    await chat.turn('go', send);
    return toolMessages(engine.model).slice(-calls.length);
  }
  return { ...engine, as, user, chat, call };
}

test('by default only safe calls run, whatever the settings allow, and the machine is not there', async () => {
  const { call, chat, model, commands, folder } = await start(undefined, {
    tools: [outside('list', 'safe'), outside('cancel', 'medium')],
    settings: { safety: 'permissive', permissions: { allow: ['cancel'] } },
  });
  const ofMachine = [
    read('a.json'),
    edit('a.json', 'private', 'x'),
    command('ls'),
    ['list_files', {}],
    ['search_files', { pattern: 'p' }],
    ['delete_file', { path: 'a.json' }],
    ['read_background', { id: 'x' }],
    ['fetch_url', { url: `${model.url}/models` }],
    ['call_tool', { name: 'run_command', arguments: { command: 'pwd' } }],
  ];
  expect(await call(ofMachine)).toEqual(ofMachine.map(() => NO_TOOL));
  expect(declared(model).join()).not.toMatch(/file|command|background|fetch/);
  expect(
    await call([
      ['list', {}],
      ['cancel', {}],
    ]),
  ).toEqual(['ran list', TOO_HIGH]);
  const json = { file: join(folder, 'a.json'), path: [] };
  await expect(chat.send('go', { json })).rejects.toThrow('files of this machine');
  expect(chat.all('approval')).toEqual([]);
  expect(commands).toEqual([]);
});

test('a tool outside the role is not declared, found or called', async () => {
  const hidden = { undeclared: true };
  const { call, chat, model } = await start(
    { tools: ['my_*'] },
    {
      tools: [
        outside('my_orders', 'safe', hidden),
        outside('all_orders', 'safe', hidden),
        outside('stock', 'safe'),
      ],
    },
  );
  const [found] = await call([['find_tools', { query: 'orders' }]]);
  expect(found).toContain('my_orders');
  expect(JSON.stringify(model.requests)).not.toMatch(/all_orders|stock/);
  expect(
    await call([
      ['all_orders', {}],
      ['stock', {}],
    ]),
  ).toEqual([NO_TOOL, NO_TOOL]);
  await chat.turn('', { byHand: 'stock', attached: [{ label: 'x', text: 'x' }] });
  expect(chat.all('result').at(-1).message).toEqual(NO_TOOL);
});

test('a command that the user rewrites is held to the role again', async () => {
  const { chat, model, commands } = await start({ level: 'medium', machine: true });
  model.script({ calls: [command('make')] }, { text: 'Done.' });
  await chat.send('go');
  await chat.approve(await chat.next('approval'), 'git push --force');
  await chat.next('done');
  expect(toolMessages(model)).toEqual([TOO_HIGH]);
  expect(commands).toEqual([]);
});

test('a user whose role has been lowered can reject what waits, but not approve it', async () => {
  const { chat, model, commands, as } = await start({ level: 'high', machine: true });
  model.script({ calls: [command('make')] }, { text: 'Done.' });
  await chat.send('go');
  const { seq } = await chat.next('approval');
  const { conversations } = as({ machine: true });
  await expect(conversations.answer(chat.id, seq, { approved: true })).rejects.toThrow('at most');
  await conversations.answer(chat.id, seq, { approved: false });
  await chat.next('done');
  expect(commands).toEqual([]);
});

test('a sub-agent has the same role', async () => {
  const role = { tools: ['delegate', 'read_file'], machine: true };
  const { chat, model } = await start(role, { files: { '.env': 'KEY=1' } });
  scriptEach(model, {
    parent: [{ calls: [delegate('look')] }, { text: 'Done.' }],
    look: [{ calls: [command('ls'), read('.env')] }, { text: 'Found.' }],
  });
  await chat.turn();
  expect(toldTo(model, 'look')).toEqual([NO_TOOL, TOO_HIGH]);
});

test("a role reaches its hosts' files, and neither other hosts nor this machine", async () => {
  const [web] = await startHosts(['web-1', 'db']);
  writeFileSync(join(web.folder, 'note'), 'on the host');
  const { user, chat, call, as, model } = await start({ hosts: ['web-*'] });
  expect((await user.hosts.choices()).hosts).toEqual(['web-1']);
  for (const name of ['db', 'web-9@127.0.0.1']) {
    await expect(user.hosts.pick([name])).rejects.toThrow('does not include');
    const targets = [{ name: 'web-1', hosts: [name] }];
    await expect(chat.send('go', { targets })).rejects.toThrow('does not include');
  }

  const remote = ['read_file', { host: 'web-1', path: join(web.folder, 'note') }];
  const targets = await user.hosts.pick(['*']);
  expect(await call([remote, read('a.json'), ssh('touch x')], { targets })).toEqual([
    expect.stringContaining('on the host'),
    expect.stringContaining('out of reach'),
    TOO_HIGH,
  ]);

  model.script({ calls: [ssh('uptime')] }, { text: 'Done.' });
  await as({}).conversations.send(chat.id, 'the same hosts, in a role without them');
  await chat.next('done');
  expect(toolMessages(model).at(-1)).toEqual(NO_TOOL);
  expect(declared(model)).not.toContain('ssh_execute');
});
