// The parts of JSON mode that only turn text into text.
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { carryOver } from '../../../src/engine/json/carry.ts';
import { canonical, parse, spliced, valueAt } from '../../../src/engine/json/document.ts';
import { extract } from '../../../src/engine/json/extract.ts';
import { commentsOfJson } from '../../../src/engine/json/layout.ts';
import { reprint } from '../../../src/engine/json/reprint.ts';
import { nodeAt } from '../../../src/engine/json/selection.ts';
import { unwrap } from '../../../src/engine/json/unwrap.ts';

function replace(text, path, json, takesComment) {
  const root = parse(text);
  const node = valueAt(root, path);
  return spliced(text, node, reprint({ text, root, node }, parse(json), takesComment));
}

describe('a selection', () => {
  test.each([
    ['{"a": «{"b": 1}», "c": 2}', '$.a', true],
    ['{«\n "a": {"b": 1} ,\n »"c": 2}', '$.a', true],
    ['{"a": [1, «[2]»]}', '$.a[1]', true],
    ['«\uFEFF{"a": 1}\r\n»', '$', true],
    ['{"a": «{"b": 1»}}', '$.a', false],
    ['{"a": {«"b": 1»}}', '$.a.b', false],
    ['{"a": [«1, 2»]}', '$.a', false],
    ['{"a": «»{}}', '$.a', false],
    ['{"max-«»age": {"0": 1}}', '$["max-age"]', false],
    ['{"服务": {"0": 1«»}}', '$.服务["0"]', false],
    ['// «»c\n[1]', '$', false],
  ])('%j is in %s', (marked, label, whole) => {
    const [start, end] = [marked.indexOf('«'), marked.indexOf('»') - 1];
    const text = marked.replace(/[«»]/g, '');
    expect(nodeAt(text, start, end)).toMatchObject({ label, whole });
    expect(nodeAt(text, end, start)).toEqual(nodeAt(text, start, end));
  });

  test('finds no node in a broken, deep or huge text', () => {
    expect(nodeAt('{\r\n"a": 1\r\n"b": 2}', 3)).toEqual({ fault: 'broken', line: 3 });
    expect(nodeAt('', 0)).toEqual({ fault: 'broken', line: 1 });
    for (const depth of [300, 100_000]) {
      expect(nodeAt('['.repeat(depth) + ']'.repeat(depth), 0).fault).toBe('broken');
    }
    expect(nodeAt(' '.repeat(5_000_001), 0)).toEqual({ fault: 'too-large' });
  });
});

describe('a reply', () => {
  const object = { key: 'server', type: 'object', shown: '{"a": 0}' };
  const scalar = { key: 'color', type: 'string', shown: '"red"' };

  test.each([
    '{"a": 1},',
    '"server": {"a": 1},',
    'Here is $.servers[2], see [the docs](x) [1]:\n{"a": 1}\nIt\'s {done}.',
    'I replaced `{"a": 5}`:\n```json\n{"a": 1}\n```\nRun:\n```sh\nls {}\n```',
    '好的：```json\r\n{"a": 1}```',
    '```json\n{"a": 1}',
    'Before:\n```\n{"a": 0}\n```\nAfter:\n```jsonc\n{"a": 1}\n```\nWas:\n```\n{ "a":0 }\n```',
    '<thinking>{"a": 2}?</thinking>{"a": 1}',
    'Perhaps {"a": 2}.</think>\n{"a": 1}',
    'Perhaps {"a": 2}, or {\n</think>\n{"a": 1}',
  ])('%j holds one object', (reply) => expect(extract(reply, object)).toBe('{"a": 1}'));

  test.each([
    ['```json\n{"a": "</think> ``` }"}\n```', object, '{"a": "</think> ``` }"}'],
    ['So: {"pin": [secret:0123abcd]}', object, '{"pin": [secret:0123abcd]}'],
    ['"color": "blue"', scalar, '"blue"'],
    ['It was `"red"`. The new value is: "blue".', scalar, '"blue"'],
    ['Sure.\n\n1.50\n', scalar, '1.50'],
    ['```\nnull\n```', scalar, 'null'],
  ])('%j gives its value', (reply, wanted, json) => expect(extract(reply, wanted)).toBe(json));

  test.each([
    ['I cannot change "color" in 2 steps.', scalar, 'no JSON'],
    ['Either {"a": 1} or {"a": 2}.', object, 'several'],
    ['{"a": {"b": 1}, "c": [2', object, 'not valid'],
    ['Like {"a": 1}: {"a": 1, "b": {"c": 2} "d": 3}', object, 'comma expected'],
    ["```json\n{'a': 1}\n```", object, 'not valid'],
    ['{"a": NaN}', object, 'not valid'],
  ])('%j is a mistake', (reply, wanted, words) => {
    expect(() => extract(reply, wanted)).toThrow(words);
  });

  const root = parse('{"v": 1, "list": [{"x": 1}, {"x": 2}], "name": {"first": "a"}, "e": {}}');
  const unwrapped = (path, json) => unwrap(parse(json), root, path, valueAt(root, path)).text;

  test.each([
    [['v'], '{"v": 2}', '2'],
    [['list'], '{"list": []}', '[]'],
    [['list', 1], '[{"x": 1}, {"x": 3}]', '{"x": 3}'],
    [['list', 1], '{"v": 1, "list": [{"x": 1}, {"x": 3}]}', '{"x": 3}'],
    [['name'], '{"name": {}, "first": "a"}', '{"name": {}, "first": "a"}'],
    [['e'], '{"e": 1}', '{"e": 1}'],
  ])('for %j, %s means %s', (path, json, inner) => expect(unwrapped(path, json)).toBe(inner));

  test.each(['{"v": 2, "list": [{"x": 1}, {"x": 3}]}', '[{"x": 0}, {"x": 1}, {"x": 2}]'])(
    '%s changes more than the node',
    (json) => expect(() => unwrapped(['list', 1], json)).toThrow('more than $.list[1]'),
  );
});

