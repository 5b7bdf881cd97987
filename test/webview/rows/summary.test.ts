import { expect, test } from 'vitest';
import { statusOf } from '../../../src/webview/rows/status.ts';
import {
  argumentsOf,
  isChecklistUpdate,
  summarise,
  summaryOf,
} from '../../../src/webview/rows/summary.ts';

test.each([
  ['read_file', { offset: 2, path: 'a.ts' }, 'Read', 'a.ts'],
  ['read_file', { path: { not: 'text' } }, 'Read', ''],
  ['read_file', '{"path": "cut of', 'Read', ''],
  ['list_files', {}, 'List', '.'],
  ['list_files', { glob: '*.ts' }, 'List', '*.ts'],
  ['list_files', { glob: '*.ts', path: 'src' }, 'List', 'src *.ts'],
  ['run_command', { command: 'echo \u202eabc' }, 'Run', 'echo <U+202E>abc'],
  ['move_file', { path: 'a', to: 'b' }, 'Move', 'a → b'],
  ['load_skill', { skillIds: ['a', 7, 'b'], referencePath: 'x.md' }, 'Skill', 'a, b › x.md'],
  ['constructor', { limit: 3, query: '订单' }, 'constructor', '订单'],
])('%s with %j has a truthful line', (name, args, verb, subject) => {
  expect(summarise(name, args)).toMatchObject({ verb, subject });
});

test('a failed or rejected call does not look done', () => {
  const failed = (result) =>
    statusOf({ state: { phase: 'ended', result: { success: false, ...result } } });
  expect(failed({ ms: 40, data: { kind: 'command', exitCode: 2 } })).toMatchObject({
    label: 'Failed',
    remark: 'exit 2',
    time: '40 ms',
  });
  expect(failed({ cut: 'rejected' })).toMatchObject({ label: 'Not done', remark: 'Rejected' });
});

const ended = (name, result, more) => ({
  call: { name },
  state: { phase: 'ended', result: { success: true, ...result } },
  ...more,
});

test('a call to an API goes by its method and URL, and no command passes for one', () => {
  const rated = { target: 'DELETE https://shop.example/orders/7?a=b {"id":7}' };
  expect(summaryOf(ended('shop_cancel', {}, { rated }), { id: 7 })).toMatchObject({
    verb: 'DELETE',
    subject: 'https://shop.example/orders/7?a=b',
  });
  expect(summaryOf(ended('run_command', {}, { rated }), {}).verb).toBe('Run');
});

test('an edit of JSON mode names its node, and not the stored versions', () => {
  const row = ended('edit_file', {}, { own: 'json' });
  const args = argumentsOf(row, { path: 'a.json', node: ['list', 2], before: 'f00', after: 'ba5' });
  expect(args).toEqual({ path: 'a.json', node: '$.list[2]' });
  expect(summaryOf(row, args)).toMatchObject({ verb: 'Replace', subject: 'a.json $.list[2]' });
});

test('a cached result has the age that it had when the model got it', () => {
  expect(statusOf(ended('a', { at: 100_000, cachedAt: 10_000 }))).toMatchObject({
    remark: 'cached',
    time: '1 min 30 s old',
  });
});

test('an update of the checklist gets a card only if it fails', () => {
  expect(isChecklistUpdate(ended('update_plan'))).toBe(true);
  expect(isChecklistUpdate(ended('update_plan', { success: false }))).toBe(false);
});
