import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyEdits } from '../../../../src/engine/sources/edits/replace.ts';
import { workspace } from '../workspace.ts';

const replace = (text, old, next, all) => applyEdits(text, [{ old, new: next, all }]);

test('no character outside an edit changes, whatever the line endings', async () => {
  const pieces = fc.constantFrom('a', ' ', '\t', '文', '\n', '\r\n', '\ra', '$&');
  const text = fc.string({ unit: pieces, maxLength: 12 });
  const lf = (value) => value.replace(/\r\n?/g, '\n');
  await fc.assert(
    fc.property(text, text, text, text, (head, old, next, tail) => {
      const result = replace(`${head}<${old}>${tail}`, `<${lf(old)}>`, `[${lf(next)}]`);
      const [before, inside, after] = result.split(/[[\]]/);
      expect([before, lf(inside), after]).toEqual([head, lf(next), tail]);
    }),
    { numRuns: 2000 },
  );
});

test('lines that an edit only repeats keep their own endings', () => {
  expect(replace('a\r\nb\nc\r\nd\n', 'a\nb\nc\nd', 'a\nnew\nb\nC\nd')).toBe(
    'a\r\nnew\r\nb\nC\r\nd\n',
  );
});

test('an edit that starts or ends at a CRLF does not split it', () => {
  expect(replace('a\r\nb\r\nc', '\nb\n', ' ')).toBe('a c');
  expect(replace('a\r\nb\r\na\r\n', 'a', 'x\ny', true)).toBe('x\r\ny\r\nb\r\nx\r\ny\r\n');
});

test('a blank line added after a lone CR is not swallowed by it', () => {
  expect(replace('a\rb\nc\n', 'b', '\nb')).toBe('a\r\r\nb\nc\n');
});

test('replacement patterns and entities land verbatim', () => {
  const next = "$& $$ $1 $` $' &amp; \\n";
  expect(replace('x\r\nx', 'x', next, true)).toBe(`${next}\r\n${next}`);
});

test.each([
  [
    'spaces for tabs',
    'f() {\n\tif (a) {\n\t\tb();\n\t}\n}\n',
    '    if (a) {\n        b();\n    }',
    '    if (a) {\n        if (c) {\n            b();\n        }\n    }',
    'f() {\n\tif (a) {\n\t\tif (c) {\n\t\t\tb();\n\t\t}\n\t}\n}\n',
  ],
  [
    'two spaces for four, from the margin',
    'def f():\n    if a:\n        b()\n',
    'if a:\n  b()\n',
    'if a:\n  for x in y:\n    b()\n\nc()\n',
    'def f():\n    if a:\n        for x in y:\n            b()\n\n    c()\n',
  ],
  [
    'one line with too little indentation',
    'def f():\n    a()\n',
    '  a()',
    '  a()\n  b()',
    'def f():\n    a()\n    b()\n',
  ],
  [
    'a new line further out',
    'a:\n  b:\n    c: 1\n',
    '\t\tc: 1',
    '\t\tc: 1\n\td: 2',
    'a:\n  b:\n    c: 1\n  d: 2\n',
  ],
  [
    'a block comment',
    'f {\r\n\ta(); \r\n}',
    '  a();\n',
    '  /*\n   * b\n   */\n  a();\n',
    'f {\r\n\t/*\r\n\t * b\r\n\t */\r\n\ta();\r\n}',
  ],
])("%s applies in the file's own style", (_name, text, old, next, expected) => {
  expect(replace(text, old, next)).toBe(expected);
});

test('lines that nest differently are not taken for the same code', () => {
  const text = 'if a:\n    b()\nc()\n';
  expect(() => replace(text, 'if a:\n    b()\n    c()', 'x')).toThrow(text.trim());
});

test('absent text is answered with the nearest real lines', () => {
  const filler = 'let other = 0;\n'.repeat(50);
  const text = `${filler}const total = price * count;\n${filler}`;
  expect(() => replace(text, 'const total = price * amount;', '')).toThrow(
    '[From line 49]\nlet other = 0;\nlet other = 0;\nconst total = price * count;\n',
  );
});

test('ambiguous text is answered with each place, also when they overlap', () => {
  expect(() => replace('a\nx\nb\nc\nx\nd\n', 'x', 'y')).toThrow(
    /2 times.*\n\[From line 1\]\na\nx\nb\n\[From line 4\]\nc\nx\nd$/,
  );
  expect(() => replace('}\n}\n}\n', '}\n}\n', '')).toThrow('2 times');
  expect(() => replace('\ta\n\t\ta\n', '  a', 'b')).toThrow('2 times');
  expect(replace('aaa', 'aa', 'b', true)).toBe('ba');
});

test('text that is everywhere gets a short refusal', () => {
  const text = 'a'.repeat(5_000_000);
  expect(() => replace(text, 'a'.repeat(1000), 'b')).toThrow('over 100 times');
  expect(() => replace(text, 'a', 'b', true)).toThrow('over 1000000 times');
});

test('when one of several edits fails, the file is untouched', async () => {
  const { call, text } = workspace({ a: 'one two' });
  const first = { old: 'one', new: '1' };
  const editing = (second) => call('edit_file', { path: 'a', edits: [first, second] });
  await expect(editing({ old: 'three', new: '3' })).rejects.toThrow('edit 2 of 2');
  await expect(editing({ old: '', new: '3' })).rejects.toThrow('is empty');
  await expect(editing({ old: '1', new: 'one' })).rejects.toThrow('as it is');
  expect(text('a')).toBe('one two');
  await editing({ old: '1 two', new: '1 2' });
  expect(text('a')).toBe('1 2');
});
