import { applyPatch } from 'diff';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { merge, patchBetween } from '../../../../src/engine/sources/edits/hunks.ts';

const text = fc.string({ unit: fc.constantFrom('a\n', 'b\n', 'c\n', '\n', 'd'), size: 'medium' });

test('a patch is a unified diff that leads from one text to the other', async () => {
  await fc.assert(
    fc.property(text, text, (before, after) => {
      fc.pre(before !== after);
      expect(applyPatch(before, patchBetween(before, after).patch)).toBe(after);
    }),
    { numRuns: 500 },
  );
});

test('the patch of a large change is cut, but its counts are whole', () => {
  const lines = (word) => Array.from({ length: 200_000 }, (_, n) => `${word} ${n}\n`).join('');
  const { patch, added, removed } = patchBetween(lines('old'), lines('new'));
  expect(patch.length).toBeLessThan(5000);
  expect([added, removed]).toEqual([200_000, 200_000]);
});

test('changes that touch are not merged, nor moved to lines that look alike', () => {
  expect(merge('a\nb\n', 'A\nb\n', 'a\nB\n')).toBeUndefined();
  expect(merge('a\n', 'a\nours\n', 'a\ntheirs\n')).toBeUndefined();
  expect(merge('x\n-\nx\n', 'ours\n-\nx\n', 'theirs\n-\nx\n')).toBeUndefined();
});
