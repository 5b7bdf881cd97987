import { expect, test } from 'vitest';
import { parse } from '../../../src/engine/json/document.ts';
import { newErrors } from '../../../src/engine/json/schema/check.ts';
import { excerptOf } from '../../../src/engine/json/schema/excerpt.ts';
import { loadSchemas } from '../../../src/engine/json/schema/load.ts';

const DRAFT_4 = 'http://json-schema.org/draft-04/schema#';

function load(schema, others = {}) {
  return loadSchemas([schema], 'file:///w/a.json', async (url) => {
    if (!others[url]) throw new Error('Not there.');
    return JSON.stringify(others[url]);
  });
}

async function errors(schema, before, after, others) {
  const [old, next] = [before, after].map((value) => parse(JSON.stringify(value)));
  return newErrors(old, next, [], await load(schema, others));
}

test.each([
  ['draft 4 bounds', { $schema: DRAFT_4, minimum: 5, exclusiveMinimum: true }, 6, 5],
  ['later bounds', { exclusiveMinimum: 5 }, 6, 5],
  ['old tuples', { $schema: DRAFT_4, items: [{}], additionalItems: false }, [1], [1, 2]],
  ['new tuples', { prefixItems: [{ type: 'string' }] }, ['a', 1], [1]],
  [
    'conditions',
    JSON.parse('{"if": {"required": ["a"]}, "then": {"required": ["b"]}}'),
    {},
    { a: 1 },
  ],
  [
    'unevaluated',
    { allOf: [{ properties: { a: {} } }], unevaluatedProperties: false },
    { a: 1 },
    { b: 1 },
  ],
  [
    'dynamic references',
    { $dynamicAnchor: 'n', type: 'array', items: { $dynamicRef: '#n' } },
    [[]],
    [1],
  ],
  ['lax patterns', { pattern: '^[\\w-.]+\\_$' }, 'a-b._', 'a b_'],
  ['counts', { maxProperties: 1 }, { a: 1 }, { a: 1, b: 1 }],
  ['inherited names', { required: ['toString'] }, { toString: 1 }, {}],
  [
    'odd keys',
    { additionalProperties: { type: 'null' } },
    {},
    JSON.parse('{"__proto__": 1, "中/%": 1}'),
  ],
])('%s are checked', async (_, schema, good, bad) => {
  expect(await errors(schema, bad, good)).toEqual([]);
  expect(await errors(schema, good, bad)).not.toEqual([]);
});

test('references lead to other files, also in a circle and past an $id', async () => {
  const others = {
    'file:///w/s/a.json': { $id: 'https://example.com/a', items: { $ref: 'b.json#/$defs/b' } },
    'file:///w/s/b.json': { $defs: { b: { type: 'array', $ref: 'a.json' } } },
  };
  expect(await errors('s/a.json', [], [[[]], [1]], others)).toEqual([
    '$[1][0]: Instance type "number" is invalid. Expected "array".',
  ]);
});

test('what cannot be used is named, and the rest is checked', async () => {
  const properties = { a: { $ref: 'gone.json' }, b: { $ref: '#/no' }, c: { pattern: '(?<' } };
  const schema = { properties, required: ['a'] };
  expect((await load(schema)).gaps).toHaveLength(3);
  expect(await errors(schema, { a: 1 }, { b: 1, c: 'x' })).toHaveLength(1);
});

test('an old error may move, but not multiply or take another value', async () => {
  const schema = { items: { type: 'number' } };
  expect(await errors(schema, ['x'], [1, 'x'])).toEqual([]);
  expect(await errors(schema, ['x'], ['x', 'x'])).toHaveLength(1);
  expect(await errors(schema, ['x'], ['y'])).toHaveLength(1);
});

test('of a huge schema, the model sees what bears on the node and the request', async () => {
  const filler = Array.from({ length: 3000 }, (_, n) => [`option${n}x`, { description: 'Filler' }]);
  const server = { properties: { ...Object.fromEntries(filler), tls: { $ref: '#/$defs/tls' } } };
  const schemas = await load({
    properties: { servers: { items: { $ref: '#/$defs/server' } }, other: { title: 'Unrelated' } },
    $defs: { server, tls: { enum: ['strict-tls'] } },
  });
  const excerpt = excerptOf(schemas, ['servers', 2], '{} turn on TLS');
  expect(excerpt).toMatch(/option0x.*strict-tls/s);
  expect(excerpt).not.toMatch(/Unrelated|Filler/);
  expect(excerpt.length).toBeLessThan(3000);
});

test('a malformed keyword is named and skipped, and the rest is still checked', async () => {
  const schema = { properties: { a: { required: true, maxProperties: 1 }, b: null } };
  expect((await load(schema)).gaps.map(({ why }) => why)).toEqual([
    'Only its part #/properties/a/required is skipped, as it is not a list of names.',
    'Only its part #/properties/b is skipped, as it is not a schema.',
  ]);
  expect(await errors(schema, { a: {}, b: 1 }, { a: { x: 1, y: 2 }, b: 1 })).toHaveLength(1);
});
