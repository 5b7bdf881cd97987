import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { finish, NOTHING_PARSED, parseMore } from '../../../src/webview/markdown/blocks.ts';

const blocks = ({ settled, open }) => [...settled, ...open].filter(({ type }) => type !== 'space');

function stream(text, step) {
  let parsed = NOTHING_PARSED;
  for (let end = step; end < text.length + step; end += step) {
    parsed = parseMore(parsed, text.slice(0, end));
  }
  return parsed;
}

const PIECES = [
  '# Heading',
  'Title\n=====',
  'Some **bold** text,\n中文 and `code`.',
  '1. one\n\n2. two\n   - nested\n\n   more',
  '- [x] done\n- [ ] to do',
  '```js\nconst a = 1;\n\n\n# not a heading\n```',
  '| a | b |\n|---|--:|\n| 1 | 2 |',
  '- a\n- **b**\n  more\n- [x] c\n  - d\n- e\n- f',
  '3) a\n\n4) b\n\n5) c\n6) d\n7) e\n8) f',
  '* a\n* b\n* c\n*\td\n\n  e\n * f\n* * *',
  'Before:\n| a | b |\n|:-:|---|\n| 1 | `2` |\n| 3 |\n5 | 6\n| 7 | 8 | 9 |\nlast',
  '> quoted\n>\n> again',
  '    indented\n\n    code',
  '---',
  '<div>\nhtml\n</div>',
  'See [this][ref].',
  '[ref]: https://example.com',
];

test('streamed Markdown ends up as if it had been parsed whole', async () => {
  const document = fc.array(fc.constantFrom(...PIECES), { maxLength: 12 });
  const ending = fc.constantFrom('\n', '\r\n');
  await fc.assert(
    fc.property(document, ending, fc.integer({ min: 1, max: 30 }), (pieces, newline, step) => {
      const text = pieces.join('\n\n').replaceAll('\n', newline);
      expect(blocks(finish(stream(text, step)))).toEqual(blocks(parseMore(NOTHING_PARSED, text)));
    }),
  );
});

test.each([
  ['list', 'Steps:\n\n', '1. Do *this*\n   - and that\n'],
  ['spaced list', '', '- Do this\n\n'],
  ['table', 'Found:\n\n| a | b |\n|---|---|\n', '| 1 | 2 |\n'],
])('one long %s is not parsed again from its start', (_, start, part) => {
  const text = start + part.repeat(200);
  const parsed = stream(text, 16);
  expect(parsed.tail.length).toBeLessThan(100);
  expect(blocks(parsed)).toEqual(blocks(parseMore(NOTHING_PARSED, text)));
});

test.each(['\n', '\r\n'])('a long answer is not parsed again from its start (%j)', (newline) => {
  const text = `${PIECES.join('\n\n')}\n\n`.repeat(50).replaceAll('\n', newline);
  const parsed = stream(text, 16);
  expect(parsed.tail.length).toBeLessThan(200);
  expect(parseMore(parsed, `${text}more`).settled[0]).toBe(parsed.settled[0]);
});
