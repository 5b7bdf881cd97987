import { Binary, Decimal128, Long, ObjectId, UUID } from 'mongodb';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startMongo } from '../../rigs/databases.ts';
import { eventually, serveTools, startCall } from './serve.ts';

const ID = '0123456789abcdef01234567';
const UUID_TEXT = 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11';
const NAMES = ['深圳一号', 'a.c', 'abc', '$secret', 'Mixed (Case)'];

let mongo;
const serve = (tools, env) => serveTools(mongo.source, tools, env);
const all = { collection: 'sites', find: {} };

const upTo = (end) => ({ $range: [0, end] });
const runaway = {
  collection: 'sites',
  aggregate: [
    ...['runaway', 'b', 'c'].flatMap((field) => [
      { $project: { [field]: upTo(10_000) } },
      { $unwind: `$${field}` },
    ]),
    { $count: 'n' },
  ],
};

function running() {
  return mongo.use(async (database) => {
    const { inprog } = await database.admin().command({ currentOp: 1, appName: 'belay-toolbox' });
    return inprog.filter(({ command }) => command.aggregate === 'sites');
  });
}

beforeAll(async () => {
  mongo = await startMongo();
  await mongo.use(async (database) => {
    const sites = NAMES.map((name, index) => ({
      _id: index + 1,
      name,
      secret: name,
      size: index % 2,
      owner: { city: '杭州', phone: '1' },
    }));
    await database.collection('sites').insertMany(sites);
    await database.collection('kinds').insertOne({
      _id: new ObjectId(ID),
      big: Long.fromString('9007199254740993'),
      price: Decimal128.fromString('12345678901234567890.10'),
      at: new Date('2030-01-31T00:30:00Z'),
      nested: [{ bytes: new Binary(Buffer.from([0, 255])), uuid: new UUID(UUID_TEXT) }],
    });
  });
}, 120_000);
afterAll(() => mongo?.remove());

test('a value never becomes an operator or a field path', async () => {
  const tool = { collection: 'sites', parameters: { name: {} } };
  const byExpression = { $expr: { $eq: ['$name', ':name'] } };
  const { ids, rows, failure } = await serve({
    find: { ...tool, find: { name: ':name' } },
    expression: { ...tool, find: byExpression },
    nested: {
      ...tool,
      aggregate: [
        { $facet: { hits: [{ $match: byExpression }] } },
        { $unwind: '$hits' },
        { $replaceWith: '$hits' },
      ],
    },
    echo: {
      ...tool,
      parameters: { name: {}, n: { type: 'integer' } },
      aggregate: [{ $limit: ':n' }, { $project: { _id: 0, said: ':name', secret: ':n' } }],
    },
  });
  for (const name of ['find', 'expression', 'nested']) {
    expect(await ids(name, { name: '$secret' })).toEqual([4]);
  }
  expect(await rows('echo', { name: '$$ROOT', n: 1 })).toEqual([{ said: '$$ROOT', secret: 1 }]);
  expect(await failure('find', { name: { $ne: '' } })).toContain('expected string');
});

test('drops the conditions that are left out, and searches for text as it is', async () => {
  const optional = true;
  const { ids } = await serve({
    search: {
      collection: 'sites',
      parameters: {
        text: { optional },
        from: { type: 'integer', optional },
        ids: { type: 'integer', list: true, optional },
      },
      find: {
        $or: [{ name: '%:text%' }, { secret: ':text%' }],
        _id: { $gte: ':from', $in: ':ids' },
      },
    },
  });
  expect(await ids('search')).toEqual([1, 2, 3, 4, 5]);
  expect(await ids('search', { from: 2, ids: [1, 3] })).toEqual([3]);
  for (const [text, found] of Object.entries({ '.': [2], '(case': [5], 深圳: [1], '\0': [] })) {
    expect(await ids('search', { text })).toEqual(found);
  }
});

test('keeps types, both ways', async () => {
  const { rows } = await serve({
    kinds: {
      collection: 'kinds',
      parameters: { id: {}, big: {}, day: { type: 'date' } },
      find: {
        _id: { $oid: ':id' },
        big: { $numberLong: ':big' },
        at: { $gte: ':day', $lt: { $date: '2031-01-01T00:00:00Z' } },
      },
    },
  });
  expect(await rows('kinds', { id: ID, big: '9007199254740993', day: '2030-01-31' })).toEqual([
    {
      _id: ID,
      big: '9007199254740993',
      price: '12345678901234567890.10',
      at: '2030-01-31T00:30:00.000Z',
      nested: [{ bytes: '0x00ff', uuid: UUID_TEXT }],
    },
  ]);
});

test('pages, caps and picks fields', async () => {
  const { result } = await serve({
    paged: { ...all, sort: { size: -1 }, paged: true, fields: ['_id', 'owner.city'] },
    few: { ...all, maxRows: 2 },
  });
  expect(await result('paged', { page: 2, size: 2 })).toEqual({
    total: 5,
    page: 2,
    size: 2,
    rows: [1, 3].map((_id) => ({ _id, 'owner.city': '杭州' })),
  });
  expect((await result('few')).note).toContain('the limit is 2 rows');
});

test('inserts and updates', async () => {
  const tool = { collection: 'notes', writes: true, parameters: { text: {} } };
  const { result, rows } = await serve({
    add: { ...tool, insert: { _id: 1, text: ':text' } },
    change: { ...tool, find: { _id: 1 }, update: { $set: { other: ':text' } } },
    read: { collection: 'notes', find: {} },
  });
  expect(await result('add', { text: '备注' })).toEqual({ changed: 1, rows: [{ _id: 1 }] });
  expect(await result('change', { text: '$text' })).toEqual({ changed: 1, rows: [] });
  expect(await rows('read')).toEqual([{ _id: 1, text: '备注', other: '$text' }]);
});

test('a runaway pipeline ends at its time limit or when cancelled', async () => {
  const server = await serve({
    all,
    limited: { ...runaway, timeout: 0.3 },
    long: { ...runaway, timeout: 600 },
  });
  const cancel = startCall(server, 'long');
  await eventually(running).toHaveLength(1);
  expect(await server.failure('limited')).toContain('time limit');
  cancel();
  await eventually(running).toHaveLength(0);
  expect(await server.ids('all')).toHaveLength(5);
});

test('names a wrong password without showing it', async () => {
  const { failure } = await serve({ all }, { DB_PASSWORD: 'not-this-one' });
  expect(await failure('all')).toBe('Authentication failed.');
});

test('outlives a database that dies or starts late', async () => {
  const early = await serve({ all });
  await early.ids('all');
  await mongo.kill();
  const late = await serve({ all });
  const messages = await Promise.all([early.failure('all'), late.failure('all')]);
  for (const message of messages) expect(message).toContain('ECONNREFUSED');
  await mongo.start();
  for (const server of [early, late]) expect(await server.ids('all')).toHaveLength(5);
}, 60_000);
