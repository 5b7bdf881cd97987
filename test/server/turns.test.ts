// Turns as a web app sees them. Commands go to a recorder.
import { expect, onTestFinished, test, vi } from 'vitest';
import * as z from 'zod';
import { EventStream } from '../../src/server/event-stream.ts';
import { ROUTES } from '../../src/server/routes/table.ts';
import { placeHider } from '../../src/server/view/places.ts';
import { FRAME_SCHEMAS } from '../../src/server/view/schemas.ts';
import { command, edit, never, read, startEngine, toolMessages } from '../rigs/engine.ts';
import { failure, MODEL } from '../rigs/scripted-model.ts';
import { delegate, scriptEach } from '../rigs/sub-agents.ts';
import { clientOf, SECRET, startTeam, tokenOf } from './rig.ts';

async function startChat(options) {
  const team = await startTeam(options);
  const ann = await team.as('ann', 'admin');
  return { ...team, ann, chat: await ann.chat() };
}

const outline = ({ frames }) => frames.map(({ kind, state }) => state ?? kind);

test('a turn streams in the published shapes, and shows nothing of the server', async () => {
  const { chat, model, commands, home, folder } = await startChat({ files: { 'a.txt': 'one\n' } });
  model.script(
    { reasoning: 'Hmm.', text: '看看\n\ndata: x', calls: [read('a.txt'), command('touch b')] },
    { calls: [edit('a.txt', 'one', 'two')] },
    { text: 'Done.' },
  );
  const stream = await chat.send('go');
  const asked = await stream.next('approval');
  expect(asked.proposal).toEqual({ kind: 'command', command: 'touch b', cwd: '$WORKSPACE' });
  expect((await chat.read()).body.running).toBe(true);
  expect((await chat.answer(asked)).status).toBe(202);
  const change = await stream.next('approval');
  expect(change.proposal).toMatchObject({ path: 'a.txt', patch: expect.stringContaining('+two') });
  expect((await chat.answer(asked)).code).toBe('not-waiting');
  await chat.answer(change, { approved: false, note: 'Leave it.' });
  await stream.ended;

  expect(commands).toEqual(['touch b']);
  expect(toolMessages(model).at(-1)).toContain('Leave it.');
  expect(stream.text()).toBe('看看\n\ndata: xDone.');
  expect(outline(stream).join(' ')).toBe(
    'user thinking reasoning text replied tool_call tool_call running succeeded approval approved ' +
      'running succeeded thinking replied tool_call approval declined rejected thinking text replied done',
  );
  for (const { id: _id, kind, ...data } of stream.frames) {
    expect(FRAME_SCHEMAS[kind].parse(data)).toEqual(data);
  }
  const { body } = await chat.read();
  expect(body).toMatchObject({ title: 'go', running: false, lastEventId: stream.frames.at(-1).id });
  expect(body.events.map(({ event, data }) => ({ kind: event, ...data }))).toEqual(
    stream.frames.map(({ id: _id, ...frame }) => frame),
  );
  const system = model.requests[0].messages[0].content.slice(0, 30);
  for (const hidden of [home, folder, model.url, system]) expect(stream.raw).not.toContain(hidden);

  // From any frame on, also within an event that has several.
  for (const [index, { id }] of stream.frames.slice(0, -1).entries()) {
    const rest = await chat.follow(id);
    await rest.next('done');
    expect(rest.frames, id).toEqual(stream.frames.slice(index + 1));
    rest.close();
  }
});

test('a critical call needs its second yes', async () => {
  const { chat, model, commands } = await startChat();
  model.script({ calls: [command('reboot')] }, { text: 'Done.' });
  const stream = await chat.send('go');
  const asked = await stream.next('approval');
  expect(asked).toMatchObject({ level: 'critical', confirm: true });
  expect(await chat.answer(asked)).toMatchObject({ status: 409, code: 'needs-confirming' });
  expect(commands).toEqual([]);
  await chat.answer(asked, { approved: true, confirmed: true });
  await stream.ended;
  expect(commands).toEqual(['reboot']);
});

