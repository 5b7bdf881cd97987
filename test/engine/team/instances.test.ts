// Two instances on one PostgreSQL. Commands go to a recorder.
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import * as z from 'zod';
import { StoredCursor } from '../../../src/engine/agent/stored-cursor.ts';
import { Overview } from '../../../src/engine/store/overview.ts';
import { startPostgres } from '../../rigs/databases.ts';
import { command, never, startEngine, toolMessages } from '../../rigs/engine.ts';
import { chatOf } from './rig.ts';

const ANN = { owner: 'ann', role: { level: 'high', machine: true }, token: 'annsword' };
let server;
let count = 0;
beforeAll(async () => void (server = await startPostgres()), 120_000);
afterAll(() => server.remove());

async function startTwo({ limits, ...options } = {}) {
  const prefix = `t${count++}_`;
  const store = { url: server.url, prefix, leaseMs: 120_000 };
  const engine = await startEngine({ store, ...options });
  const teams = [await engine.belay.team(), await (await engine.openWindow()).belay.team(limits)];
  const [a, b] = teams.map((team) => team.as(ANN));
  return {
    ...engine,
    a,
    b,
    teams,
    prefix,
    /** The holder goes on, as one does that was paused or cut off for too long. */
    expireLeases: () => server.sql(`UPDATE ${prefix}conversations SET lease_until = 0`),
  };
}

/** A safe tool that counts its runs. */
function counter(result = Promise.resolve()) {
  const tool = { name: 'count', description: '', parameters: z.object({}), risk: 'safe', runs: 0 };
  tool.prepare = async () => ({
    rating: { level: 'safe', reason: { code: 'tool-reads', args: { source: 'test' } } },
    proposal: { kind: 'call', source: 'test', tool: 'count', arguments: '{}' },
    run: () => (tool.runs++, result.then(() => ({ success: true, message: 'counted' }))),
  });
  return tool;
}

test('either instance follows, approves, stops and searches', async () => {
  const { a, b, model, commands, prefix, logged } = await startTwo();
  await server.sql(`CREATE TABLE ${prefix}seen (body text);
    CREATE RULE keep AS ON INSERT TO ${prefix}inbox DO ALSO INSERT INTO ${prefix}seen VALUES (NEW.body)`);
  const here = await chatOf(a);
  const there = await chatOf(b, here.id);
  model.script({ calls: [command('make')] }, { text: '连接池 is full', hold: never });
  await here.send('go');
  await there.approve(await there.next('approval'));
  await here.next('text');
  await b.conversations.stop(here.id);
  expect(await there.next('done')).toMatchObject({ reason: 'stopped' });
  await here.next('done');
  expect(commands).toEqual(['make']);
  expect(there.text()).toBe(here.text());
  expect(there.position).toBe(here.position);

  const letters = await server.sql(`SELECT body FROM ${prefix}seen`);
  expect(letters).toHaveLength(2);
  expect(JSON.stringify(letters)).not.toContain(ANN.token);
  const history = await b.conversations.history();
  expect(await history.search('连接', { limit: 9 })).toMatchObject([{ id: here.id }]);
  expect(logged).toEqual([]);
});

test('a stream goes on elsewhere from the middle of a text that is not stored yet', async () => {
  const { a, b, model } = await startTwo();
  const first = await chatOf(a);
  const { promise: hold, resolve } = Promise.withResolvers();
  model.script({ text: 'one two three', hold });
  await first.send('go');
  const { seq } = await first.next('round');
  await expect.poll(first.text, { interval: 5 }).toBe('one two three');
  expect(first.position).toBe(`${seq}.13`);
  const [middle, end] = [
    await chatOf(b, first.id, `${seq}.4`),
    await chatOf(b, first.id, first.position),
  ];
  resolve();
  await Promise.all([middle.next('done'), end.next('done')]);
  expect(middle.text()).toBe('two three');
  expect(end.events.map(({ type }) => type)).toEqual(['reply', 'done']);
});

test('after a crash, a position beyond what was stored misses nothing of the new holder', () => {
  const seen = [];
  const cursor = new StoredCursor((event, at) => seen.push([event.text ?? event.type, at]), {
    seq: 1,
    characters: 50,
  });
  const log = [{ type: 'round' }, { type: 'text', text: 'lost' }, { type: 'round' }]
    .concat({ type: 'text', text: 'new' }, { type: 'done' })
    .map((body, index) => ({ ...body, seq: index + 1 }));
  cursor.catchUp(log, 2);
  expect(seen).toEqual([]);
  cursor.catchUp(log, 3);
  cursor.catchUp(log, 5);
  expect(seen).toEqual([
    ['round', '3'],
    ['new', '3.3'],
    ['done', '5'],
  ]);
});

