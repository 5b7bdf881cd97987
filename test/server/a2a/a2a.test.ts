// `belay serve` as the official A2A client sees it.
import { AgentCard, SendMessageRequest, StreamResponse, Task } from '@a2a-js/sdk';
import { ClientFactory, JsonRpcTransportFactory } from '@a2a-js/sdk/client';
import { UnsecuredJWT } from 'jose';
import { expect, test } from 'vitest';
import { command, never, toolMessages } from '../../rigs/engine.ts';
import { failure } from '../../rigs/scripted-model.ts';
import { claimsOf, clientOf, startTeam, tokenOf } from '../rig.ts';

const VERSION = { 'A2A-Version': '1.0' };
const textOf = ({ status }) => status.message.parts.map(({ text }) => text ?? '').join('\n');
const numberOf = ({ status }) => status.message.parts[1].data.approval;
const repliesOf = ({ artifacts = [] }) => artifacts.map(({ parts }) => parts[0].text);
const stateOf = ({ status }) => status.state.replace('TASK_STATE_', '');

function requestOf(said, ids, configuration) {
  const parts = typeof said === 'string' ? [{ text: said }] : [said].flat();
  const message = { messageId: crypto.randomUUID(), role: 'ROLE_USER', parts, ...ids };
  return SendMessageRequest.fromJSON({ message, configuration });
}

async function a2a({ url }, user, ...roles) {
  const authorization = `Bearer ${await tokenOf(user, { roles })}`;
  const fetchImpl = (to, init) =>
    fetch(to, { ...init, headers: { ...init.headers, authorization } });
  const factory = new ClientFactory({ transports: [new JsonRpcTransportFactory({ fetchImpl })] });
  const client = await factory.createFromUrl(new URL(url).origin);
  const send = async (...given) => Task.toJSON(await client.sendMessage(requestOf(...given)));
  return {
    client,
    send,
    begin: (text) => send(text, {}, { returnImmediately: true }),
    reply: ({ id }, said) => send(said, { taskId: id }),
    get: async ({ id }, more) => Task.toJSON(await client.getTask({ id, ...more })),
    cancel: async ({ id }) => Task.toJSON(await client.cancelTask({ id })),
    list: (more) => client.listTasks({ contextId: '', status: 0, pageToken: '', ...more }),
    stream: (...given) => all(client.sendMessageStream(requestOf(...given))),
  };
}

async function all(stream) {
  return (await Array.fromAsync(stream)).map((event) => StreamResponse.toJSON(event));
}

/** As a client puts them together. */
function assembled(events) {
  const texts = new Map();
  for (const { task, artifactUpdate } of events) {
    for (const { artifactId, parts } of task?.artifacts ?? []) texts.set(artifactId, parts[0].text);
    if (!artifactUpdate) continue;
    const { artifactId, parts } = artifactUpdate.artifact;
    texts.set(artifactId, (artifactUpdate.append ? texts.get(artifactId) : '') + parts[0].text);
  }
  return [...texts.values()].filter(Boolean);
}

test('the card needs no sign-in, names the scheme, and tells nothing of the set-up', async () => {
  const team = await startTeam();
  const text = await (await fetch(`${team.url}/.well-known/agent-card.json`)).text();
  const card = AgentCard.fromJSON(JSON.parse(text));
  expect(card.supportedInterfaces[0].url).toBe(`${team.url}/a2a`);
  expect(card.securitySchemes.bearer.scheme.value).toMatchObject({ bearerFormat: 'JWT' });
  expect(Object.keys(card.securityRequirements[0].schemes)).toEqual(['bearer']);
  for (const word of ['example.com', 'admin', 'run_command', team.folder, team.model.url]) {
    expect(text).not.toContain(word);
  }
});

