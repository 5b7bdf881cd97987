import { expect, test } from 'vitest';
import { pressed } from '../../src/webview/keys.ts';

test.each([
  ['a plain Enter', { keyCode: 13, isComposing: false }, true],
  ['Enter on a candidate', { keyCode: 13, isComposing: true }, false],
  ['Enter on a candidate in Safari', { keyCode: 229, isComposing: false }, false],
])('%s', (_, event, counts) => {
  expect(pressed({ key: 'Enter', ...event }, 'Enter')).toBe(counts);
});