test("a sub-agent's call is approved like any other", async () => {
  const { chat, model } = await startChat({ files: { '.env': 'A=1' } });
  scriptEach(model, {
    parent: [{ calls: [delegate('look')] }, { text: 'Done.' }],
    look: [{ calls: [read('.env')] }, { text: 'Found.' }],
  });
  const stream = await chat.send('go');
  const { call } = await stream.next('tool_call');
  const asked = await stream.next('approval');
  expect(asked).toMatchObject({ call, proposal: { kind: 'read', path: '$WORKSPACE/.env' } });
  await chat.answer(asked);
  expect((await stream.next('done')).reason).toBe('finished');
});

test('a form takes only values that fit, and a slow pattern is given up', async () => {
  const { chat, model } = await startChat();
  const properties = { count: { type: 'integer' }, name: { type: 'string', pattern: '^(a+)+$' } };
  const form = { type: 'object', properties, required: ['count'] };
  model.script({ calls: [['ask_user', { question: 'How many?', form }]] }, { text: 'Thanks.' });
  const stream = await chat.send('go');
  const asked = await stream.next('form');
  for (const values of [{}, { count: 'two' }, { count: 2, name: `${'a'.repeat(60)}!` }]) {
    const reply = await chat.answer(asked, { approved: true, values });
    expect(reply).toMatchObject({ status: 422, code: 'bad-values' });
  }
  const slow = { approved: true, values: { count: 2, name: `${'a'.repeat(60)}!` } };
  const replies = await Promise.all(Array.from({ length: 20 }, () => chat.answer(asked, slow)));
  expect(replies.filter(({ status }) => status === 429).length).toBeGreaterThan(15);
  vi.setSystemTime(Date.now() + 60_000);
  onTestFinished(() => vi.useRealTimers());
  await chat.answer(asked, { approved: true, values: { count: 2 } });
  await stream.ended;
  expect(toolMessages(model)[0]).toContain('"count":2');
});

test('a turn outlives its stream, and can be cancelled and continued', async () => {
  const { chat, model } = await startChat({ server: { limits: { heartbeatSeconds: 0.02 } } });
  expect((await chat.post('continue')).code).toBe('nothing-to-continue');
  model.script({ text: 'Begun.', hold: never }, { text: 'Ended.' });
  const first = await chat.send('go');
  const { id } = await first.next('text');
  first.close();
  const second = await chat.follow(id);
  await expect.poll(() => second.raw).toMatch(/^(: \n\n){3}/);
  await chat.post('cancel');
  expect((await second.next('done')).reason).toBe('stopped');
  await chat.post('continue');
  expect((await second.next('done')).reason).toBe('finished');
  expect(second.text()).toBe('Ended.');
  expect((await chat.post('continue')).code).toBe('nothing-to-continue');
});

test("a broken reply is voided, and a failure's details go to the log alone", async () => {
  const { chat, model, logged } = await startChat();
  model.script({ text: 'Half', cut: true }, failure(400, 'tenant 77 at /srv/llm'));
  const stream = await chat.send('go');
  await stream.ended;
  expect(outline(stream).slice(2, 4)).toEqual(['text', 'retrying']);
  expect(stream.frames[3].void).toBe(true);
  expect(stream.frames.slice(-2)).toMatchObject([
    { kind: 'error', code: 'bad-request', message: 'The model service rejected the request.' },
    { kind: 'done', reason: 'failed' },
  ]);
  expect(stream.raw).not.toMatch(/tenant|127\.0/);
  await expect.poll(() => logged.join()).toContain('tenant 77');
});

