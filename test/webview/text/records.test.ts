import { expect, test } from 'vitest';
import { parseRecords, sortRows } from '../../../src/webview/text/records.ts';

test.each(['[]', '[{}]', '[1]', '[{"a":1},null]', '[[1]]', '{"a":1}', '[{"a":1}', ''])(
  '%j is no table',
  (text) => expect(parseRecords(text)).toBeUndefined(),
);

test('objects with different keys lose no column, and a long id no digit', () => {
  const text = '\ufeff[{"id":9007199254740993},\r\n{"constructor":{"a":[1]},"名":null}]';
  expect(parseRecords(text)).toEqual({
    columns: ['id', 'constructor', '名'],
    rows: [
      ['9007199254740993', '', ''],
      ['', '{"a":[1]}', 'null'],
    ],
  });
});

test.each([
  [['-10', '-2', '1.25', '1.5', '10']],
  [['web2', 'Web9', 'web10']],
  [['9007199254740992', '9007199254740993']],
])('%j is in order, with empty cells last', (cells) => {
  const rows = ['', ...cells.toReversed()].map((cell) => [cell]);
  const sorted = (descending) => sortRows(rows, { column: 0, descending }).flat();
  expect(sorted(false)).toEqual([...cells, '']);
  expect(sorted(true)).toEqual([...cells.toReversed(), '']);
});

test('rows under a key are the table, and what stands beside them is kept', () => {
  expect(parseRecords('{"rows":[{"sn":"A"}],"total":9,"tags":["x"]}')).toEqual({
    columns: ['sn'],
    rows: [['A']],
    rest: { total: 9, tags: ['x'] },
  });
  expect(parseRecords('{"one":[{"a":1}],"other":[{"b":2}]}')).toBeUndefined();
});
