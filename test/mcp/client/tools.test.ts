import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { toolMessages } from '../../rigs/engine.ts';
import { faultIn } from '../../rigs/request-rules.ts';
import { clientOf, offering, PATIENT, peer, startClient } from './rig.ts';

const object = (properties, rest) => ({ type: 'object', properties, ...rest });

function refusalOf(tools) {
  const declared = tools.map(({ name, inputSchema }) => ({
    function: { name, parameters: inputSchema },
  }));
  return faultIn({ tools: declared, messages: [{ role: 'user', content: 'Hi' }] }, {});
}

test('odd and clashing names become distinct valid ones that reach the right tool', async () => {
  const long = 'x'.repeat(90);
  const own = [
    'a.b',
    'a-b',
    'a_b',
    'c.d',
    '查询',
    '删除',
    long,
    `${long}y`,
    '1st',
    'read_file',
    'search',
  ];
  const client = await startClient({
    one: offering(own, 'one'),
    二号: offering(['search', '查询'], 'two'),
  });
  const tools = await client.tools();
  const names = tools.map(({ name }) => name);
  expect(refusalOf(tools)).toBeUndefined();
  expect(new Set(names).size).toBe(13);
  expect(names.slice(0, 4)).toEqual(['one_a_b', 'a-b', 'a_b', 'c_d']);
  expect(names.slice(8, 11)).toEqual(['one_1st', 'one_read_file', 'search']);
  expect(tools[4].description).toBe('(查询)');
  const results = await Promise.all(names.map((name) => client.call(name)));
  expect(results.map(({ message }) => message)).toEqual([
    ...own.map((name) => `one ${name} {}`),
    'two search {}',
    'two 查询 {}',
  ]);
});

test('a name does not pass to another server while its own is down, or a rule allows it', async () => {
  const allow = [];
  const servers = { one: offering(['search']) };
  const client = await startClient(servers, { settings: { permissions: { allow } } });
  expect(await client.names()).toEqual(['search']);

  Object.assign(servers, { one: { command: 'no-such-program' }, two: offering(['search']) });
  const later = clientOf((await client.openWindow()).belay);
  expect(await later.names()).toEqual(['two_search']);

  delete servers.one;
  allow.push('search');
  servers.three = offering(['search']);
  expect(await later.names()).toEqual(['two_search', 'three_search']);

  allow.pop();
  servers.four = offering(['search']);
  expect(await later.names()).toEqual(['two_search', 'three_search', 'search']);
});

test('schemas are repaired, and a bad tool spoils neither the list nor a request', async () => {
  const $defs = { node: object({ name: { type: 'string' }, next: { $ref: '#/$defs/node' } }) };
  const schemas = {
    bare: { type: 'object' },
    none: undefined,
    wrong: 'nonsense',
    nested: object({ map: { type: 'object' }, list: { type: 'array' }, any: true, odd: null }),
    tuple: object({ pair: { type: 'array', items: [{ type: 'object' }, { type: 'number' }] } }),
    referring: { $ref: '#/$defs/node', $defs },
    dangling: object({ a: { $ref: '#/nowhere' }, b: { $ref: 'other.json', description: 'B' } }),
    branching: {
      oneOf: [object({ a: { type: 'string' } }, { required: ['a'] }), object({ b: {} })],
    },
  };
  const listed = Object.entries(schemas).map(([name, inputSchema]) => ({ name, inputSchema }));
  const client = await startClient({ one: offering([null, { name: 7 }, ...listed, listed[0]]) });
  const tools = await client.tools();
  expect(refusalOf(tools)).toBeUndefined();
  expect(Object.fromEntries(tools.map(({ name, inputSchema }) => [name, inputSchema]))).toEqual({
    bare: object({}),
    none: object({}),
    wrong: object({}),
    nested: object({ map: object({}), list: { type: 'array', items: {} }, any: {}, odd: {} }),
    tuple: object({ pair: { type: 'array', items: { anyOf: [object({}), { type: 'number' }] } } }),
    referring: object({ name: { type: 'string' }, next: {} }),
    dangling: object({ a: {}, b: { description: 'B' } }),
    branching: object({ a: { type: 'string' }, b: {} }),
  });
  client.model.script({ text: 'Hello.' });
  expect(await client.chat.turn('Hi')).toMatchObject({ reason: 'finished' });
});