test('only the models of the role can be picked, and no outside agent', async () => {
  const { chat, model, ann, as, belay } = await startChat({
    settings: { models: { quick: { model: MODEL, maxOutputTokens: 77 } } },
    server: { roles: [{ name: 'admin', models: ['quick'] }] },
  });
  model.script({ text: 'One.' }, { text: 'Two.' });
  expect((await chat.post('messages', { text: 'go', model: 'other' })).code).toBe(
    'role-lacks-model',
  );
  await (
    await chat.send('go', { model: 'quick' })
  ).ended;
  expect(JSON.stringify(model.requests[0])).toContain('tokens":77');
  expect((await ann.call('GET', '/me')).body.models).toEqual(['quick']);

  const demoted = await (await as('ann')).chat(chat.id);
  expect((await (await demoted.send('go')).next('error')).code).toBe('role-lacks-model');
  expect((await (await demoted.send('go', { model: '' })).next('done')).reason).toBe('finished');
  const { conversations } = (await belay.team()).as({ owner: 'ann', role: { models: ['kiro'] } });
  await expect(conversations.continue(chat.id, { agent: 'kiro' })).rejects.toThrow('Your role');
});

test('lists and long conversations come in pages', async () => {
  const { ann, chat, model } = await startChat({ files: { a: '1' }, settings: { maxRounds: 200 } });
  const ids = [chat.id];
  for (let count = 0; count < 4; count++) ids.push((await ann.chat()).id);
  const listed = [];
  for (let query = ''; query !== undefined;) {
    const { body } = await ann.call('GET', `/conversations?limit=2${query}`);
    listed.push(...body.conversations.map(({ id }) => id));
    query = body.next && `&after=${body.next}`;
  }
  expect(listed.toSorted()).toEqual(ids.toSorted());

  const calls = (round) => [0, 1, 2, 3, 4].map((each) => read(`missing-${round}-${each}`));
  for (let round = 0; round < 30; round++) model.script({ calls: [...calls(round), read('a')] });
  model.script({ text: 'Done.' });
  const stream = await chat.send('go');
  await stream.ended;
  const pages = [(await chat.read()).body];
  while (pages[0].earlier) pages.unshift((await chat.read(`?before=${pages[0].earlier}`)).body);
  expect(pages.length).toBeGreaterThan(1);
  expect(pages.flatMap(({ events }) => events.map(({ event }) => event))).toEqual(
    stream.frames.map(({ kind }) => kind),
  );
});

test('bad input is named', async () => {
  const { ann, chat } = await startChat({ server: { limits: { bodyBytes: 1000 } } });
  const messages = `${chat.path}/messages`;
  for (const [request, status, code] of [
    [['POST', messages, '{"text": '], 400, 'bad-json'],
    [['POST', messages, { text: ' ' }], 400, 'bad-body'],
    [['POST', messages, { text: 'go', choice: { agent: 'kiro' } }], 400, 'bad-body'],
    [['POST', messages, 'text=go', { 'content-type': 'text/plain' }], 415, 'not-json'],
    [['POST', messages, { text: 'a'.repeat(1000) }], 413, 'body-too-large'],
    [['GET', '/conversations?limit=0'], 400, 'bad-query'],
    [['GET', '/conversations/%00'], 404, 'no-such-conversation'],
    [['GET', `${chat.path}/outputs/..%2F..%2Fbelay.db`], 404, 'no-such-output'],
    [['GET', `${chat.path}/events?after=9`], 400, 'bad-position'],
    [['GET', `${chat.path}/events`, undefined, { 'last-event-id': 'x' }], 400, 'bad-position'],
    [['PUT', '/conversations'], 404, 'no-such-route'],
  ]) {
    expect(await ann.call(...request), request[1]).toMatchObject({ status, code });
  }
  expect((await chat.read()).body.events).toEqual([]);
  expect((await ann.call('POST', '/conversations', '\uFEFF{"title": "标题"}')).status).toBe(201);
});

