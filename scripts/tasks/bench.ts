// Runs every benchmark in bench/, or those named, each in a process of its own.
import { readdirSync } from 'node:fs';
import { run } from '../programs.mjs';
import './build.ts';

const all = readdirSync('bench').flatMap((file) => /^(.+)\.bench\.ts$/.exec(file)?.[1] ?? []);
const [name, ...args] = process.argv.slice(2);
for (const each of name ? [name] : all) {
  console.log(`\n${each}`);
  run(process.execPath, [
    '--disable-warning=ExperimentalWarning',
    `bench/${each}.bench.ts`,
    ...args,
  ]);
}