test('references that double at each step do not blow a schema up', async () => {
  const step = (index) => ({ $ref: `#/$defs/${index}` });
  const $defs = Array.from({ length: 60 }, (_, index) =>
    object({ a: step(index + 1), b: step(index + 1), c: step(index + 1) }),
  );
  const client = await startClient({
    one: offering([{ name: 'deep', inputSchema: { ...step(0), $defs } }]),
  });
  expect(JSON.stringify((await client.tools())[0].inputSchema).length).toBeLessThan(200_000);
});

test("the user's levels beat the server's hint, which beats the default", async () => {
  const reads = (name) => ({ name, annotations: { readOnlyHint: true } });
  const entry = offering(['plain', reads('reads'), reads('get_key'), 'get_site', 'hidden']);
  const risk = { 'get_*': 'safe', get_key: 'high' };
  const client = await startClient({
    one: { ...entry, risk, disabledTools: ['hidden'], autoApprove: ['plain'] },
  });
  const actions = await Promise.all((await client.tools()).map((tool) => tool.prepare({})));
  expect(actions.map(({ rating }) => `${rating.level} ${rating.reason.code}`)).toEqual([
    'medium tool-may-change',
    'safe tool-reads',
    'high tool-rated',
    'safe tool-rated',
  ]);
});

test('a missing argument is advice before any question, and null stays where it is a value', async () => {
  const properties = {
    id: { type: 'string' },
    owner: { type: ['string', 'null'] },
    note: { type: 'string' },
  };
  const inputSchema = object(properties, { required: ['id'] });
  const { chat, model, settled } = await startClient({
    one: offering([{ name: 'set.it', inputSchema }]),
  });
  await settled();
  model.script(
    { calls: [['set_it', { id: null }]] },
    { calls: [['set_it', { id: 'a', owner: null, note: null }]] },
    { text: 'Done.' },
  );
  await chat.send('Set it');
  const approval = await chat.next('approval');
  const sent = '{"id":"a","owner":null}';
  expect(approval.proposal).toEqual({
    kind: 'call',
    source: 'one',
    tool: 'set.it',
    arguments: sent,
  });
  await chat.answer(approval);
  await chat.next('done');
  expect(toolMessages(model)).toEqual([
    expect.stringContaining('id: is missing'),
    `old set.it ${sent}`,
  ]);
});

test('progress and an open form each hold off the time-out, and silence does not', async () => {
  const { entry, noted } = peer('old');
  const client = await startClient({ one: { ...entry, timeout: 3 } });
  // On a busy machine the start itself may run into so short a time-out.
  await expect.poll(async () => (await client.list())[0].state, PATIENT).toBe('ready');
  const lines = [];
  const form = () => sleep(3500, { city: 'Oslo' });
  const [toiled, asked] = await Promise.all([
    client.call('toil', { steps: 20 }, { output: (text) => lines.push(text), form }),
    client.call('ask', { message: 'Where?' }, { form }),
  ]);
  expect([toiled.message, lines[0]]).toEqual(['done', '[1/20]\n']);
  expect(asked.message).toContain('Oslo');
  expect(await client.call('toil', { steps: 20 })).toMatchObject({ success: true });

  expect((await client.call('hang')).message).toMatch(/outcome is unknown.*nothing for 3 s/);
  await expect.poll(() => noted('cancelled'), PATIENT).toHaveLength(1);
}, 60_000);

