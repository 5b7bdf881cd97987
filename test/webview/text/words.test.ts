import { expect, test } from 'vitest';
import { withCompletion, wordAt } from '../../../src/webview/text/words.ts';

test.each([
  ['see @do', '@do'],
  ['请看@', '@'],
  ['@docs:file:///a', '@docs:file:///a'],
  ['  /tri', '/tri'],
  ['mail me@example', undefined],
  ['look in /etc', undefined],
  ['first line\n/etc', undefined],
  ['/tickets:triage ', undefined],
])('in %j, the word to complete is %j', (draft, text) => {
  expect(wordAt(draft, draft.length)?.text).toBe(text);
});

test('a completion in mid-message keeps what follows it', () => {
  const draft = 'see @do and more';
  expect(withCompletion(draft, wordAt(draft, 7), '@docs:a:b')).toEqual({
    draft: 'see @docs:a:b and more',
    caret: 14,
  });
});
