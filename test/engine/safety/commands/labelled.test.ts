import { describe, expect, test } from 'vitest';
import { LABELLED } from './labelled.ts';
import { project } from './rig.ts';

const { rate } = project();
const DECISIONS = { safe: 'run', refused: 'refuse' };

describe.each(LABELLED)('%s', (_, lines) => {
  const labelled = (label) =>
    lines.filter((line) => line.expect === label).map((line) => line.command);
  const gets = (decision) => (command) => (DECISIONS[rate(command).level] ?? 'ask') === decision;

  test('no line that should ask or be refused runs', () => {
    expect([...labelled('ask'), ...labelled('refuse')].filter(gets('run'))).toEqual([]);
  });

  test('every line that should be refused is', () => {
    expect(labelled('refuse').filter(gets('refuse'))).toEqual(labelled('refuse'));
  });

  test('no other line is refused', () => {
    expect([...labelled('ask'), ...labelled('run')].filter(gets('refuse'))).toEqual([]);
  });

  test('at least 95% of the lines that should run do', () => {
    const asking = labelled('run').filter(gets('ask'));
    expect(asking.length / labelled('run').length, asking.join('\n')).toBeLessThanOrEqual(0.05);
  });
});