test('Stop cancels the call at the server', async () => {
  const { entry, noted } = peer('old');
  const { chat, model, settled } = await startClient({ one: { ...entry, risk: { '*': 'safe' } } });
  await settled();
  model.script({ calls: [['hang', {}]] });
  await chat.send('Go');
  await expect.poll(() => noted('call'), PATIENT).toEqual(['hang']);
  await chat.stop();
  expect(await chat.next('result')).toMatchObject({ cut: 'stopped' });
  await expect.poll(() => noted('cancelled'), PATIENT).toHaveLength(1);
});

test('two calls that ask at once each get their own form, and a refusal is passed on', async () => {
  const client = await startClient({ one: peer('old').entry });
  await client.settled();
  const ask = (message, answer) =>
    client.call(
      'ask',
      { message },
      { form: async (form) => (form.message === message ? sleep(300, answer) : {}) },
    );
  const results = await Promise.all([ask('First?', { city: 'Oslo' }), ask('Second?', undefined)]);
  expect(results.map(({ message }) => JSON.parse(message))).toEqual([
    { action: 'accept', content: { city: 'Oslo' } },
    { action: 'decline' },
  ]);
});

test('a change of the list is followed', async () => {
  const client = await startClient({ one: peer('old').entry });
  await client.call('grow');
  await expect.poll(client.names, PATIENT).toContain('grown');
});

test('20 MB on one line is capped, with its head and tail', async () => {
  const { chat, model, settled } = await startClient({
    one: { ...peer('old').entry, risk: { '*': 'safe' } },
  });
  await settled();
  model.script({ calls: [['flood', { bytes: 20e6 }]] }, { text: 'Done.' });
  await chat.turn('Go');
  const [message] = toolMessages(model);
  expect(message).toMatch(/head x[^]*x tail/);
  expect(message.length).toBeLessThan(50_000);
}, 60_000);

test('every kind of content comes through, and none twice', async () => {
  const client = await startClient({ one: peer('old').entry });
  const text = (value) => ({ type: 'text', text: value });
  const image = (data, mimeType = 'image/png') => ({ type: 'image', data, mimeType });
  const rows = { rows: [{ sn: 'A\n1', n: 2 }] };
  const pretty = JSON.stringify(rows, null, 2);
  const blob = { uri: 'a://b', mimeType: 'text/plain', blob: btoa('hi') };
  const cases = [
    [{ content: [text(pretty)], structuredContent: rows }, pretty],
    [{ content: [text('a\nb')], structuredContent: { result: 'a\nb' } }, 'a\nb'],
    [
      {
        content: [text('{"n":1}'), text('{"n":2}')],
        structuredContent: { result: [{ n: 1 }, { n: 2 }] },
      },
      '{"n":1}\n{"n":2}',
    ],
    [{ content: [], structuredContent: rows }, JSON.stringify(rows)],
    [{ content: [text('One row')], structuredContent: rows }, `One row\n${JSON.stringify(rows)}`],
    [
      { content: [text('Body')], structuredContent: { body: 'Body', n: 2 } },
      '{"body":"Body","n":2}',
    ],
    [{ content: [{ type: 'resource', resource: blob }] }, '[Resource a://b]\nhi'],
    [{ content: [{ type: 'resource_link', uri: 'a://b', name: 'B' }] }, '[Link a://b] B'],
    [{ content: [image('AAAA', 'image/svg')] }, '[image/svg, 1 kB: cannot be shown]'],
    [{ content: [image('A'.repeat(5_200_000))] }, '[image/png, 3900 kB: too large to be shown]'],
  ];
  for (const [result, message] of cases) {
    expect(await client.call('answer', result)).toEqual({ success: true, message });
  }
  expect(
    (await client.call('answer', { content: Array(9).fill(image('AAAA')) })).images,
  ).toHaveLength(8);
  expect(await client.call('answer', { content: [text('No')], isError: true })).toEqual({
    success: false,
    message: 'No',
  });
});
