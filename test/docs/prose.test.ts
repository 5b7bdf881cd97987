// What the manual names outside its fenced examples.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import chinese from '../../package.nls.zh-cn.json' with { type: 'json' };
import { rateCommand } from '../../src/engine/safety/commands/rate.ts';
import { ELSEWHERE } from '../../src/engine/safety/elsewhere.ts';
import { RESERVED_NAMES } from '../../src/engine/tools/built-in.ts';
import { MANUAL, tokensOf } from './pages.ts';
import { checkShell } from './shell.ts';

const textsOf = (type) =>
  MANUAL.flatMap((page) => tokensOf(page, type)).map(({ text }) => text.replace(/\s+/g, ' '));
const commandLines = textsOf('codespan').filter((text) => /^(belay \w|npm run )/.test(text));

test.each([...new Set(commandLines)])('%s is a valid command line', checkShell);

test('each command that is named is in the palette', () => {
  const english = manifest.contributes.commands.map(({ title }) => title.slice(1, -1));
  const titles = english.flatMap((title) => [`Belay: ${title}`, `Belay: ${chinese[title]}`]);
  const named = textsOf('strong').filter((text) => text.startsWith('Belay:'));
  expect(named).toContain('Belay: Set Up Model');
  expect(named.filter((text) => !titles.includes(text))).toEqual([]);
});

test('the reference lists each of the tools', () => {
  const reference = readFileSync('docs/reference.md', 'utf8');
  expect(RESERVED_NAMES.filter((name) => !reference.includes(`\`${name}\``))).toEqual([]);
});

test('the commands that the safety page compares are rated as it says', () => {
  const { rows } = tokensOf('docs/safety.md', 'table').find(
    ({ header }) => header[0].text === 'Runs unasked',
  );
  const isSafe = ({ text }) =>
    rateCommand(text.slice(1, -1), ELSEWHERE.home, ELSEWHERE).level === 'safe';
  for (const row of rows) expect(row.map(isSafe), row[0].text).toEqual([true, false]);
});
