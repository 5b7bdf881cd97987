import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { trustFileOf } from '../../../../src/engine/config/load.ts';
import { command, never, read, startEngine } from '../../../rigs/engine.ts';
import { startTeam, tokenOf } from '../../../server/rig.ts';
import { listen, startRemote } from './remote.ts';

const TOKEN = 'plain words for a token';
const ask = (args) => ({ calls: [['call_tool', { name: 'ask_ops', arguments: args }]] });
const idIn = ({ message }, kind = 'task') => new RegExp(`pass ${kind} "(.+?)"`).exec(message)[1];

async function start({ url }, entry, settings = { safety: 'permissive' }) {
  vi.stubEnv('OPS_ACCESS', TOKEN);
  onTestFinished(() => vi.unstubAllEnvs());
  const a2a = [{ name: 'ops', url, auth: { bearer: '${OPS_ACCESS}' }, ...entry }];
  const engine = await startEngine({ settings: { a2a, ...settings } });
  const { chat, model, belay } = engine;
  const source = async () => (await belay.inventory.sources()).find(({ name }) => name === 'ops');
  async function settled() {
    await expect.poll(async () => (await source()).state).not.toBe('starting');
    return source();
  }
  async function begin(args) {
    await settled();
    model.script(ask(args), { text: 'Done' });
    await chat.send('Go on', { deliberate: true });
  }
  async function result() {
    const ended = await chat.next('result');
    await chat.next('done');
    return ended;
  }
  /** The user submits the form, as it is or with their own words. */
  async function followUp(args, own = args.message) {
    await begin(args);
    const asked = await chat.next('approval');
    await chat.answer(asked, { approved: true }, JSON.stringify({ message: own }));
    return { ...(await result()), asked: asked.proposal };
  }
  const call = (args) => begin(args).then(result);
  return { ...engine, source, settled, begin, result, call, followUp };
}

test('a call asks first, shows what goes where, and streams its progress', async () => {
  const gate = Promise.withResolvers();
  const remote = await startRemote(async ({ status, write }) => {
    status('WORKING', 'Building');
    await gate.promise;
    write('部署');
    write(`完成 with ${TOKEN}`, true);
    status('COMPLETED');
  });
  const { chat, begin, result, source, belay } = await start(remote, {}, {});
  await begin({ message: 'Deploy web' });
  const approval = await chat.next('approval');
  expect(approval.proposal).toMatchObject({
    request: `${remote.url}/rpc`,
    arguments: '{"message":"Deploy web"}',
  });
  expect(remote.heard).toEqual([]);
  await chat.answer(approval);
  expect((await chat.next('output')).text).toContain('Building');
  gate.resolve();
  const { success, message } = await result();
  expect([success, message]).toEqual([true, expect.stringMatching(/^Building\n部署完成 with /)]);
  expect(JSON.stringify(chat.events)).not.toContain(TOKEN);
  expect(belay.config().secretVariables).toContain('OPS_ACCESS');
  expect(remote.requests.at(-1).headers.authorization).toBe(`Bearer ${TOKEN}`);
  expect((await source()).tools[0].tool.description).toContain('Deploys our services.');
});

test.for([true, false])('only the user answers its question (streaming: %s)', async (streaming) => {
  const remote = await startRemote(
    ({ status }, text) =>
      text === 'Deploy' ? status('INPUT_REQUIRED', 'Drop the table?') : status('COMPLETED', 'Kept'),
    { streaming },
  );
  const loosest = { safety: 'permissive', permissions: { allow: ['ask_ops'] } };
  const { chat, call, begin, result, followUp } = await start(remote, {}, loosest);
  const first = await call({ message: 'Deploy' });
  expect(first.message).toMatch(/^Drop the table\?[^]*waits for an answer/);
  const [task, context] = [idIn(first), remote.heard[0].contextId];
  for (const ids of [{ task }, { context }]) {
    await begin({ message: 'yes', ...ids });
    await chat.answer(await chat.next('approval'), { approved: false });
    expect((await result()).cut).toBe('rejected');
  }
  expect(remote.heard).toHaveLength(1);

  const second = await followUp({ message: 'yes', task }, 'no');
  expect(second.asked.message).toBe('Drop the table?');
  expect(second.message).toMatch(/^\[The user sent this instead: no\]\nKept\n/);
  expect(remote.heard[1]).toEqual({ text: 'no', taskId: task, contextId: context });
  await followUp({ message: 'Thanks', task });
  expect(remote.heard[2]).toMatchObject({
    contextId: context,
    taskId: expect.not.stringContaining(task),
  });
});

