import { expect, test } from 'vitest';
import { sections } from '../../../src/webview/markdown/sections.ts';

test('long code is cut between definitions, and a new line changes only the last section', () => {
  const code = 'function f() {\n  a();\n\n  b();\n}\n\n'.repeat(500);
  const cut = sections(code);
  expect(cut.join('')).toBe(code);
  expect(cut.length).toBeGreaterThan(5);
  expect(cut.filter((section) => !section.startsWith('function'))).toEqual([]);
  expect(sections(`${code}f();\n`).slice(0, cut.length - 1)).toEqual(cut.slice(0, -1));
});

test('code without a gap is cut too, but never inside a line', () => {
  expect(sections('line\n'.repeat(2000)).map(({ length }) => length)).toEqual([4000, 4000, 2000]);
  expect(sections('x'.repeat(10_000))).toHaveLength(1);
});
