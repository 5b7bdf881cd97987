import { expect, test } from 'vitest';
import { groupHosts } from '../../../src/webview/rows/host-groups.ts';

const names = (count) => Array.from({ length: count }, (_, index) => `web-${index + 1}`);
const fine = (host, more) => ({ host, state: 'succeeded', exitCode: 0, ...more });
const group = (phase, planned, hosts) =>
  groupHosts({ state: { phase }, rated: { hosts: planned }, hosts });

test('of fifty hosts, the two that differ come first, and the failure before the other', () => {
  const reports = names(50).map((host) => fine(host, { sameAs: 'web-1' }));
  reports[0] = fine('web-1', { output: '1.24' });
  reports[9] = fine('web-10', { output: '1.18' });
  reports[29] = { host: 'web-30', state: 'failed', exitCode: 1, output: 'no nginx' };
  const groups = group('ended', names(50), reports);
  expect(groups.map(({ hosts, output, outlier }) => [hosts.length, output, outlier])).toEqual([
    [1, 'no nginx', true],
    [1, '1.18', true],
    [48, '1.24', false],
  ]);
});

test('where every host says something else, none is an outlier', () => {
  const reports = names(3).map((host) => fine(host, { output: host }));
  expect(group('ended', names(3), reports).map(({ outlier }) => outlier)).toEqual([
    false,
    false,
    false,
  ]);
});

test('the host that was tried first folds with those after Continue', () => {
  const reports = [fine('web-1', { output: 'ok' }), fine('web-2', { output: 'ok' })];
  expect(group('ended', ['web-2'], reports)).toMatchObject([{ hosts: names(2) }]);
});

test('long outputs with the same head and tail are not taken for equal', () => {
  const reports = names(2).map((host) => fine(host, { output: 'a … z', handle: `out-${host}` }));
  expect(group('ended', names(2), reports)).toHaveLength(2);
});

test.each([
  ['running', ['running', 'waiting']],
  ['ended', ['unknown', 'untouched']],
])('in a call that is %s, a started host and the rest are %j', (phase, states) => {
  const groups = group(phase, names(3), [{ host: 'web-1', state: 'running' }]);
  expect(groups.map(({ state }) => state)).toEqual(states);
});
