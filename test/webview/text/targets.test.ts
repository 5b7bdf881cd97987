import { expect, test } from 'vitest';
import { codeTarget, linkTarget, splitAtFiles } from '../../../src/webview/text/targets.ts';

const place = (target) => target && [target.path, target.line, target.column].filter(Boolean);

test.each([
  ['prose', 'See src/a.ts:12.', [['src/a.ts', 12]]],
  ['prose', '(a.ts:1:5)', [['a.ts', 1, 5]]],
  ['prose', '问题在 源码/求和.ts:3，请看', [['源码/求和.ts', 3]]],
  ['prose', '请看src/a.ts:3这一行', [['src/a.ts', 3]]],
  ['prose', String.raw`C:\code\a.cs:7`, [[String.raw`C:\code\a.cs`, 7]]],
  ['output', '用户service.ts:3', [['用户service.ts', 3]]],
  ['output', 'at f (file:///a%20b/c.js:3:9)', [['/a b/c.js', 3, 9]]],
  ['matches', 'a b/中文.ts:4:x = y.z:3', [['a b/中文.ts', 4]]],
  ['prose', 'example.com:8080, 127.0.0.1:80, 12:30 and v1.2:3', []],
  ['output', String.raw`http://db.example:5432 \\server\share\a.ts:1 file://host/a.ts:1`, []],
])('files in %s: %s', (source, text, places) => {
  const pieces = splitAtFiles(text, source);
  expect(pieces.map((piece) => piece.text ?? piece).join('')).toBe(text);
  expect(pieces.map((piece) => place(piece.target)).filter(Boolean)).toEqual(places);
});

test.each([
  ['a b/中文.ts:3', ['a b/中文.ts', 3]],
  ['app/[id]/page.tsx:3-9', ['app/[id]/page.tsx', 3]],
  ['src/a.ts', ['src/a.ts']],
  ['console.log', undefined],
  ['node src/a.ts', undefined],
])('inline code %s', (code, expected) => {
  expect(place(codeTarget(code))).toEqual(expected);
});

test.each([
  'command:workbench.action.quit',
  'COMMAND:x?%5B%5D',
  'javascript:alert(1)',
  'vscode://belay.belay/x',
  'data:text/html,x',
  'file:///a.ts',
  '//host/share/a.ts',
  '%5C%5Chost%5Cshare',
  '#top',
])('the link %s leads nowhere', (href) => {
  expect(linkTarget(href)).toBeUndefined();
});

test('a link leads to the web or to a line of a file', () => {
  expect(linkTarget('https://a.example/')).toEqual({ type: 'openLink', url: 'https://a.example/' });
  expect(place(linkTarget('src/a%20b.ts#L3-L9'))).toEqual(['src/a b.ts', 3]);
  expect(place(linkTarget('100%.md:2'))).toEqual(['100%.md', 2]);
});
