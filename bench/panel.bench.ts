// Each feature in real VS Code, from the user's gesture to the frame that shows its effect, at its
// usual size and at ten times that. The scripted model answers at once.
//   npm run bench panel [FEATURE...]
import { runParts } from './editor/window.ts';
import { median } from './measure.ts';
import * as composing from './panel/composing.ts';
import * as conversations from './panel/conversations.ts';
import * as views from './panel/views.ts';
import * as work from './panel/work.ts';

/** A feature has a `usual` size in some `unit`, may `prepare` for a size, and `time`s its steps. */
const FEATURES = { ...work, ...conversations, ...composing, ...views };
const RUNS = 3;

async function runsAt(size, feature, window) {
  window.configure();
  await feature.prepare?.(window, size);
  const runs = [];
  for (let run = 0; run < RUNS; run++) {
    await window.clear();
    runs.push(await feature.time(window, size));
  }
  return runs;
}

function printRow(label, ...cells) {
  console.log(`  ${label.padEnd(56)}${cells.map((cell) => String(cell).padStart(11)).join('')}`);
}

printRow('Milliseconds', 'first use', 'usual', 'ten times');
await runParts(FEATURES, async (feature, window, name) => {
  const usual = await runsAt(feature.usual, feature, window);
  const large = await runsAt(feature.usual * 10, feature, window);
  printRow(`${name}: ${feature.usual} ${feature.unit}`);
  for (const [step, first] of Object.entries(usual[0])) {
    const medians = [usual, large].map((runs) => median(runs.map((run) => run[step])));
    printRow(`  ${step}`, ...[first, ...medians].map(Math.round));
  }
});
