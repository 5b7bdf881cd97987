// Data that parses, but has the wrong thing somewhere. It may be refused, but not by accident.
import { describe, expect, test } from 'vitest';
import { WHOLE } from './seeds.ts';
import { FORMATS } from './shapes.ts';

/** What JavaScript says, or writes, when it meets a value that the code did not foresee. */
const ACCIDENT =
  /Cannot (read|convert|destructure|use 'in')|is not (a function|iterable)|\[object /;
/** Its keys hide what every object inherits, so it cannot even be made into text. */
const SHADOWING = { toString: 0, valueOf: 0, constructor: 0 };
const MORE = [true, -1.5, '', 'constructor', [], [null], [SHADOWING], {}];
const ODD = [null, SHADOWING, ...(WHOLE ? MORE : [])];

/** Each way to put `odd` in the place of one value, with that place. */
function* spoilt(value, odd, path = []) {
  yield [odd, path];
  if (typeof value !== 'object' || value === null) return;
  for (const [key, member] of Object.entries(value)) {
    for (const [inner, at] of spoilt(member, odd, [...path, key])) {
      yield [
        Array.isArray(value) ? value.with(Number(key), inner) : { ...value, [key]: inner },
        at,
      ];
    }
  }
}

async function saidOf(read, value) {
  try {
    return JSON.stringify(await read(value)) ?? '';
  } catch (error) {
    return `${error.message} ${error.problem?.detail ?? ''}`;
  }
}

describe.each(Object.entries(FORMATS))('%s', (_, { samples, read }) => {
  test('the samples are sound', async () => {
    expect(samples).not.toEqual([]);
    for (const sample of samples) await read(sample);
  });

  test('no value in any place causes an accident', async () => {
    const accidents = [];
    for (const odd of ODD) {
      for (const [value, path] of samples.flatMap((sample) => [...spoilt(sample, odd)])) {
        const said = await saidOf(read, value);
        if (ACCIDENT.test(said)) {
          accidents.push(`${path.join('.')} = ${JSON.stringify(odd)}: ${said}`);
        }
      }
    }
    expect(accidents).toEqual([]);
  });
});
