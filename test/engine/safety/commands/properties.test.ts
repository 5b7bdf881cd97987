import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { describe } from '../../../../src/engine/conversation/messages.ts';
import { isAbove } from '../../../../src/engine/safety/levels.ts';
import { CASES } from './cases.ts';
import { LARGE, OVERSIZED } from './hostile.ts';
import { LABELLED } from './labelled.ts';
import { project, rateElsewhere } from './rig.ts';

const { rate } = project();
const COMMANDS = [
  ...LABELLED.flatMap(([, lines]) => lines.map((line) => line.command)),
  ...CASES.flatMap(({ commands }) => commands),
];
const command = fc.constantFrom(...COMMANDS);
/** A stray bracket or quote would end the wrapping early. */
const parseable = command.filter((text) => rate(text).reason.code !== 'unparseable');
const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

const WRAPPINGS = [
  (text) => `( ${text}\n)`,
  (text) => `{ ${text}\n}`,
  (text) => `{ ${text}\n} 2>/dev/null | head`,
  (text) => `{ ${text}\n} &`,
  (text) => `echo "$( ${text}\n)"`,
  (text) => `out=$( ${text}\n)`,
  (text) => `cat <( ${text}\n)`,
  (text) => `if true; then ${text}\nfi`,
  (text) => `while false; do ${text}\ndone`,
  (text) => `for round in 1 2; do ${text}\ndone`,
  (text) => `case a in a) ${text}\n;; esac`,
  (text) => `wrapped() { ${text}\n}; wrapped`,
  (text) => `uptime && { ${text}\n}`,
  (text) => `eval ${quoted(text)}`,
  (text) => `bash <<< ${quoted(text)}`,
  ...[
    '',
    'sudo',
    'env',
    'timeout 5',
    'nice -n 5',
    'nohup',
    'command',
    'time',
    'LC_ALL=C',
    'xargs',
  ].map((wrapper) => (text) => `${wrapper} bash -c ${quoted(text)}`),
  // `find` would put a file's name in place of the braces, which makes it another command.
  (text) => (text.includes('{}') ? text : `find . -exec sh -c ${quoted(text)} \\;`),
];

function expectNoLower(whole, piece) {
  expect(isAbove(rate(piece).level, rate(whole).level), whole).toBe(false);
}

test('wrapping never lowers a level', async () => {
  const wrappings = fc.array(fc.constantFrom(...WRAPPINGS), { minLength: 1, maxLength: 3 });
  await fc.assert(
    fc.asyncProperty(parseable, wrappings, async (text, wraps) => {
      expectNoLower(
        wraps.reduce((inner, wrap) => wrap(inner), text),
        text,
      );
    }),
    { numRuns: 1000 },
  );
});

test('chaining never lowers a level', async () => {
  const operator = fc.constantFrom(';', '&&', '||', '|', '&', '\n');
  await fc.assert(
    fc.asyncProperty(parseable, operator, command, async (left, sign, right) => {
      // In a subshell, the first cannot move the second to another folder.
      const whole = `( ${left}\n) ${sign} { ${right}\n}`;
      expectNoLower(whole, left);
      expectNoLower(whole, right);
    }),
    { numRuns: 1000 },
  );
});

test('no input crashes the rater, and every verdict has a whole reason', async () => {
  const word = fc.constantFrom(...new Set(COMMANDS.flatMap((text) => text.split(' '))));
  const sign = fc.constantFrom(...' \n\t\0;&|()<>{}[]$`\'"\\*?~#=-\uFDD0\uD800', '$(', '${', '<<');
  const soup = fc.array(fc.oneof(word, sign)).map((pieces) => pieces.join(''));
  const sentence = fc.tuple(command, fc.array(word)).map((pieces) => pieces.flat().join(' '));
  const cut = fc
    .tuple(command, fc.nat(60), sign)
    .map(([text, at, put]) => text.slice(0, at) + put + text.slice(at + 1));
  await fc.assert(
    fc.asyncProperty(fc.oneof(fc.string({ unit: 'binary' }), soup, sentence, cut), async (text) => {
      for (const { level, reason } of [rate(text), rateElsewhere(text)]) {
        expect(['safe', 'medium', 'high', 'critical', 'refused']).toContain(level);
        expect(describe(reason)).not.toContain('undefined');
      }
    }),
    { numRuns: 3000 },
  );
});

test.each(Object.keys(OVERSIZED))('%s is refused', (name) => {
  expect(rate(OVERSIZED[name]).level).toBe('refused');
});

test.each(Object.keys(LARGE))('%s is rated to its end', (name) => {
  expect(rate(LARGE[name]).level).not.toBe('refused');
  expect(rate(`${LARGE[name]}\nrm -rf /`).reason.code).toBe('wipes-root');
});