test('a context is a conversation, and each turn a task', async () => {
  const team = await startTeam();
  const ann = await a2a(team, 'ann');
  team.model.script({ text: '你好, Ann' }, { text: 'Still here' });
  const first = await ann.send('Hello');
  expect([stateOf(first), repliesOf(first)]).toEqual(['COMPLETED', ['你好, Ann']]);
  const { contextId } = first;
  const second = await ann.send([{ text: 'Again' }, { data: { n: 1 } }], { contextId });
  expect(second.id).not.toBe(first.id);
  expect(repliesOf(second)).toEqual(['Still here']);
  expect(JSON.stringify(team.model.requests.at(-1).messages)).toContain('你好, Ann');
  expect(second.history[0].parts[0].text).toBe('Again\n\n{"n":1}');
  expect(await ann.get(first)).toEqual(first);
  expect((await ann.get(first, { historyLength: 0 })).history).toBeUndefined();
  expect((await (await (await team.as('ann')).chat(contextId)).read()).status).toBe(200);

  const page = await ann.list({ pageSize: 1 });
  expect([page.totalSize, page.tasks[0].id, page.tasks[0].artifacts]).toEqual([2, second.id, []]);
  const next = await ann.list({ pageToken: page.nextPageToken, includeArtifacts: true });
  expect([next.tasks.map(Task.toJSON), next.nextPageToken]).toEqual([[first], '']);
  expect((await ann.list({ status: 2 })).tasks).toEqual([]);

  await expect(ann.reply(first, 'More')).rejects.toThrow('has ended');
  await expect(ann.cancel(first)).rejects.toMatchObject({ name: 'TaskNotCancelableError' });
  await expect(all(ann.client.resubscribeTask({ id: first.id }))).rejects.toThrow('has ended');
});

test('a stream has the text, takes back a cut reply, and ends at the approval', async () => {
  const team = await startTeam();
  const ann = await a2a(team, 'ann', 'developer');
  team.model.script(
    { text: 'A start that is lost', chunkMs: 20, cut: true },
    { text: 'I will make the folder now.', calls: [command('mkdir out')] },
    { text: 'It is there.' },
  );
  const events = await ann.stream('Make it');
  expect(assembled(events)).toEqual(['I will make the folder now.']);
  const asked = events.at(-1).statusUpdate;
  expect(stateOf(asked)).toBe('INPUT_REQUIRED');
  expect(textOf(asked)).toMatch(/Run in \$WORKSPACE:\n {2}mkdir out\nRisk: medium/);
  expect(JSON.stringify(events)).not.toContain(team.folder);
  const rest = await ann.stream(`yes ${numberOf(asked)}`, { taskId: asked.taskId });
  expect(assembled(rest)).toEqual(['I will make the folder now.', 'It is there.']);
  expect(stateOf(rest.at(-1).statusUpdate)).toBe('COMPLETED');
});

test('only a plain yes with its number approves, and only once', async () => {
  const team = await startTeam();
  const ann = await a2a(team, 'ann', 'developer');
  const calls = [command('mkdir one'), command('mkdir two')];
  team.model.script({ calls }, { text: 'One made.' });
  const task = await ann.send('Make both');
  const n = numberOf(task);
  for (const said of [
    'yes',
    'ok',
    '好',
    `yes ${n}, but not now`,
    `yes ${n + 1}`,
    `not yes ${n}`,
    { data: { approved: true } },
    { data: { approval: n, approved: 'false' } },
    [{ text: `yes ${n}` }, { text: 'No, wait' }],
  ]) {
    expect(textOf(await ann.reply(task, said))).toContain('nothing was done');
  }
  await expect(ann.send(`yes ${n}`, { contextId: task.contextId })).rejects.toThrow('is open');
  expect(team.commands).toEqual([]);

  const second = await ann.reply(task, { data: { approval: n, approved: true } });
  expect(textOf(second)).toContain('mkdir two');
  expect(textOf(await ann.reply(task, `yes ${n}`))).toContain('nothing was done');
  expect(stateOf(await ann.reply(task, 'No'))).toBe('COMPLETED');
  expect(team.commands).toEqual(['mkdir one']);
});