describe('a replacement', () => {
  test.each([
    [
      '{\n\t"n": { // top\n\t\t// why\n\t\t"a": 1, // one\n\n\t\t"b" : "\\u4e2d" // two\n\t\t// end\n\t}\n}',
      '{"a":2,"b":"中","c":{"d":[1,2],"e":[{}]}}',
      '{\n\t"n": { // top\n\t\t// why\n\t\t"a": 2, // one\n\n\t\t"b" : "\\u4e2d", // two\n\t\t"c": {\n\t\t\t"d": [1, 2],\n\t\t\t"e": [\n\t\t\t\t{}\n\t\t\t]\n\t\t}\n\t\t// end\n\t}\n}',
    ],
    [
      '{"n": [\r\n  1, // one\r\n  2, // two\r\n  3,\r\n]}',
      '[\n2,\n1\n]',
      '{"n": [\r\n  2, // two\r\n  1, // one\r\n]}',
    ],
    [
      '{\n  "n": [\n    { "a": 1, "b": 2 } // old\n  ]\n}',
      '[{"a":0},{"a":1,"b":3}]',
      '{\n  "n": [\n    { "a": 0 },\n    { "a": 1, "b": 3 } // old\n  ]\n}',
    ],
    [
      '{"n":{"a":[1]},"z":0}',
      '{\n "a": [0, 1],\n "b": {\n"c": 1}}',
      '{"n":{"a":[0,1],"b":{"c":1}},"z":0}',
    ],
    ['{\n    "n": {}\n}', '{"a":1}', '{\n    "n": {\n        "a": 1\n    }\n}'],
    ['{\n  "n": [\n    1\n  ]\n}', '[]', '{\n  "n": []\n}'],
    [
      '{"n": 0}',
      '{"2": 9007199254740993, "1": 1.0, "__proto__": -0, "d": 1E2, "d": "\\/$&"}',
      '{"n": {"2": 9007199254740993, "1": 1.0, "__proto__": -0, "d": 1E2, "d": "\\/$&"}}',
    ],
  ])('looks like the file: %j', (text, json, result) => {
    expect(replace(text, ['n'], json)).toBe(result);
  });

  test('brings new comments along', () => {
    expect(replace('{\r\n  "a": 1\r\n}', [], '{\n// A\n"a": 1 // one\n}', () => true)).toBe(
      '{\r\n  // A\r\n  "a": 1 // one\r\n}',
    );
  });
});

