import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitLines } from '../../../src/engine/sources/files/lines.ts';
import { spliceBetween } from '../../../src/extension/files/splice.ts';

test('a splice turns any text into any other', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', '😀', '\n', '\r\n') });
  await fc.assert(
    fc.property(text, text, (before, after) => {
      const splice = spliceBetween(before, after);
      const lines = splitLines(before);
      lines.splice(splice.start, splice.oldEnd - splice.start, splice.text);
      expect(lines.join('')).toBe(after);
    }),
  );
});

test('a splice leaves out the lines that stay', () => {
  expect(spliceBetween('a\nb\nc\n', 'a\nx\ny\nc\n')).toEqual({
    start: 1,
    oldEnd: 2,
    newEnd: 3,
    text: 'x\ny\n',
  });
});