test('a critical call needs a second yes, and a role that may give it', async () => {
  const team = await startTeam();
  const ann = await a2a(team, 'ann', 'admin');
  team.model.script({ calls: [command('reboot')] }, { text: 'Done' });
  const task = await ann.send('Restart');
  const n = numberOf(task);
  await ann.reply(task, `confirm ${n}`);
  await ann.reply(task, `confirm ${n} 000000`);
  const again = await ann.reply(task, `yes ${n}`);
  const [, second] = /"(confirm \d+ \w+)"/.exec(textOf(again));
  await expect((await a2a(team, 'ann', 'developer')).reply(task, second)).rejects.toThrow('403');
  expect([stateOf(await ann.get(task)), team.commands]).toEqual(['INPUT_REQUIRED', []]);
  expect(stateOf(await ann.reply(task, second))).toBe('COMPLETED');
  expect(team.commands).toHaveLength(1);
});

test('an edit is shown whole, with what would be invisible', async () => {
  const team = await startTeam();
  const content = `${'a line\n'.repeat(3000)}the\u202e end\n`;
  team.model.script({ calls: [['write_file', { path: 'long.txt', content }]] });
  const task = await (await a2a(team, 'ann', 'developer')).send('Write');
  expect(textOf(task)).toContain('+the<U+202E> end');
  expect(JSON.stringify(task)).not.toContain(team.folder);
});

test('a form is filled in with text or with data, and its values are checked', async () => {
  const team = await startTeam();
  const ann = await a2a(team, 'ann');
  const form = { properties: { port: { type: 'integer' } }, required: ['port'] };
  team.model.script(
    { calls: [['ask_user', { question: 'Which city?' }]] },
    { calls: [['ask_user', { question: 'Which port?', form }]] },
    { text: 'Thanks' },
  );
  const city = await ann.send('Ask');
  expect(textOf(city)).toContain('Which city?');
  const port = await ann.reply(city, `answer ${numberOf(city)} 北京`);
  const data = (values) => ({ data: { approval: numberOf(port), approved: true, values } });
  await expect(ann.reply(port, data({ port: 'x' }))).rejects.toThrow('do not fit');
  expect(stateOf(await ann.reply(port, data({ port: 80 })))).toBe('COMPLETED');
  expect(toolMessages(team.model)).toEqual(['The user answered: 北京', '{"port":80}']);
});

test('another instance can get, follow, answer and cancel a task', async () => {
  const team = await startTeam();
  const here = await a2a(team, 'ann', 'developer');
  const there = await a2a(await team.another(), 'ann', 'developer');
  team.model.script({ calls: [command('mkdir out')] }, { text: 'Half of it', hold: never });
  const task = await here.send('Make it');
  expect(await there.get(task)).toEqual(task);
  await there.send(`yes ${numberOf(task)}`, { taskId: task.id }, { returnImmediately: true });
  await expect.poll(async () => repliesOf(await here.get(task))).toEqual(['Half of it']);
  const stream = there.client.resubscribeTask({ id: task.id });
  const first = StreamResponse.toJSON((await stream.next()).value);
  expect(stateOf(await there.cancel(task))).toBe('CANCELED');
  const events = [first, ...(await all(stream))];
  expect(assembled(events)).toEqual(['Half of it']);
  expect(stateOf(events.at(-1).statusUpdate)).toBe('CANCELED');
  expect(team.commands).toEqual(['mkdir out']);
});

test('a stream ends when another instance deletes its conversation', async () => {
  const team = await startTeam({ server: { limits: { heartbeatSeconds: 0.05 } } });
  const there = await a2a(await team.another(), 'ann');
  team.model.script({ wait: never });
  const task = await (await a2a(team, 'ann')).begin('Wait');
  const stream = there.client.resubscribeTask({ id: task.id });
  await stream.next();
  await (await team.as('ann')).call('DELETE', `/conversations/${task.contextId}`);
  await all(stream);
  await expect(there.get(task)).rejects.toThrow('not found');
});

