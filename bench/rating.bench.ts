// Rating commands: when cold, for each labelled command, and on oversized input. None is executed.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { rateCommand } from '../src/engine/safety/commands/rate.ts';
import { localSurroundings } from '../src/engine/sources/files/surroundings.ts';
import { LARGE, OVERSIZED } from '../test/engine/safety/commands/hostile.ts';
import { LABELLED } from '../test/engine/safety/commands/labelled.ts';
import { median, report, scratchFolder, timed } from './measure.ts';

const folder = scratchFolder();
const surroundings = localSurroundings({ folders: [folder], home: scratchFolder() });
const rate = (command) => rateCommand(command, folder, surroundings);

function coldStart() {
  const outfile = join(scratchFolder(), 'rate.cjs');
  const contents = `
    export { rateCommand } from './src/engine/safety/commands/rate.ts';
    export { ELSEWHERE } from './src/engine/safety/elsewhere.ts';`;
  const stdin = { contents, resolveDir: '.' };
  buildSync({ stdin, outfile, bundle: true, minify: true, platform: 'node' });
  const script = `
    const start = performance.now();
    const { rateCommand, ELSEWHERE } = require(${JSON.stringify(outfile)});
    rateCommand('df -h | sort', '/', ELSEWHERE);
    console.log(performance.now() - start);`;
  return median(
    Array.from({ length: 9 }, () => Number(execFileSync(process.execPath, ['-e', script]))),
  );
}

report('loading the rater, and the first command', coldStart());

const times = [];
for (const { command } of LABELLED.flatMap(([, lines]) => lines)) {
  times.push(await timed(() => rate(command)));
}
times.sort((a, b) => a - b);
const mean = times.reduce((sum, time) => sum + time) / times.length;
report(`a command, mean of ${times.length}`, mean);
report('a command, 99th percentile', times[Math.floor(times.length * 0.99)]);

for (const [name, command] of Object.entries({ ...OVERSIZED, ...LARGE })) {
  report(name, await timed(() => rate(command), 3));
}
