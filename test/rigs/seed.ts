// One seed decides every random input. It is fixed in `npm test`, so that only a change in the code
// can fail it. `npm run test:seeds` and `npm run test:faults` try others.
import * as fc from 'fast-check';

export const SEED = Number(process.env.TEST_SEED ?? 1);

fc.configureGlobal({ seed: SEED });
