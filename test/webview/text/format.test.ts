import { expect, test } from 'vitest';
import { clip, formatAge, formatDuration } from '../../../src/webview/text/format.ts';

test('a duration never rounds up to 60 seconds', () => {
  const durations = [12, 1250, 59_700, 119_800].map(formatDuration);
  expect(durations).toEqual(['12 ms', '1.3 s', '1 min 0 s', '2 min 0 s']);
});

test("a remote machine's clock that runs ahead gives no negative age", () => {
  expect(formatAge(600_000, 0)).toBe('now');
  expect(formatAge(0, 600_000)).toBe('10 min');
});

test('a clipped text never ends in half a character', () => {
  expect([2, 3, 4].map((length) => clip('a🙂b', length))).toEqual(['a…', 'a🙂…', 'a🙂b']);
});
