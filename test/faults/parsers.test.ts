import { runInNewContext } from 'node:vm';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { PARSERS } from './parsers.ts';
import { draw, seeded, WHOLE } from './seeds.ts';

/** Past the window of the secrets' stream, and four times this is still a command that may run. */
const LONG = 32_768;
const HANG_MS = 30_000;
/** Less than this, at that length, is too little to judge by. */
const NOTICEABLE_MS = 60;
/** Four times the text takes a linear parser 4 times as long, and a quadratic one 16 times. */
const MOST_GROWTH = 10;
const ACCIDENTS = [TypeError, RangeError, ReferenceError, SyntaxError, URIError];

function parseOrRefuse({ parse, refuses }, text) {
  try {
    parse(text);
  } catch (error) {
    if (!refuses || ACCIDENTS.some((kind) => error instanceof kind)) throw error;
  }
}

/** The processor's time, which other programs do not stretch. A hang is broken off, and throws. */
function msFor(parser, text) {
  const before = process.cpuUsage();
  runInNewContext('work()', { work: () => parseOrRefuse(parser, text) }, { timeout: HANG_MS });
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

/** What is wrong with the parser on `unit`, repeated between `start` and `end`. */
function faultOn(parser, [start, unit, end]) {
  const msAt = (length) => msFor(parser, start + unit.repeat(length / unit.length) + end);
  const leastAt = (length) => Math.min(msAt(length), msAt(length));
  try {
    if (msAt(LONG) < NOTICEABLE_MS) return undefined;
    const [short, long] = [leastAt(LONG), leastAt(LONG * 3.9)];
    const isSteep = long > short * MOST_GROWTH;
    return isSteep ? `${Math.round(short)} ms, then ${Math.round(long)} ms` : undefined;
  } catch (error) {
    return String(error).slice(0, 100);
  }
}

/** What the long runs have found. Each took from seconds to years, or ran out of stack. */
test.for([
  ['SSH host patterns', `${'*a'.repeat(30)}b`],
  ['SSH host patterns', '?'.repeat(40_000)],
  ['config files', '['.repeat(LONG)],
  ['config references', `\${${':-'.repeat(500_000)}`],
  ['JSON in a reply', `{${'/*1:'.repeat(500_000)}`],
  ['JSON in a reply', '\n```json'.repeat(200_000)],
  ['SQL of sqlite', '['.repeat(1e6)],
  ['SQL of postgres', `${';'.repeat(1e6)}a`],
  ['SQL of mysql', '/* '.repeat(1e6)],
])('%s get through a text that was once too much', ([name, text]) => {
  expect(() => msFor(PARSERS[name], text)).not.toThrow();
});

describe.each(Object.entries(PARSERS))('%s', (_, parser) => {
  const piece = fc.constantFrom(...parser.pieces);
  const text = (minLength, maxLength) =>
    fc.array(piece, { minLength, maxLength, size: 'max' }).map((parts) => parts.join(''));

  test('no text causes a crash', async () => {
    const anything = fc.oneof(text(0, 6), text(0, 40), fc.string({ unit: 'binary' }));
    const property = fc.property(anything, (given) => parseOrRefuse(parser, given));
    await fc.assert(property, { seed: seeded(), numRuns: WHOLE ? 2000 : 50 });
  });

  test.runIf(WHOLE)('time grows with the length, and no faster', { timeout: 0 }, async () => {
    const alone = parser.pieces.map((unit) => ['a', unit, '!']);
    const mixed = await draw(fc.tuple(text(0, 2), text(1, 3), text(0, 1)), 100);
    for (const shape of [...parser.pieces.map((unit) => ['', unit, '']), ...alone, ...mixed]) {
      expect(faultOn(parser, shape), JSON.stringify(shape)).toBeUndefined();
    }
  });
});