test('a body of unknown length is bounded too', async () => {
  const { url, ann } = await startChat({ server: { limits: { bodyBytes: 1000 } } });
  const post = (title) =>
    fetch(`${url}/conversations`, {
      method: 'POST',
      headers: { authorization: `Bearer ${ann.token}`, 'content-type': 'application/json' },
      body: new Blob([JSON.stringify({ title })]).stream(),
      duplex: 'half',
    });
  expect((await post('short')).status).toBe(201);
  expect((await post('a'.repeat(999))).status).toBe(413);
});

test('turns, streams and requests are limited for each user', async () => {
  const limits = { turns: 2, streams: 1, requestsPerMinute: 100 };
  const { ann, as, model } = await startChat({ server: { limits } });
  model.script(...Array.from({ length: 5 }, () => ({ wait: never })));
  const chats = await Promise.all([1, 2, 3, 4].map(() => ann.chat()));
  const sent = await Promise.all(chats.map((chat) => chat.post('messages', { text: 'go' })));
  expect(sent.map(({ status }) => status).sort()).toEqual([202, 202, 429, 429]);
  const { conversations } = (await ann.call('GET', '/conversations')).body;
  const isRunning = (chat) => conversations.find(({ id }) => id === chat.id).running;
  expect(chats.map(isRunning)).toEqual(sent.map(({ status }) => status === 202));
  const running = chats[sent.findIndex(({ status }) => status === 202)];
  expect((await running.post('messages', { text: 'And this.' })).status).toBe(202);

  const stream = await running.follow();
  expect((await ann.call('GET', `${running.path}/events`)).code).toBe('too-many-streams');
  stream.close();
  const again = () => ann.request('GET', `${running.path}/events`);
  await expect.poll(async () => (await again()).status).toBe(200);

  const replies = await Promise.all(Array.from({ length: 100 }, () => ann.call('GET', '/me')));
  const refused = replies.find(({ code }) => code === 'too-many-requests');
  expect(Number(refused.headers.get('retry-after'))).toBeGreaterThan(0);
  await (await (await as('bob')).chat()).send('go');
  vi.setSystemTime(Date.now() + 60_000);
  onTestFinished(() => vi.useRealTimers());
  expect((await ann.call('GET', '/me')).status).toBe(200);
});

test('only listed origins may call, and they can read errors and streams', async () => {
  const origin = 'https://app.example.com';
  const { ann, url, chat } = await startChat({ server: { corsOrigins: [`${origin}/`] } });
  const allowed = ({ headers }) => headers.get('access-control-allow-origin');
  const asking = { origin, 'access-control-request-headers': 'authorization,last-event-id' };
  const preflight = await clientOf(url).call('OPTIONS', '/conversations', undefined, asking);
  expect([preflight.status, allowed(preflight)]).toEqual([204, origin]);
  expect(preflight.headers.get('access-control-allow-headers')).toContain('last-event-id');
  expect(allowed(await clientOf(url).call('GET', '/me', undefined, { origin }))).toBe(origin);
  const { response } = await ann.stream('GET', `${chat.path}/events`, undefined, { origin });
  expect(allowed(response)).toBe(origin);
  for (const other of [`${origin}.evil.example`, 'null']) {
    const reply = await ann.call('POST', '/conversations', {}, { origin: other });
    expect([reply.code, allowed(reply)]).toEqual(['bad-origin', null]);
  }
});

test('a stream ends with its token, and with its conversation', async () => {
  const { url, ann, chat } = await startChat({ server: { limits: { heartbeatSeconds: 0.02 } } });
  const exp = Math.floor(Date.now() / 1000);
  // The clock stands 50 ms before the token's end, with the 5 s that clocks may differ by.
  vi.setSystemTime(exp * 1000 + 4950);
  onTestFinished(() => void vi.useRealTimers());
  const ending = clientOf(url, await tokenOf('ann', { exp }));
  await (
    await (await ending.chat(chat.id)).follow()
  ).ended;
  const stream = await chat.follow();
  await ann.call('DELETE', chat.path);
  await stream.ended;
  expect((await chat.read()).status).toBe(404);
});

