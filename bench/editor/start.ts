// From a window's start to the first request. Each run is in a new extension host.
import { setTimeout as sleep } from 'node:timers/promises';
import { median, report } from '../measure.ts';
import { probeExtensionHost } from './extension-host.ts';
import { now } from './stopwatch.ts';
import { reportAgainst } from './target.ts';

const RUNS = 9;
/** VS Code's own start goes on for a while, and is not to be disturbed or counted. */
const SETTLE_MS = 3000;

/** Loading the code and calling `activate`, as "Show Running Extensions" has it. */
async function activationTime({ vscode, page }) {
  await vscode.command('Developer: Show Running Extensions');
  const row = page.locator('.runtime-extensions-editor .monaco-list-row', { hasText: /^Belay/ });
  const text = await row.getByText(/Activation: \d+ms/).textContent();
  await vscode.command('View: Close All Editors');
  return Number(/\d+/.exec(text)[0]);
}

/** Between two of VS Code's own marks. `step` is 'LoadExtensionCode' or 'ActivateExtension'. */
function timeOf({ marks }, step, extension) {
  const at = (end) => marks.find(({ name }) => name.endsWith(`${end}${step}/${extension}`));
  return at('did').startTime - at('will').startTime;
}

/** VS Code starts the clocks of all that wait for the same event, and then loads them in turn. */
function shares(host) {
  const loading = (extension) => timeOf(host, 'LoadExtensionCode', extension);
  return {
    own: loading('belay.belay') + timeOf(host, 'ActivateExtension', 'belay.belay'),
    others: loading('vscode.debug-auto-launch') + loading('vscode.merge-conflict'),
  };
}

function loadedKilobytes({ scripts }) {
  const own = scripts.filter(({ url }) => /belay\.belay-.*\/dist\//.test(url));
  return own.reduce((sum, { length }) => sum + length, 0) / 1000;
}

/** The message is typed as a person would, since Belay may use that time. */
async function timeToRequest(window) {
  const { model, composer, watch } = window;
  const answer = crypto.randomUUID();
  let requestedAt;
  model.script(() => {
    requestedAt = now();
    return { text: answer };
  });
  await composer.pressSequentially(`Say ${answer.slice(0, 5)}`, { delay: 100 });
  await watch.press('Enter', { panel: '.conversation:has(.codicon-refresh)', text: answer });
  return requestedAt - watch.startedAt;
}

async function startOnce(window) {
  const { vscode, page, watch } = window;
  if ((await page.locator('iframe.webview').count()) > 0) {
    await vscode.newConversation();
    await vscode.command('View: Show Explorer');
    await vscode.reload();
  }
  await sleep(SETTLE_MS);
  const activation = await activationTime(window);
  const host = await probeExtensionHost(vscode);
  const before = loadedKilobytes(host);
  // The palette, by which the probe is called, leaves a search for files behind.
  await sleep(1000);
  const opening = await watch.click(vscode.viewIcon, { panel: '.composer textarea' });
  const first = await timeToRequest(window);
  const second = await timeToRequest(window);
  return { activation, ...shares(host), before, opening, first, second };
}

export async function start(window) {
  const runs = [];
  for (let run = 0; run < RUNS; run++) runs.push(await startOnce(window));
  const all = (figure) => runs.map((run) => run[figure]);
  reportAgainst(`activation, median of ${RUNS} windows`, median(all('activation')), 50);
  reportAgainst('  the slowest', Math.max(...all('activation')), 50);
  report("  loading and calling Belay's code, median", median(all('own')));
  report('    the slowest', Math.max(...all('own')));
  report("  loading two of VS Code's own extensions meanwhile, median", median(all('others')));
  report("  Belay's code that is loaded by then", median(all('before')), 'KB');
  report(
    '  and after the first turns',
    loadedKilobytes(await probeExtensionHost(window.vscode)),
    'KB',
  );
  report("from a click on Belay's icon to a panel that takes a message", median(all('opening')));
  report("from Enter to the model's request, the first in a window", median(all('first')));
  report('  the second', median(all('second')));
}