test('a holder that has lost its lease starts no call, not even a read', async () => {
  const tool = counter();
  const { a, b, model, expireLeases, logged } = await startTwo({ tools: [tool] });
  const { promise: wait, resolve } = Promise.withResolvers();
  model.script({ wait, calls: [['count', {}]] }, { text: 'From the second.' });
  const chat = await chatOf(a);
  await chat.send('go');
  await chat.next('round');
  await expect.poll(() => model.requests).toHaveLength(1);
  await expireLeases();
  await b.conversations.resume(chat.id);
  await (await chatOf(b, chat.id)).next('done');
  resolve();
  expect(await chat.next('done')).toMatchObject({ reason: 'finished' });
  expect(chat.text()).toBe('From the second.');
  expect(chat.all('start')).toEqual([]);
  expect(tool.runs).toBe(0);
  expect(logged.join()).toContain('taken over');
});

test('a call whose outcome is unknown is not run again', async () => {
  const tool = counter(never);
  const { a, b, model, expireLeases } = await startTwo({ tools: [tool] });
  model.script({ calls: [['count', {}]] }, { text: 'I cannot tell.' });
  const chat = await chatOf(b);
  await a.conversations.send(chat.id, 'go');
  await expect.poll(() => tool.runs).toBe(1);
  await expireLeases();
  await b.conversations.resume(chat.id);
  await chat.next('done');
  expect(chat.all('result')).toMatchObject([{ cut: 'interrupted' }]);
  expect(tool.runs).toBe(1);
});

test('a turn that is taken up in a lower role is held to that', async () => {
  const { a, teams, belay, model, commands } = await startTwo();
  model.script({ calls: [command('make')] }, { text: 'Refused.' });
  const first = await chatOf(a);
  await first.send('go');
  await first.next('approval');
  await belay.close();
  const lower = teams[1].as({ owner: 'ann', role: { machine: true } });
  await lower.conversations.resume(first.id);
  await (await chatOf(lower, first.id)).next('done');
  expect(toolMessages(model)[0]).toContain('your role allows at most safe');
  expect(commands).toEqual([]);
});

test.each([
  ['turn-silent', { silentMs: 200 }, { wait: never }],
  ['turn-unanswered', { waitingMs: 200 }, { calls: [command('make')] }],
])('the sweep ends with %s, whether the turn runs or was left', async (code, limits, reply) => {
  const { a, b, belay, model, commands } = await startTwo({ limits });
  model.script({ calls: [command('make')] }, reply, reply);
  const [waiting, left, running] = [await chatOf(a), await chatOf(a), await chatOf(b)];
  await waiting.send('go');
  await waiting.next('approval');
  await left.send('go');
  await left.next(reply.calls ? 'approval' : 'round');
  await belay.close();
  expect(await (await chatOf(b, left.id)).next('done')).toMatchObject({ problem: { code } });
  expect(await running.turn()).toMatchObject({ problem: { code } });
  await expect.poll(() => b.conversations.openTurns()).toHaveLength(reply.calls ? 0 : 1);
  expect(commands).toEqual([]);
});

test('followers far apart in a long log each get the rest, a part at a time', async () => {
  const { b, prefix } = await startTwo();
  const id = await b.conversations.create();
  await server.sql(`INSERT INTO ${prefix}events SELECT '${id}', seq, 'continue',
      json_build_object('seq', seq, 'type', 'continue') FROM generate_series(1, 2500) seq`);
  const news = vi.spyOn(Overview.prototype, 'news');
  onTestFinished(() => news.mockRestore());
  // So that one poll is the first to read for both.
  news.mockResolvedValue(new Map());
  const chats = [await chatOf(b, id), await chatOf(b, id, 2400)];
  await expect.poll(() => news.mock.calls.map(([logs]) => logs.length)).toContain(2);
  news.mockReset();
  await expect.poll(() => chats.map(({ position }) => position)).toEqual(['2500', '2500']);
  expect(chats.map(({ events }) => events.length)).toEqual([2500, 100]);
  const parts = news.mock.settledResults.flatMap(({ value }) => [...(value?.values() ?? [])]);
  expect(parts.map(({ length }) => length)).toEqual([1100, 1000, 500]);
});

test('one query serves 200 followers', async () => {
  const { b } = await startTwo();
  const ids = await Promise.all(Array.from({ length: 200 }, () => b.conversations.create()));
  await Promise.all(ids.map((id) => chatOf(b, id)));
  const news = vi.spyOn(Overview.prototype, 'news');
  onTestFinished(() => news.mockRestore());
  await expect.poll(() => news.mock.calls.map(([logs]) => logs.length)).toContain(200);
});
