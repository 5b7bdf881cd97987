import { expect, test } from 'vitest';
import { findMemories } from '../../../src/engine/memory/find.ts';
import { meantBy, topRows } from '../../../src/extension/memories/rows.ts';

const fact = (text, scope = { kind: 'user' }, more = {}) => ({
  id: text,
  kind: 'fact',
  scope,
  text,
  at: 0,
  source: { by: 'user', conversation: { id: 'c1', title: 'Set-up' } },
  ...more,
});
const inFolder = (folder) => ({ kind: 'workspace', folder });
const rowsOf = (memories, more) =>
  topRows({ memories, drafts: [], folders: ['/b/shop'], lengths: new Map(), ...more });
const labels = (rows) => rows.map(({ label }) => label);

test('this workspace comes first, and others last and closed, though they have its name', () => {
  const rows = rowsOf([
    fact('a', inFolder('/a/shop')),
    fact('b', { kind: 'host', host: 'web-1' }),
    fact('c'),
    fact('d', inFolder('/b/shop')),
  ]);
  expect(rows.map(({ label, isOpen, memories }) => [label, isOpen, memories[0].id])).toEqual([
    ['shop', true, 'd'],
    ['Everywhere', true, 'c'],
    ['web-1', true, 'b'],
    ['shop', false, 'a'],
  ]);
});

test('a memory unfolds to its source and its record, also when its conversation is gone', () => {
  const record = { topic: 'disk', worked: 3, failed: 1 };
  const memory = fact('a', undefined, { kind: 'experience', record, source: { by: 'belay' } });
  const [experience, facts] = rowsOf([fact('b'), memory])[0].children();
  expect(labels(experience.children()[0].children())).toEqual([
    'Observed by Belay',
    'Its conversation was deleted',
    expect.stringMatching(/^Seen /),
    'Success rate: 3 of 4',
  ]);
  expect(facts.children()[0].children()[1].onClick).toEqual(['belay.memory.openSource', 'c1']);
});

test('a long group is shown in parts, and is forgotten whole', () => {
  const memories = Array.from({ length: 250 }, (_, index) => fact(`fact ${index}`));
  const groupOf = (lengths) => rowsOf(memories, { lengths })[0].children()[0];
  const first = groupOf(new Map());
  const more = first.children().at(-1);
  expect(first.children()).toHaveLength(101);
  expect(more).toMatchObject({ label: 'Show more', description: '150' });
  expect(first.memories).toHaveLength(250);
  expect(groupOf(new Map([[more.onClick[1], 400]])).children()).toHaveLength(250);
});

test('a group that is still selected from being opened is not forgotten with two of its rows', () => {
  const [scope] = rowsOf([fact('a'), fact('b'), fact('c')]);
  const [group] = scope.children();
  const [a, , c] = group.children();
  const ids = (...given) => meantBy(...given).map(({ id }) => id);
  expect(ids(c, [group, a, c])).toEqual(['a', 'c']);
  expect(ids(group, [scope, group])).toEqual(['a', 'b', 'c']);
  expect(ids(a)).toEqual(['a']);
});

test.each([
  ['NGINX port', ['nginx listens on port 8080']],
  ['８０８０', ['nginx listens on port 8080']],
  ['连接池　web-1', ['数据库连接池是 20']],
  ['c++ .*', []],
])('finding %s', (query, found) => {
  const memories = [
    fact('nginx listens on port 8080'),
    fact('数据库连接池是 20', { kind: 'host', host: 'web-1' }),
    fact('c++ builds with nginx'),
  ];
  expect(findMemories(memories, query).map(({ text }) => text)).toEqual(found);
});
