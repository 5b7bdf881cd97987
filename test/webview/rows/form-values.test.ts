import { expect, test } from 'vitest';
import { initialEntry, valueOf } from '../../../src/webview/rows/form-values.ts';

test.each([
  [{ type: 'number' }, ' ', undefined],
  [{ type: 'number' }, '0', 0],
  [{ type: 'integer' }, '４２', 42],
  [{ type: 'number' }, 'many', NaN],
  [{ type: 'string' }, '007', '007'],
  [{ type: 'boolean' }, false, false],
  [{ type: 'array' }, [], undefined],
  [{ type: 'array', initial: ['a'] }, [], []],
])('in %j, %j stands for %j', (field, entry, value) => {
  expect(valueOf(field, entry)).toEqual(value);
});

test('a default of zero is shown', () => {
  expect(initialEntry({ type: 'number', initial: 0 })).toBe('0');
});
