// Recall among 10,000 memories of one workspace, from a message to what the model is told.
//   npm run bench memory [FILE]    lines of {kind, text, topic?, request, language}
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createBelay } from '../src/belay.ts';
import { Journal } from '../src/engine/store/journal.ts';
import { LOCAL_OWNER } from '../src/engine/store/store.ts';
import { median, report, scratchFolder } from './measure.ts';
import { crowd, UNRELATED } from './memory-crowd.ts';
import { storeMemories } from './sizes/stored.ts';

const MEMORIES = 10_000;
const FOLDER = '/bench';

const fill = (home, memories) =>
  storeMemories({ home, folder: FOLDER, owner: LOCAL_OWNER }, memories);

async function open(home) {
  const log = { info() {}, warn: console.warn, error: console.error };
  const belay = await createBelay({ home, folders: () => [FOLDER], log });
  const config = belay.config();
  async function recall(text) {
    const message = { type: 'user', seq: 1, at: Date.now(), text };
    const journal = new Journal([message], { async write() {}, onAppend() {}, onError() {} });
    const start = performance.now();
    await belay.memories.recall(config, journal, 'new');
    const ms = performance.now() - start;
    return { ms, items: journal.events.find(({ type }) => type === 'recall')?.items ?? [] };
  }
  return { recall, close: () => belay.close() };
}

async function askAll({ recall }, requests) {
  const answers = [];
  for (const request of requests) answers.push(await recall(request));
  return answers;
}

function reportShare(label, all, isHit) {
  const hits = all.filter(isHit).length;
  report(`${label}, ${hits} of ${all.length}`, (100 * hits) / all.length, '%');
}

async function reportUnrelated(engine, size) {
  const answers = await askAll(engine, UNRELATED);
  reportShare(
    `among ${size}: an unrelated request recalls something`,
    answers,
    ({ items }) => items.length > 0,
  );
}

async function measure(file) {
  const cases = readFileSync(file, 'utf8').split('\n').filter(Boolean).map(JSON.parse);
  const wanted = [...new Map(cases.map((each) => [each.text, each])).values()];
  const idOf = ({ text }) => String(wanted.findIndex((each) => each.text === text));
  const home = scratchFolder();
  await fill(home, [...wanted, ...crowd(MEMORIES - wanted.length)]);
  const engine = await open(home);
  report('the first recall, which builds the index', (await engine.recall('Index them.')).ms);
  const answers = await askAll(
    engine,
    cases.map(({ request }) => request),
  );
  const results = cases.map((each, at) => ({ ...each, ...answers[at] }));
  for (const [language, asked] of Map.groupBy(results, (each) => each.language)) {
    const isHit = (each) => each.items.slice(0, 3).some(({ id }) => id === idOf(each));
    reportShare(`${language}: in the top three`, asked, isHit);
  }
  const times = answers.map(({ ms }) => ms).sort((one, other) => one - other);
  report('a recall, median', median(times));
  report('a recall, 95th percentile', times[Math.floor(times.length * 0.95)]);
  await reportUnrelated(engine, MEMORIES);
  await engine.close();
}

async function measureFew(size) {
  const home = scratchFolder();
  await fill(home, crowd(size));
  const engine = await open(home);
  await reportUnrelated(engine, size);
  await engine.close();
}

await measure(process.argv[2] ?? join(import.meta.dirname, 'memory-requests.jsonl'));
await measureFew(100);
