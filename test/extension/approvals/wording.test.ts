import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { plainText, summarize } from '../../../src/extension/approvals/wording.ts';

const command = (text) => summarize({ kind: 'command', command: text, cwd: '/project' });

test('no text can make a link or an icon, alone or with the link that follows it', async () => {
  const pieces = fc.constantFrom('[', ']', '(', ')', '$', 'a', ' ', 'command:x', '\u200B');
  await fc.assert(
    fc.property(fc.string({ unit: pieces }), (text) => {
      const message = `${plainText(text)} [Run](command:ours)`;
      expect(message.match(/\[[^\]]+\]\([^)]+\)/g)).toEqual(['[Run](command:ours)']);
      expect(message).not.toContain('$(');
    }),
    { numRuns: 2000 },
  );
});

test('an ordinary command is shown as it is', () => {
  expect(command('[ -f 中文.txt ] && ls\n')).toEqual({
    text: 'Run in /project: [ -f 中文.txt ] && ls',
    whole: true,
  });
});

test.each([
  ['a second line', 'ls\nmore'],
  ['a long tail', `ls${' '.repeat(500)}more`],
  ['hidden characters that are long when spelled out', `ls ${'\u200B'.repeat(100)}more`],
])('a command with %s does not pass for whole', (_, text) => {
  expect(command(text).whole).toBe(false);
  expect(command(text).text).toMatch(/…$/);
});

test("a whole command leaves room for the links in a notification's 1,000 characters", () => {
  for (let length = 1; length < 500; length++) {
    expect(command('$('.repeat(length)).text.length).toBeLessThan(600);
  }
});
