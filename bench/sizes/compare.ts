// Times each case at its usual size and at ten times that. Words on the command line pick the cases
// whose line holds one of them.
import { timed } from '../measure.ts';
import { makeWorld } from './world.ts';

const WIDE = /\p{Script=Han}/gu;
const words = process.argv.slice(2).map((word) => word.toLowerCase());

async function timeAt(size, { start }, { owner, runs = 3 }) {
  const world = await makeWorld(owner);
  try {
    const { before, run } = await start(world, size);
    const times = [];
    for (let count = 0; count < runs; count++) {
      const prepared = await before?.();
      times.push(await timed(() => run(prepared), 1));
    }
    // The others hold what a process does only once, and the noise of the machine.
    return Math.min(...times);
  } finally {
    await world.end();
  }
}

function printRow(label, cells) {
  console.log(
    label.padEnd(66 - (label.match(WIDE)?.length ?? 0)) +
      cells.map((cell) => cell.padStart(9)).join(''),
  );
}

const figure = (value) => value.toFixed(value < 100 ? 1 : 0);

/**
 * A case is `{ name, usual, start }`. The N in its name stands for its size, and one without a
 * `usual` size has only one. `start(world, size)` gives `{ before, run }`. Only `run` is timed,
 * and gets what `before` returns. The fastest of `options.runs` tries counts. `options.owner` is
 * whose conversations and memories the world stores.
 */
export async function compare(title, cases, options = {}) {
  const isPicked = ({ name }) =>
    words.length === 0 || words.some((word) => `${title} ${name}`.toLowerCase().includes(word));
  const picked = cases.filter(isPicked);
  if (picked.length > 0) printRow(title, ['usual ms', 'tenfold', 'ratio']);
  for (const each of picked) {
    const label = `  ${each.name.replace(/\bN\b/, each.usual?.toLocaleString('en'))}`;
    try {
      const usual = await timeAt(each.usual, each, options);
      const tenfold = each.usual && (await timeAt(10 * each.usual, each, options));
      printRow(label, (tenfold ? [usual, tenfold, tenfold / usual] : [usual]).map(figure));
    } catch (error) {
      console.log(`${label}: FAILED. ${error.message.slice(0, 600)}`);
      process.exitCode = 1;
    }
  }
}

/** So that no figure is that of a quick failure. */
export function expectIn(text, wanted) {
  if (!text.includes(wanted)) throw new Error(`"${wanted}" is not in: …${text.slice(-400)}`);
}
