// The property tests on new inputs, until one fails: npm run test:seeds -- [--seed N] [--rounds N]
import { randomInt } from 'node:crypto';
import { globSync, readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { run } from '../programs.mjs';

const { values } = parseArgs({
  options: {
    seed: { type: 'string', default: String(randomInt(2 ** 30)) },
    rounds: { type: 'string', default: '1' },
  },
});
if (!/^\d+ \d+$/.test(`${values.seed} ${values.rounds}`)) {
  throw new Error('--seed and --rounds are whole numbers.');
}
const files = globSync('test/**/*.test.ts').filter((file) =>
  readFileSync(file, 'utf8').includes('fc.assert('),
);

for (let round = 0; round < Number(values.rounds); round++) {
  const seed = String(Number(values.seed) + round);
  console.log(`Seed ${seed}`);
  run('vitest', ['run', '--project=node', ...files], { env: { ...process.env, TEST_SEED: seed } });
}
