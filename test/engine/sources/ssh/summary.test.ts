import { expect, test } from 'vitest';
import { summarise } from '../../../../src/engine/sources/ssh/execute/summary.ts';
import { Outputs } from '../../../../src/engine/store/outputs.ts';
import { CappedOutput } from '../../../../src/engine/tools/capped-output.ts';
import { tempFolder } from '../../../rigs/folders.ts';

const BUDGET = 24_000;
const lines = (count, word) =>
  Array.from({ length: count }, (_, index) => `${word} ${index}\n`).join('');

/** `printed` gives the output of each host, by its number. */
function summaryOf(count, printed) {
  const outputs = new Outputs(tempFolder(), 'conversation');
  const byText = new Map();
  const results = Array.from({ length: count }, (_, index) => {
    const text = printed(index);
    if (!byText.has(text)) byText.set(text, new CappedOutput(outputs)).get(text).write(text);
    const output = byText.get(text);
    return { host: `web-${index}`, state: 'succeeded', words: 'exit code 0', output };
  });
  return summarise(results, BUDGET);
}

test('fifty healthy hosts cost what one does', () => {
  expect(summaryOf(50, () => 'active\n')).toBe('[all 50 hosts: exit code 0]\nactive');
  expect(summaryOf(50, (index) => (index === 31 ? 'failed\n' : 'active\n'))).toBe(
    '[web-31: exit code 0]\nfailed\n[the other 49 hosts: exit code 0]\nactive',
  );
});

test('one line that differs in the middle of a long output is shown', () => {
  const config = lines(3000, 'setting');
  const summary = summaryOf(20, (index) =>
    index === 7 ? config.replace('setting 1500\n', 'setting 1500 off\n') : config,
  );
  expect(summary).toMatch(
    /^\[web-7: .*diff.*\n@@.*\n setting 1499\n-setting 1500\n\+setting 1500 off\n/,
  );
});

test.each([2, 50, 500])(
  '%i hosts that all differ stay in the budget, and none is missed',
  (count) => {
    const summary = summaryOf(count, (index) => lines(2000, `主机${index}`));
    expect(Buffer.byteLength(summary)).toBeLessThanOrEqual(BUDGET);
    expect(new Set(summary.match(/web-\d+/g)).size).toBe(count);
    expect(summary).toMatch(/left out.*analyze_output with handle out-/);
  },
);

test('a long output takes the room that short ones leave', () => {
  const summary = summaryOf(30, (index) => (index === 0 ? lines(2000, 'line') : `${index}\n`));
  expect(summary).toContain(lines(2000, 'line').trimEnd());
});
