// All of test/faults, of which `npm test` runs a share: npm run test:faults -- [--seed N] [FILE...]
import { randomInt } from 'node:crypto';
import { parseArgs } from 'node:util';
import { run } from '../programs.mjs';

const options = { seed: { type: 'string', default: String(randomInt(2 ** 31)) } } as const;
const { values, positionals } = parseArgs({ options, allowPositionals: true });
if (!/^\d+$/.test(values.seed)) throw new Error('--seed is a whole number.');
const files = (positionals.length > 0 ? positionals : ['']).map((name) => `test/faults/${name}`);

console.log(`Seed ${values.seed}`);
run(process.execPath, ['scripts/tasks/build.ts']);
run('vitest', ['run', '--project=node', ...files], {
  env: { ...process.env, FAULTS: 'whole', TEST_SEED: values.seed },
});