test("another user's task looks like one that never was", async () => {
  const team = await startTeam();
  const [ann, bob] = [await a2a(team, 'ann', 'developer'), await a2a(team, 'bob', 'admin')];
  team.model.script({ calls: [command('mkdir out')] });
  const task = await ann.send('Make it');
  const yes = `yes ${numberOf(task)}`;
  const attempts = ({ id, contextId }) =>
    Promise.all(
      [
        bob.get({ id }),
        bob.cancel({ id }),
        bob.reply({ id }, yes),
        bob.stream(yes, { taskId: id }),
        all(bob.client.resubscribeTask({ id })),
        bob.send('Hello', { contextId }),
        bob.list({ contextId }).then(({ totalSize }) => totalSize),
      ].map((attempt) => attempt.catch(({ name }) => name)),
    );
  const unknown = crypto.randomUUID();
  const expected = [...Array(5).fill('TaskNotFoundError'), 'RequestMalformedError', 0];
  expect(await attempts(task)).toEqual(expected);
  expect(await attempts({ id: `${unknown}.1`, contextId: unknown })).toEqual(expected);
  expect((await bob.list()).tasks).toEqual([]);
  expect([await ann.get(task), team.commands]).toEqual([task, []]);
});

test('bad tokens and bad requests are refused, and begin nothing', async () => {
  const team = await startTeam();
  const message = { messageId: '1', role: 'ROLE_USER', parts: [{ text: 'Hello' }] };
  const good = { jsonrpc: '2.0', id: 1, method: 'SendMessage', params: { message } };
  for (const token of [
    undefined,
    await tokenOf('ann', { exp: 1 }),
    await tokenOf('ann', { aud: 'other' }),
    new UnsecuredJWT(claimsOf('ann')).encode(),
  ]) {
    expect((await clientOf(team.url, token).call('POST', '/a2a', good, VERSION)).status).toBe(401);
  }
  const ann = await team.as('ann');
  const having = (more) => ({ ...good, params: { message: { ...message, ...more } } });
  for (const [body, code, headers = VERSION] of [
    [good, -32_009, {}],
    ['{', -32_700],
    [[good], -32_600],
    [{ ...good, method: 'constructor' }, -32_601],
    [{ ...good, params: null }, -32_602],
    [having({ parts: [] }), -32_602],
    [having({ parts: [null] }), -32_602],
    [having({ role: 'ROLE_AGENT' }), -32_602],
    [having({ parts: [{ url: 'file:///notes.txt' }] }), -32_005],
    [having({ taskId: 'a\0b.1' }), -32_001],
    [{ ...good, method: 'ListTasks', params: { pageSize: 0 } }, -32_602],
    [{ ...good, method: 'CreateTaskPushNotificationConfig' }, -32_003],
  ]) {
    expect((await ann.call('POST', '/a2a', body, headers)).code, JSON.stringify(body)).toBe(code);
  }
  expect([team.model.requests, team.logged]).toEqual([[], []]);
});

test('the role, the limit of turns and the privacy of errors hold', async () => {
  const team = await startTeam({ server: { limits: { turns: 1 } } });
  const ann = await a2a(team, 'ann');
  team.model.script({ calls: [command('mkdir out')] }, failure(400, 'at /srv/secret'), {
    hold: never,
  });
  const failed = await ann.send('Make it');
  expect([stateOf(failed), team.commands]).toEqual(['FAILED', []]);
  expect(textOf(failed)).not.toMatch(/secret|127\.0/);
  expect(stateOf(await ann.begin('One'))).toBe('WORKING');
  await expect(ann.begin('Two')).rejects.toThrow('429');
  const { body } = await (await team.as('ann')).call('GET', '/conversations');
  expect(body.conversations).toHaveLength(2);
});