test("a slow reader's events wait in the store, and none is lost", async () => {
  const { conversations, chat, model } = await startEngine({ settings: { contextTokens: 1e7 } });
  const texts = [1, 2, 3, 4, 5, 6].map((count) => `${count} `.repeat(100_000));
  for (const text of texts) {
    model.script({ text: 'OK' });
    await chat.turn(text);
  }
  const abort = new AbortController();
  const hide = vi.fn();
  const stream = vi.spyOn(conversations, 'stream');
  const parts = { conversations, id: chat.id, after: '0', hide, heartbeatMs: 1e6 };
  const { body } = await new EventStream({ ...parts, signal: abort.signal }).open();
  let raw = '';
  const stops = [];
  for await (const bytes of body) {
    raw += Buffer.from(bytes).toString();
    stops[stream.mock.calls.length - 1] = raw.length;
    if (raw.split('event: done').length > texts.length) abort.abort();
  }
  expect([...raw.matchAll(/event: user\ndata: \{"text":"(.*?)"/g)].map(([, text]) => text)).toEqual(
    texts,
  );
  expect(Math.max(...stops.map((stop, index) => stop - (stops[index - 1] ?? 0)))).toBeLessThan(
    700_000,
  );
});

test('a shutdown lets a running turn end, and leaves a waiting one for later', async () => {
  const { ann, chat, model, close, url, belay, another, commands } = await startChat({
    server: { limits: { shutdownSeconds: 60 } },
  });
  const { promise: hold, resolve } = Promise.withResolvers();
  model.script({ calls: [command('touch a')] }, { text: 'Slow.', hold }, { text: 'Done.' });
  const waiting = await chat.send('go');
  const asked = await waiting.next('approval');
  const running = await (await ann.chat()).send('go');
  await running.next('text');
  const closed = close();
  resolve();
  await Promise.all([closed, running.ended, waiting.ended]);
  expect(running.frames.at(-1)).toMatchObject({ kind: 'done', reason: 'finished' });
  await expect(fetch(`${url}/health`)).rejects.toThrow();
  await belay.close();

  const later = await (await (await another()).as('ann', 'admin')).chat(chat.id);
  const stream = await later.follow(asked.id);
  await later.answer(asked);
  await stream.next('done');
  expect(commands).toEqual(['touch a']);
});

test("the description loads as an API, through which a user's token is forwarded", async () => {
  const described = await startTeam({ server: { prefix: '/team/v1/' } });
  const spec = `${described.url}/openapi.json`;
  const { as, model, belay } = await startTeam({
    settings: { openapi: [{ name: 'belay', spec, prefix: '', forwardToken: true }] },
  });
  const ann = await as('ann');
  model.script({ calls: [['call_tool', { name: 'whoAmI', arguments: {} }]] }, { text: 'Ann.' });
  const stream = await (await ann.chat()).send('Who am I?');
  await stream.ended;
  expect(toolMessages(model)[0]).toMatch(/"user": ?"ann"/);
  expect(stream.raw).not.toContain(ann.token);
  const api = (await belay.inventory.sources()).find(({ kind }) => kind === 'api');
  expect([api.state, api.mistakes ?? []]).toEqual(['ready', []]);
  expect(api.tools.map(({ tool }) => tool.name).sort()).toEqual(
    ROUTES.map(({ name }) => name).sort(),
  );
});

test('all of an abridged edit can be read, without the secrets that its file holds', async () => {
  const files = { 'app.yml': 'password: Tr0ub4dor-and-3\nport: 80\n' };
  const { chat, model, ann } = await startChat({ files });
  model.script({ calls: [edit('app.yml', 'port: 80', `${'a: b\n'.repeat(2000)}last: line`)] });
  const { approval, proposal } = await (await chat.send('go')).next('approval');
  expect([proposal.abridged, proposal.patch.includes('last')]).toEqual([true, false]);
  const patchOf = (number) => ann.call('GET', `${chat.path}/approvals/${number}/patch`);
  expect((await patchOf(approval)).body.patch).toMatch(/password: \[secret:[^]*\+last: line/);
  expect((await patchOf(approval + 1)).code).toBe('not-waiting');
});

test("the server's secrets are masked and kept from commands", async () => {
  const environments = [];
  const probe = {
    name: 'probe',
    description: '',
    parameters: z.object({}),
    prepare: async (_, { environment }) => {
      environments.push(environment);
      throw new Error(`It is ${SECRET}`);
    },
  };
  const { chat, model } = await startChat({ tools: [probe] });
  model.script({ calls: [['probe', {}]] }, { text: 'Done.' });
  const stream = await chat.send('go');
  await stream.ended;
  expect(Object.keys(environments[0])).toContain('PATH');
  expect(JSON.stringify([environments, stream.raw, model.requests])).not.toContain(SECRET);
});

test("a user's masks are their own, and the same on every instance", async () => {
  const text = 'password=hunter2-x9';
  const { as, another, model } = await startTeam({ files: { 'a.txt': text } });
  async function masksOf(client) {
    model.script({ calls: [read('a.txt')] }, { text: 'Done.' });
    const stream = await (await client.chat()).send(text);
    await stream.ended;
    return stream.raw.match(/\[secret:\w+\]/g);
  }
  const [typed, inFile] = await masksOf(await as('ann', 'admin'));
  expect(inFile).toBe(typed);
  expect(await masksOf(await (await another()).as('ann', 'admin'))).toEqual([typed, typed]);
  expect(await masksOf(await as('bob', 'admin'))).not.toContain(typed);
});

test('a message that is sent again with its Idempotency-Key is stored once', async () => {
  const { ann, chat, model } = await startChat();
  model.script({ text: 'One.' }, { text: 'Two.' }, { text: 'Three.' });
  const post = (by, key, text = 'go') =>
    by('POST', `${chat.path}/messages`, { text }, { 'idempotency-key': key });
  const first = await post(ann.stream, 'a');
  await first.ended;
  await (
    await post(ann.stream, 'b')
  ).ended;
  const again = await post(ann.stream, 'a');
  await again.ended;
  expect([again.text(), outline(again)]).toEqual(['One.', outline(first)]);
  expect(await post(ann.call, 'a')).toMatchObject({ status: 202, body: { lastEventId: '0' } });

  // A key that is used for other words loses nothing.
  await (
    await post(ann.stream, 'a', 'stop')
  ).ended;
  const said = (await chat.read()).body.events.filter(({ event }) => event === 'user');
  expect(said.map(({ data }) => data.text)).toEqual(['go', 'go', 'stop']);
});

test('a message that is sent again gets its first answer, though no turn could begin', async () => {
  const { ann, chat, model } = await startChat({ server: { limits: { turns: 1 } } });
  model.script({ text: 'One.' }, { wait: never });
  const post = (by, key) =>
    by('POST', `${chat.path}/messages`, { text: 'go' }, { 'idempotency-key': key });
  const first = await post(ann.stream, 'a');
  await first.ended;
  const other = await ann.chat();
  expect((await other.post('messages', { text: 'go' })).status).toBe(202);

  expect(await post(ann.call, 'a')).toMatchObject({ status: 202, body: { lastEventId: '0' } });
  expect(await post(ann.call, 'b')).toMatchObject({ status: 429, code: 'too-many-turns' });
});

test('only whole paths are hidden', () => {
  const hide = placeHider('/srv/a+b/.belay', '/srv/a+b');
  expect(hide('/srv/a+b/.belay/x /srv/a+b/y /srv/a+b. /srv/a+bc /mnt/srv/a+b')).toBe(
    '$BELAY_HOME/x $WORKSPACE/y $WORKSPACE. /srv/a+bc /mnt/srv/a+b',
  );
});