test('an agent may answer with a message alone, or fail', async () => {
  const talker = await startRemote(({ answer }) => answer('Hello'), { hasTasks: false });
  const { call, followUp } = await start(talker);
  const context = idIn(await call({ message: 'Hi' }), 'context');
  expect((await followUp({ message: 'More', context })).message).toMatch(/^Hello\n/);
  expect(talker.heard[1].contextId).toBe(context);
  const failing = await start(await startRemote(({ status }) => status('FAILED', 'No disk')));
  const { success, message } = await failing.call({ message: 'Hi' });
  expect([success, message]).toEqual([false, expect.stringMatching(/No disk[^]*has failed/)]);
});

test.for([true, false])('Stop cancels the remote task (streaming: %s)', async (streaming) => {
  const remote = await startRemote(() => never, { streaming });
  const { chat, begin, result } = await start(remote);
  await begin({ message: 'Deploy' });
  await expect.poll(() => remote.heard).toHaveLength(1);
  await chat.stop();
  expect((await result()).cut).toBe('stopped');
  await expect.poll(() => remote.cancelled).toEqual([remote.heard[0].taskId]);
});

test('a task that takes too long is cancelled', async () => {
  const remote = await startRemote(() => never);
  const { call } = await start(remote, { timeout: 0.3 });
  expect((await call({ message: 'Deploy' })).message).toContain('No end after 0.3 s');
  await expect.poll(() => remote.cancelled).toHaveLength(1);
});

