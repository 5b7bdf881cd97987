import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Ranking } from '../../../src/engine/ranking/ranking.ts';

function rankingOf(texts) {
  const ranking = new Ranking({ name: 3, text: 1 });
  for (const [key, text] of Object.entries(texts)) ranking.set(key, { text });
  return ranking;
}

const found = (ranking, query, limit) => ranking.search(query, limit).map(({ key }) => key);

test.each([
  ['running batteries', 'The battery runs'],
  ['site info', 'querySiteInfo'],
  ['querySiteInfo', 'query_site_info'],
  ['sim', 'search-sim-cards'],
  ['parser', 'HTMLParser'],
  ['url', 'cleanUrls'],
  ['power flow', 'powerflow'],
  ['state of charge', 'SOC'],
  ['abc123', 'Site ABC123.'],
  ['ＡＢＣ１２３', 'abc123'],
  ['cafe', 'Café'],
  ['инвертор', 'Инвертор'],
  ['逆变器温度过高怎么办', '当逆变器过热时'],
  ['锁', '账号被锁定'],
  ['modbus', '通过Modbus协议'],
  ['E-1024告警', 'code E1024'],
  ['erase', 'Deletes it'],
  ['数据库', 'The database'],
  ['firmware', '固件'],
  ['load balancer', '配置负载均衡'],
  ['the who', 'The Who'],
  ['constructor', 'constructor'],
])('%s finds %s', (query, text) => {
  expect(found(rankingOf({ other: 'Apples 苹果', wanted: text }), query)).toEqual(['wanted']);
});

test.each(['', ' ?! ', 'How do I get to the zebra?', '斑马是怎么样的'])(
  '"%s" finds nothing by its fillers',
  (query) => {
    const ranking = rankingOf({ a: 'How do I peel the apple', b: '苹果是怎么样的' });
    expect(found(ranking, query)).toEqual([]);
  },
);

test('the word itself beats a rarer synonym', () => {
  const ranking = rankingOf({ a: 'erase row', b: 'delete row', c: 'delete column' });
  expect(found(ranking, 'delete')).toEqual(['b', 'c', 'a']);
});

test('a kind finds its general word, but not the reverse, nor another kind', () => {
  const ranking = rankingOf({ general: 'database', one: 'Postgres', other: 'Redis' });
  expect(found(ranking, 'postgres')).toEqual(['one', 'general']);
  expect(found(ranking, 'database')).toEqual(['general']);
});

test('a long Chinese synonym must be there whole', () => {
  const ranking = rankingOf({ start: '负载过高', end: '营养均衡', whole: '启用负载均衡' });
  expect(found(ranking, 'balancing')).toEqual(['whole']);
});

test('a word in every part says less than a word in one', () => {
  const ranking = new Ranking({ text: 1 });
  ranking.set('plums', {}, [{ text: 'plum' }, { text: 'plum' }, { text: 'plum' }]);
  ranking.set('pear', {}, [{ text: 'pear' }, { text: 'fig' }, { text: 'fig' }]);
  expect(found(ranking, 'plum pear')).toEqual(['pear', 'plums']);
});

test('rare words, heavy fields and short texts count for more', () => {
  expect(found(rankingOf({ a: 'pear', b: 'pear', c: 'plum' }), 'pear plum', 1)).toEqual(['c']);
  expect(found(rankingOf({ a: 'plum fig pear', b: 'plum' }), 'plum')).toEqual(['b', 'a']);
  const ranking = rankingOf({ a: 'plum' });
  ranking.set('b', { name: 'plum' });
  expect(found(ranking, 'plum')).toEqual(['b', 'a']);
});

test('words in one part beat the same words far apart, and that part comes first', () => {
  const ranking = new Ranking({ text: 1 });
  ranking.set('apart', {}, [{ text: 'plum fig' }, { text: 'pear fig' }, { text: 'fig plum' }]);
  ranking.set('near', {}, [{ text: 'plum fig' }, { text: 'fig fig' }, { text: 'pear plum' }]);
  expect(ranking.search('plum pear')).toMatchObject([
    { key: 'near', parts: [2, 0] },
    { key: 'apart' },
  ]);
});

test('a word repeated a thousand times stays in its own document', () => {
  expect(found(rankingOf({ a: 'plum '.repeat(1000), b: 'fig' }), 'plum')).toEqual(['a']);
});

test('each of many documents is found by its own word', () => {
  const keys = Array.from({ length: 3000 }, (_, at) => `x${at}`);
  const ranking = rankingOf(Object.fromEntries(keys.map((key) => [key, `fruit ${key}`])));
  expect(keys.flatMap((key) => found(ranking, key))).toEqual(keys);
  expect(ranking.search('fruit', Infinity)).toHaveLength(3000);
});

test('after any changes it scores as a new ranking of what is left', () => {
  const text = fc.array(fc.constantFrom('plum', 'fig', 'pearTree', '苹果', '果汁'));
  const fields = text.map((words) => ({ text: words.join(' ') }));
  const change = fc.tuple(fc.nat(5), fc.option(fc.tuple(fields, fc.array(fields)), { freq: 3 }));
  const property = fc.property(fc.array(change, { maxLength: 40, size: 'max' }), (changes) => {
    const [changed, fresh, left] = [rankingOf({}), rankingOf({}), new Map()];
    for (const [key, document] of changes) {
      left.delete(key);
      if (document) left.set(key, document);
      if (document) changed.set(key, ...document);
      else changed.delete(key);
      changed.search('fig');
    }
    for (const [key, document] of left) fresh.set(key, ...document);
    expect(changed.search('plum tree 苹果汁')).toEqual(fresh.search('plum tree 苹果汁'));
  });
  fc.assert(property);
});
