// Runs every benchmark in bench/, or those named, each in a process of its own.
import { readdirSync } from 'node:fs';
import { giveUp, run } from '../programs.mjs';
import './build.ts';

const all = readdirSync('bench').flatMap((file) => /^(.+)\.bench\.ts$/.exec(file)?.[1] ?? []);
const [name, ...args] = process.argv.slice(2);
if (name && !all.includes(name)) giveUp(`The benchmarks are: ${all.join(', ')}.`);
for (const each of name ? [name] : all) {
  console.log(`\n${each}`);
  run(process.execPath, [
    '--disable-warning=ExperimentalWarning',
    `bench/${each}.bench.ts`,
    ...args,
  ]);
}