describe('edits meanwhile', () => {
  const base = '{"v":1,"s":[{"n":"a","p":1},{"n":"b","p":1}]}';
  const next = base.replace('"b","p":1', '"b","p":2,"q":3');
  const carried = (now, path = ['s', 1]) => carryOver({ text: base, path }, next, now)?.text;

  test.each([
    ['"v":1', '"v":22'],
    ['[', '[{"n":"new","p":1},'],
    ['{"n":"a","p":1},', ''],
    ['"n":"b"', '"n":"c"'],
    ['{"n":"b"', '{"z":0,/* mine */"n":"b"'],
  ])('%s to %s survives', (old, typed) => {
    for (const path of [['s', 1], ['s'], []]) {
      expect(carried(base.replace(old, typed), path)).toBe(next.replace(old, typed));
    }
  });

  test('a node is found in an element that has both moved and changed', () => {
    const now = '{"v":1,"s":[{"n":"b","p":1,"x":0},{"n":"c","p":1},{"n":"a","p":1}]}';
    const ours = base.replace('"b","p":1', '"b","p":2');
    const { text } = carryOver({ text: base, path: ['s', 1, 'p'] }, ours, now);
    expect(text).toBe(now.replace('"b","p":1', '"b","p":2'));
  });

  test.each([
    ['"b","p":1', '"b","p":5'],
    ['"b","p":1', '"b","p":1,"q":4'],
    [',{"n":"b","p":1}', ''],
    ['"s"', '"t"'],
  ])('%s to %s clashes', (old, typed) => expect(carried(base.replace(old, typed))).toBeUndefined());

  test('half-typed text on another line survives', () => {
    const text = '{\n"a": 1,\n"b": 2,\n"c": 3\n}';
    const now = text.replace('3', '3, "d');
    expect(carryOver({ text, path: ['a'] }, text.replace('1', '9'), now).text).toBe(
      now.replace('1', '9'),
    );
  });
});

describe('any document', () => {
  const trivia = fc.constantFrom(
    '',
    '',
    ' ',
    '\n  ',
    '\r\n\t',
    ' // a, "b" }\n',
    '/* , ] */',
    '/*\n*/',
  );
  const padded = (inner) => fc.tuple(trivia, inner, trivia).map((parts) => parts.join(''));
  const list = (item, open, close) =>
    fc
      .tuple(fc.array(padded(item), { maxLength: 4 }), fc.boolean(), trivia)
      .map(
        ([items, comma, end]) =>
          open + items.join() + (comma && items.length ? ',' : '') + end + close,
      );
  const key = fc.constantFrom('"a"', '"b"', '"1"', '"__proto__"', '"\\u4e2d\\""', '"//"');
  const { json } = fc.letrec((tie) => ({
    json: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom('1', '1.0', '9007199254740993', 'null', '"/* x"', '"\\n😀"'),
      list(tie('json'), '[', ']'),
      list(
        fc.tuple(key, padded(tie('json'))).map((parts) => parts.join(':')),
        '{',
        '}',
      ),
    ),
  }));
  const runs = { numRuns: Number(process.env.RUNS ?? 300) };

  test('holds just the new value afterwards', () => {
    fc.assert(
      fc.property(json, json, fc.boolean(), (old, next, takes) => {
        const result = replace(`[0, ${old}, 1]`, [1], next, () => takes);
        expect(canonical(parse(result))).toBe(`[0,${canonical(parse(next))},1]`);
        if (!takes) {
          expect(commentsOfJson(old)).toEqual(expect.arrayContaining(commentsOfJson(result)));
        }
      }),
      runs,
    );
  });

  test('stays byte for byte if the value does', () => {
    fc.assert(
      fc.property(padded(json), (text) => {
        expect(replace(text, [], canonical(parse(text)))).toBe(text);
      }),
      runs,
    );
  });

  test('keeps an element that the user puts in front', () => {
    fc.assert(
      fc.property(json, json, json, (old, next, typed) => {
        const base = `[{"id": 7, "n": ${old}}]`;
        const path = [0, 'n'];
        const ours = replace(base, path, next);
        const insert = (text) => `[${typed},${text.slice(1)}`;
        const { text } = carryOver({ text: base, path }, ours, insert(base));
        expect(text.replaceAll('\r', '')).toBe(insert(ours).replaceAll('\r', ''));
      }),
      runs,
    );
  });

  test('is valid after any merge', () => {
    fc.assert(
      fc.property(json, json, json, (base, next, now) => {
        const merged = carryOver({ text: base, path: [] }, replace(base, [], next), now);
        expect(nodeAt(merged?.text ?? now, 0)).not.toHaveProperty('fault');
      }),
      runs,
    );
  });
});
