// One conversation of 200 turns. In each, the model reads a file and answers with prose and code.
import { report } from '../measure.ts';
import { probeExtensionHost } from './extension-host.ts';
import { reportAgainst } from './target.ts';
import { ANSWERS, code, sentence } from './texts.ts';

/** By then, what is loaded or compiled on first use is there. */
const WARM = 20;
const TURNS = 200;
/** The growth, in percent, that still counts as flat. */
const FLAT = 10;

async function weigh({ vscode, page }) {
  const host = await probeExtensionHost(vscode);
  const browser = await page.context().newCDPSession(page);
  await browser.send('HeapProfiler.collectGarbage');
  const { usedSize } = await browser.send('Runtime.getHeapUsage');
  const { nodes } = await browser.send('Memory.getDOMCounters');
  await browser.detach();
  // Under code-server, the panel shares its process with the workbench. Of the nodes, Chromium
  // keeps two for each of the last 1,000 messages that were typed, for the field's undo.
  return [
    ['heap of the extension host', host.heapBytes / 1e6, 'MB'],
    ['heap of the panel and the workbench', usedSize / 1e6, 'MB'],
    ['DOM nodes of both, detached ones too', nodes, ''],
    ['elements in the panel', await vscode.panel.locator('*').count(), ''],
  ];
}

export async function memory(window) {
  await window.clear();
  const weights = [];
  for (let turn = 1; turn <= TURNS; turn++) {
    const path = `src/order${turn}.ts`;
    window.vscode.write({ [path]: code(turn) });
    const reply = { text: ANSWERS['prose and code'](1), calls: [['read_file', { path }]] };
    await window.turn(sentence(turn), [reply]);
    if (turn === WARM || turn === TURNS) weights.push(await weigh(window));
  }
  const [early, late] = weights;
  for (const [index, [label, before, unit]] of early.entries()) {
    const after = late[index][1];
    report(`${label}, after ${WARM} turns`, before, unit);
    report(`  after ${TURNS}`, after, unit);
    reportAgainst('  growth', (100 * (after - before)) / before, FLAT, '%');
  }
}
