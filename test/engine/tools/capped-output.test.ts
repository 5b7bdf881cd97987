import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { CappedOutput } from '../../../src/engine/tools/capped-output.ts';
import { tempFolder } from '../../rigs/folders.ts';

const run = fc
  .tuple(fc.constantFrom('a', '中', '😀', '\n', 'line\n'), fc.integer({ min: 1, max: 5000 }))
  .map(([text, times]) => text.repeat(times));

test('the saved copy loses nothing, splits no character and has no long line', async () => {
  const folder = tempFolder();
  let count = 0;
  await fc.assert(
    fc.property(fc.array(run, { maxLength: 12 }), (runs) => {
      const pieces = [...runs, 'x'.repeat(48_001), ...runs];
      const path = join(folder, String(count++));
      const output = new CappedOutput(() => path);
      for (const piece of pieces) output.write(piece);
      expect(output.end('')).not.toContain('\uFFFD');

      const lines = readFileSync(path, 'utf8').split('\n');
      expect(lines.join('') === pieces.join('').replaceAll('\n', '')).toBe(true);
      expect(lines.every((line) => line.length <= 2000)).toBe(true);
    }),
  );
});

test('output that cannot be saved still gives its head and tail, and says why', () => {
  const output = new CappedOutput(() => join(tempFolder(), 'missing', 'out.txt'));
  output.write(`head${'x'.repeat(100_000)}`);
  expect(output.end('tail')).toMatch(/^headx+\n\[.*could not be saved: ENOENT.*\]\nx+\ntail$/);
});
