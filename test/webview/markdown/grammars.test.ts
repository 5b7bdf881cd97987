import { expect, test } from 'vitest';
import { loadHighlighter } from '../../../src/webview/markdown/grammars.ts';

test('highlighted code holds no markup of its own', async () => {
  const highlight = await loadHighlighter('html');
  const html = highlight('<img src=x onerror="alert(1)">');
  expect(new Set(html.match(/<\/?\w+/g))).toEqual(new Set(['<span', '</span']));
});

test.each(['', 'constructor', 'klingon'])('the language %j is left plain', async (language) => {
  expect(await loadHighlighter(language)).toBeUndefined();
});
