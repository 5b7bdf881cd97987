// One seed decides all that is random in these tests. The README here says how to repeat one.
import * as fc from 'fast-check';
import { onTestFailed } from 'vitest';

/** Fixed in `npm test`, so that a change in the code is the only thing that can fail it. */
export const SEED = Number(process.env.FAULTS_SEED ?? 1);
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
