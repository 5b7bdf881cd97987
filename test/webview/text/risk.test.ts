import { expect, test } from 'vitest';
import { splitReason } from '../../../src/webview/text/risk.ts';

test('a part that holds backticks or hidden characters stays one piece of code', () => {
  expect(splitReason({ code: 'hides-code', args: { part: 'eval `a\u202E`' } })).toEqual([
    '',
    'eval `a<U+202E>`',
    ' hides what it runs.',
  ]);
});

test('backticks in a path make no code', () => {
  expect(splitReason({ code: 'reads-network', args: { path: '`a`\u0007``' } })).toEqual([
    'Reads `a`<U+0007>`` over the network.',
  ]);
});
