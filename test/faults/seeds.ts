// The random inputs of these tests. The README here says how to repeat a run.
import * as fc from 'fast-check';
import { onTestFailed } from 'vitest';
import { SEED } from '../rigs/seed.ts';

export const WHOLE = process.env.FAULTS === 'whole';

/** Makes the current test name its seed if it fails. */
export function seeded() {
  onTestFailed(() => console.error(`To repeat this: npm run test:faults -- --seed ${SEED}`));
  return SEED;
}

/** `count` values, spread evenly. A longer list starts with the shorter one. */
export function draw(arbitrary, count) {
  return fc.sample(arbitrary, { seed: seeded(), numRuns: count, unbiased: true });
}

export const fraction = fc.nat(9999).map((number) => number / 10_000);
