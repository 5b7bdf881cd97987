import { expect, test } from 'vitest';
import { fieldsOf, mistakeIn } from '../../../src/engine/conversation/forms.ts';

const colours = [{ const: 'r', title: 'Red' }];

test.each([
  [{ type: 'string' }, '', undefined],
  [{ type: 'string' }, undefined, 'This is needed.'],
  [{ type: 'string', maxLength: 2 }, '𠮷田', undefined],
  [{ type: 'string', minLength: 3 }, 'ab', 'Give at least 3 characters.'],
  [{ type: 'string', format: 'date' }, '1/2/2027', 'Write it like 2027-01-31.'],
  [{ type: 'string', enum: ['a'] }, 'b', 'Pick from the list.'],
  [{ type: 'string', oneOf: colours }, 'r', undefined],
  [{ type: 'integer', minimum: 0 }, 0, undefined],
  [{ type: 'integer' }, 1.5, 'Give a whole number.'],
  [{ type: 'number' }, NaN, 'Give a number.'],
  [{ type: 'number', maximum: 5 }, 6, 'Give at most 5.'],
  [{ type: 'boolean' }, false, undefined],
  [{ type: 'array', items: { anyOf: colours } }, ['r', 'x'], 'Pick from the list.'],
  [{ type: 'array', items: { enum: ['a'] }, minItems: 1 }, [], 'Give at least 1 items.'],
])('for %j, the value %j gets %j', (property, value, mistake) => {
  const [field] = fieldsOf({ properties: { one: property }, required: ['one'] });
  expect(mistakeIn(field, value)).toBe(mistake);
});
