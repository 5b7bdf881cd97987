import { existsSync, readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Outputs } from '../../../src/engine/store/outputs.ts';
import { CappedOutput } from '../../../src/engine/tools/capped-output.ts';
import { MAX_RESULT_BYTES } from '../../../src/engine/tools/tool.ts';
import { tempFolder } from '../../rigs/folders.ts';

const run = fc
  .tuple(fc.constantFrom('a', '中', '😀', '\n', 'line\r\n'), fc.integer({ min: 1, max: 9000 }))
  .map(([text, times]) => text.repeat(times));
const runs = fc.array(run, { maxLength: 12 });
const size = (text) => Buffer.byteLength(text);

function collect(outputs, ...pieces) {
  const output = new CappedOutput(outputs);
  for (const piece of pieces) output.write(piece);
  output.end();
  return output;
}

test('any budget is kept, no character is split, and the stored copy is as printed', async () => {
  const outputs = new Outputs(tempFolder(), 'one');
  await fc.assert(
    fc.property(runs, fc.integer({ min: 300, max: MAX_RESULT_BYTES }), (pieces, budget) => {
      const whole = pieces.join('');
      const output = collect(outputs, ...pieces);
      const { text, handle } = output.within(budget);
      expect(output.bytes).toBe(size(whole));
      expect(size(text)).toBeLessThanOrEqual(budget);
      expect([text === whole, !handle]).toEqual(Array(2).fill(size(whole) <= budget));
      if (!handle) return;

      const [, head, leftOut, tail] = /^(.*)\[(\d+) of .*analyze_output.*\]\n(.*)$/s.exec(text);
      const kept = whole.startsWith(head) ? head : head.slice(0, -1);
      expect([whole.startsWith(kept), whole.endsWith(tail)]).toEqual([true, true]);
      expect(size(whole) - size(kept + tail) - leftOut).toBeOneOf([0, -1]);
      expect(text).toContain(handle);
      expect(readFileSync(outputs.pathOf(handle), 'utf8') === whole).toBe(true);
    }),
  );
});

test('head and tail are whole lines, and a second budget gets the same handle', () => {
  const lines = Array.from({ length: 2000 }, (_, index) => `line ${index + 1} of the log\n`);
  const output = collect(new Outputs(tempFolder(), 'one'), ...lines);
  const { text, handle } = output.within(300);
  expect(text).toMatch(
    /^(line \d of the log\n){3}\[.* from line 4\..*\]\n(line \d+ of the log\n)+$/,
  );
  expect(output.within(5000).handle).toBe(handle);
});

test('output that fits touches no disk', () => {
  const root = tempFolder();
  const outputs = new Outputs(root, 'one');
  expect(collect(outputs, 'x'.repeat(MAX_RESULT_BYTES)).within(Infinity).handle).toBeUndefined();
  expect(readdirSync(root)).toEqual([]);
});

test('output that cannot be stored still gives its head and tail, and says why', () => {
  const outputs = new Outputs(join(tempFolder({ file: '' }), 'file'), 'one');
  const { text, handle } = collect(outputs, `head${'x'.repeat(100_000)}`, 'tail').within(300);
  expect(text).toMatch(/^headx+\n\[.*could not be stored: E.*\]\nx+tail$/);
  expect([size(text) <= 300, handle]).toEqual([true, undefined]);
});

test('past its limit an output keeps start and end, and counts what lay between', async () => {
  const outputs = new Outputs(tempFolder(), 'one', { start: 30_000, end: 20_000, total: 1e9 });
  await fc.assert(
    fc.property(runs, (pieces) => {
      const whole = ['x'.repeat(301), ...pieces].join('');
      const { text, handle } = collect(outputs, 'x'.repeat(301), ...pieces).within(300);
      const stored = readFileSync(outputs.pathOf(handle), 'utf8');
      const [start, lost = 0, end = ''] = stored.split(/\n\[Belay: (\d+) bytes were not .*\]\n/);
      expect([whole.startsWith(start), whole.endsWith(end)]).toEqual([true, true]);
      expect(size(start + end) + Number(lost)).toBe(size(whole));
      expect(size(start + end)).toBeLessThanOrEqual(50_000);
      expect(size(end) > 9_000).toBe(lost > 0);
      expect(text.includes('the whole')).toBe(lost === 0);
    }),
  );
});

test('a new output pushes out the oldest, in whichever conversation', async () => {
  const root = tempFolder();
  const limits = { start: 5000, end: 5000, total: 2500 };
  const [one, two] = ['one', 'two'].map((id) => new Outputs(root, id, limits));
  const store = (outputs) => outputs.pathOf(collect(outputs, 'x'.repeat(1000)).within(300).handle);
  const paths = [store(two), store(one)];
  for (const [index, path] of paths.entries()) utimesSync(path, 1000 - index, 1000 - index);
  await Promise.all([one.sweep(), two.sweep()]);
  paths.push(store(two));
  await expect.poll(() => paths.map(existsSync)).toEqual([true, false, true]);
});

test('a handle holds only in its conversation', () => {
  const root = tempFolder();
  const { handle } = collect(new Outputs(root, 'one'), 'x'.repeat(1000)).within(300);
  const other = new Outputs(root, 'two');
  expect(other.pathOf(handle)).toBeUndefined();
  expect(other.pathOf(`../../one/outputs/${handle}`)).toBeUndefined();
});
