import * as fc from 'fast-check';
import { marked } from 'marked';
import { describe, expect, test } from 'vitest';
import { titleOf } from '../../../src/engine/agent/title.ts';
import { inertMarkdown } from '../../../src/engine/history/inert.ts';
import { edit, read, startEngine } from '../../rigs/engine.ts';

test.for([
  ['## Fix the **login** bug in `auth.ts`.', 'Fix the login bug in auth.ts'],
  ['> - [ ] Read [the guide](https://example.com)', 'Read the guide'],
  ['```js\r\nlet a;\r\n```\r\nWhy does this fail:', 'Why does this fail'],
  ['```\nTypeError: x is null', 'TypeError: x is null'],
  ['@src/a.ts @"b c.ts" explain these to @bob', 'explain these to @bob'],
  ['@src/a.ts，这个文件有什么问题？', '这个文件有什么问题？'],
  ['@src/a.ts', '@src/a.ts'],
  ['Hi!\n\n---\nRename __init__ in **/*.py and a*b*c', 'Rename __init__ in **/*.py and a*b*c'],
  ['你好', '你好'],
  ['???', '???'],
  [
    'Please find out why the nightly deployment keeps failing on the staging servers since Monday',
    'Please find out why the nightly deployment keeps failing on the staging…',
  ],
  [
    'The login page is blank after the last release. I have tried clearing the cache already',
    'The login page is blank after the last release',
  ],
  [
    '请帮我看一下为什么生产环境的数据库连接池总是在每天凌晨三点左右的时候就出现问题并且报错',
    '请帮我看一下为什么生产环境的数据库连接池总是在每天凌晨三点左右的时候就…',
  ],
  [
    '生产环境的数据库连接池每天凌晨三点左右都会被占满，导致所有的请求都超时并且报错',
    '生产环境的数据库连接池每天凌晨三点左右都会被占满…',
  ],
  [`x${'🎉'.repeat(50)}`, `x${'🎉'.repeat(35)}…`],
  ['', 'shot.png'],
])('the title of %j', ([text, title]) => {
  expect(titleOf({ text, attached: [{ label: 'shot.png', text: '' }] })).toBe(title);
});

describe('an export', () => {
  const tagsIn = (markdown) => marked.parse(markdown).match(/<(img|script|iframe|!--)/g);

  test('has the messages, calls and diffs as text, and no secret or snapshot', async () => {
    const token = `ghp_${'a1B2c3'.repeat(6)}`;
    const hostile = '````\n<img src=//example.com/a>\n![](//example.com/b)';
    const { chat, model, conversations } = await startEngine({
      files: { a: `one\n${token}\n${'\n'.repeat(9)}far away`, b: hostile },
      settings: { safety: 'permissive' },
    });
    model.script(
      { calls: [edit('a', 'one', 'two'), read('b')] },
      { text: `**Done**, ${token}\n${hostile}`, reasoning: 'musing' },
    );
    await chat.turn(`<script>\n${hostile}`, { attached: [{ label: '<img src=c>', text: 'body' }] });
    const markdown = await (await conversations.history()).markdown(chat.id);
    expect(tagsIn(markdown)).toBeNull();
    expect(markdown).toContain(`\`\`\`\`\`text\n<script>\n${hostile}\n\`\`\`\`\``);
    expect(markdown).toMatch(
      /\*\*edit_file\*\* \(succeeded\)[^]*```diff[^]*-one\n\+two[^]*\*\*Done\*\*/,
    );
    expect(markdown).not.toMatch(/ghp_|far away|musing/);
  });

  test('keeps an answer’s formatting and code', () => {
    const answer = '# Plan\n1. Use `a` or `List<T>`:\n   ```tsx\n   <A>\n\n\n     b\n   ```\n2. Go';
    expect(inertMarkdown(answer)).toBe(
      '### Plan\n1. Use `a` or List&lt;T>:\n\n```tsx\n<A>\n\n\n  b\n```\n\n2. Go',
    );
  });

  test('lets no answer load anything or swallow what follows', () => {
    const parts = [
      '<img src=x>',
      '![a](x)',
      '![a]',
      '[a]: x',
      '<!--',
      '!',
      '[a](x)',
      '```',
      '~~~',
      '`',
      '``',
    ];
    const glue = ['\n', '\r', '\n\n', '    ', '> ', '- ', '|', '\\', 'a', '\u2028'];
    const answers = fc.array(fc.constantFrom(...parts, ...glue), { maxLength: 20, size: 'max' });
    const property = fc.property(answers, (pieces) => {
      const markdown = `${inertMarkdown(pieces.join(''))}\n\n## Next`;
      expect(tagsIn(markdown)).toBeNull();
      expect(marked.parse(markdown)).toContain('<h2>Next</h2>');
    });
    fc.assert(property, { numRuns: 2000 });
  });
});
