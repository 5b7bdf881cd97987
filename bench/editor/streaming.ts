// How soon a streamed token is painted, and whether a long answer ever blocks the panel.
import { setTimeout as sleep } from 'node:timers/promises';
import { median, report } from '../measure.ts';
import { now } from './stopwatch.ts';
import { reportAgainst } from './target.ts';
import { ANSWERS, many } from './texts.ts';

/** Five times the rate of `painting`, which gives each frame five times as much to draw. */
const FAST = 2500;
const RUNS = 3;

/** Keeps to the clock, so a timer that is late does not lower the rate. */
async function* paced(tokens, perSecond, writtenAt) {
  const start = now();
  for (const [index, content] of tokens.entries()) {
    const wait = start + (index * 1000) / perSecond - now();
    if (wait > 0) await sleep(wait);
    writtenAt.push(now());
    yield { content };
  }
  yield { content: '\n\nThat is all.' };
}

/** Resolves to the time at which the model wrote each token. */
async function stream({ model, vscode }, tokens, perSecond) {
  const writtenAt = [];
  const written = Promise.withResolvers();
  async function* live() {
    yield* paced(tokens, perSecond, writtenAt);
    written.resolve();
  }
  model.script({ live: live() });
  await vscode.send('Go on at length');
  // To look for the end any sooner would add to the panel's work.
  await written.promise;
  await vscode.panel.locator('.codicon-refresh').waitFor({ state: 'attached' });
  return writtenAt;
}

const inPanel = ({ vscode }, script) => vscode.panel.locator('body').evaluate(script);

const IN_CODE = [');\nconst ', ' = ', '(', ', '];

/** Each token has its number. Every 400 of them make a paragraph, a list and a block of code. */
function numberedToken(n) {
  const at = n % 400;
  if (at === 0) return `${n > 0 ? '\n```\n\n' : ''}t${n}`;
  if (at === 200) return `\n\n\`\`\`ts\nt${n}`;
  if (at > 200) return `${IN_CODE[at % IN_CODE.length]}t${n}`;
  return at >= 100 && at % 10 === 0 ? `\n- t${n}` : ` t${n}`;
}

/** Runs in the panel. Notes the last token that each frame has, and when it had been painted. */
function recordFrames() {
  const frames = (window.painted = []);
  function onFrame() {
    const text = document.querySelector('.markdown')?.textContent.slice(-40) ?? '';
    const token = Number(/t(\d+)\D*$/.exec(text)?.[1] ?? -1);
    const note = () => frames.push({ token, at: performance.timeOrigin + performance.now() });
    scheduler.postTask(note, { priority: 'user-blocking' });
    if (window.painted === frames) requestAnimationFrame(onFrame);
  }
  requestAnimationFrame(onFrame);
}

async function takeFrames() {
  await new Promise((resolve) => setTimeout(resolve, 100));
  const { painted } = window;
  window.painted = undefined;
  return painted;
}

export async function painting(window) {
  await window.clear();
  await inPanel(window, recordFrames);
  const writtenAt = await stream(window, many(5000, numberedToken), 500);
  const frames = await inPanel(window, takeFrames);
  const delays = writtenAt.map((at, n) => frames.find(({ token }) => token >= n).at - at);
  const sorted = delays.toSorted((a, b) => a - b);
  const seconds = (writtenAt.at(-1) - writtenAt[0]) / 1000;
  report('a stream of 5,000 tokens', writtenAt.length / seconds, 'a second');
  report("  from the model's write to the painted frame, median", median(delays));
  reportAgainst('  95th percentile', sorted[Math.floor(sorted.length * 0.95)], 50);
  report('  the slowest', sorted.at(-1));
}

/** Runs in the panel. The browser reports each task of more than 50 ms. */
function observeLongTasks() {
  window.longTasks = [];
  new PerformanceObserver((list) => {
    window.longTasks.push(...list.getEntries().map(({ duration }) => duration));
  }).observe({ type: 'longtask' });
}

async function takeLongTasks() {
  await new Promise((resolve) => setTimeout(resolve, 300));
  return window.longTasks.splice(0);
}

function blockFor60Ms() {
  setTimeout(() => {
    const end = performance.now() + 60;
    while (performance.now() < end);
  });
}

export async function longTasks(window) {
  await window.clear();
  await inPanel(window, observeLongTasks);
  await inPanel(window, blockFor60Ms);
  const planted = await inPanel(window, takeLongTasks);
  if (!planted.some((ms) => ms >= 60)) throw new Error('The observer misses a task of 60 ms.');

  for (const [shape, make] of Object.entries(ANSWERS)) {
    const tasks = [];
    for (let run = 0; run < RUNS; run++) {
      await window.clear();
      await inPanel(window, takeLongTasks);
      await stream(window, make(100_000).match(/[^]{1,4}/g), FAST);
      tasks.push(...(await inPanel(window, takeLongTasks)));
    }
    reportAgainst(`tasks over 50 ms in ${RUNS} answers of 100 KB: ${shape}`, tasks.length, 0, '');
    if (tasks.length > 0) report('  the longest', Math.max(...tasks));
  }
}