test('a stream that is cut goes on by polling, and repeats nothing', async () => {
  let stream;
  const gate = Promise.withResolvers();
  const intercept = ({ headers }, response) =>
    void (headers.accept === 'text/event-stream' && (stream = response));
  async function work({ write, status }) {
    write('One\n');
    await gate.promise;
    write('Two', true);
    status('COMPLETED');
  }
  const { chat, begin, result } = await start(await startRemote(work, { intercept }));
  await begin({ message: 'Count' });
  await chat.next('output');
  stream.destroy();
  gate.resolve();
  expect((await result()).message).toMatch(/^One\nTwo\n+\[.*is completed/);
});

test('a stream that starts with too large an event names the limit', async () => {
  const talker = await startRemote(({ answer }) => answer('x'.repeat(5e6)), { hasTasks: false });
  const { call } = await start(talker);
  expect((await call({ message: 'Hi' })).message).toContain('an event of over 4 MB');
});

test('nothing goes to another origin, whatever the card or a redirect says', async () => {
  const other = await listen((_, response) => response.end('{}'));
  const redirect = (response) => response.writeHead(307, { location: other.url }).end();
  const naming = await startRemote(() => {}, { endpoint: other.url });
  expect((await (await start(naming)).settled()).fault).toContain(`sends only to ${naming.url}`);
  const moved = await listen((_, response) => redirect(response));
  expect((await (await start(moved)).settled()).fault).toContain('does not follow');
  const intercept = ({ method }, response) => method === 'POST' && redirect(response);
  const { call } = await start(await startRemote(() => {}, { intercept }));
  expect((await call({ message: 'Hi' })).message).toContain('does not follow');
  expect(other.requests).toEqual([]);
});

test.for(
  [
    ['<html>', 'no agent card'],
    ['{"supportedInterfaces": 3}', 'names no endpoint'],
    [' '.repeat(2e6), 'larger than 1 MB'],
  ].map(([body, fault]) => ({ body, fault })),
)('a bad card is named: $fault', async ({ body, fault }) => {
  const { settled } = await start(await listen((_, response) => response.end(body)));
  expect(await settled()).toMatchObject({ state: 'down', fault: expect.stringContaining(fault) });
});

test('an agent of version 0.3 works too', async () => {
  const old = await listen(async (request, response) => {
    const about = { name: 'Old', description: 'Old', version: '1', capabilities: {}, skills: [] };
    const modes = { defaultInputModes: [], defaultOutputModes: [] };
    const card = { ...about, ...modes, url: old.url, protocolVersion: '0.3.0' };
    if (request.method === 'GET') return response.end(JSON.stringify(card));
    const { id, method } = await json(request);
    const parts = [{ kind: 'text', text: method }];
    const result = { kind: 'message', messageId: '1', role: 'agent', parts };
    response.end(JSON.stringify({ jsonrpc: '2.0', id, result }));
  });
  expect((await (await start(old)).call({ message: 'Hi' })).message).toMatch(/^message\/send\n/);
});

test('an agent that never answers does not hold up the chat', async () => {
  const { chat, model, source } = await start(await listen(() => {}));
  model.script({ text: 'Hello' });
  expect((await chat.turn('Hi')).reason).toBe('finished');
  expect((await source()).state).toBe('starting');
});

test("a project's entry waits for trust, and a mistake takes down only its own", async () => {
  const remote = await startRemote(() => {});
  const a2a = [
    { name: '运维', url: remote.url },
    { name: 'odd', uri: 'x' },
  ];
  const files = { '.belay/config.json': JSON.stringify({ a2a }) };
  const { belay, home, folder } = await startEngine({ files });
  const agents = async () =>
    (await belay.inventory.sources())
      .filter(({ kind }) => kind === 'agent')
      .map(({ name, state, tools }) => [name, state, ...tools.map(({ tool }) => tool.name)]);
  expect([await agents(), remote.requests]).toEqual([[['odd', 'down']], []]);
  trustFileOf({ home, folders: [folder] }).grant(belay.config().trust.waiting);
  await expect.poll(agents).toEqual([
    ['运维', 'ready', expect.stringMatching(/^ask_[\da-f]{8}$/)],
    ['odd', 'down'],
  ]);
});

test('Belay hands a task to Belay, and the user gives both yeses of a critical call', async () => {
  const team = await startTeam();
  team.model.script({ calls: [command('reboot')] }, { text: 'It is back.' });
  const auth = { bearer: await tokenOf('ann', { roles: ['admin'] }) };
  const { call, followUp } = await start(team, { auth });
  const first = await call({ message: 'Restart' });
  const [task, yes] = [idIn(first), /"(yes \d+)"/.exec(first.message)[1]];
  const second = await followUp({ message: yes, task });
  expect(second.asked.message).toMatch(/reboot\nRisk: critical/);
  expect(team.commands).toEqual([]);
  const third = await followUp({ message: /"(confirm .+?)"/.exec(second.message)[1], task });
  expect(third.message).toMatch(/It is back\.[^]*is completed/);
  expect(team.commands).toHaveLength(1);

  const stranger = await start(team, { auth: { bearer: 'not a token at all' } });
  expect((await stranger.call({ message: 'Hi' })).message).toContain('HTTP 401');
});

test('a change of the settings reaches a running turn, and that turn does not undo it', async () => {
  const [old, added] = [await startRemote(), await startRemote()];
  const settings = { a2a: [{ name: 'old', url: old.url }] };
  const { belay, chat, model } = await startEngine({ settings, files: { a: '' } });
  const agents = async () =>
    (await belay.inventory.sources()).flatMap(({ kind, name, state }) =>
      kind === 'agent' ? `${name} ${state}` : [],
    );
  await expect.poll(agents).toEqual(['old ready']);
  const changed = Promise.withResolvers();
  model.script({ wait: changed.promise, calls: [read('a')] }, { text: 'Done' });
  await chat.send('Go on');
  await chat.next('round');

  settings.a2a = [{ name: 'added', url: added.url }];
  await expect.poll(agents).toEqual(['added ready']);
  changed.resolve();
  await chat.next('done');
  expect(chat.all('sources').at(-1).sources).toMatchObject([{ name: 'added', state: 'ready' }]);
  expect(await agents()).toEqual(['added ready']);
  expect([old.requests.length, added.requests.length]).toEqual([1, 1]);
});
