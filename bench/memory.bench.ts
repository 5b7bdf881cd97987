// Recall among 10,000 memories of one workspace, from a message to what the model is told.
//   npm run bench memory [FILE]    lines of {kind, text, topic?, request, language}
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createBelay } from '../src/belay.ts';
import { Journal } from '../src/engine/store/journal.ts';
import { Store } from '../src/engine/store/store.ts';
import { median, report, scratchFolder } from './measure.ts';
import { crowd, UNRELATED } from './memory-crowd.ts';

const MEMORIES = 10_000;
const FOLDER = '/bench';
const scope = { kind: 'workspace', folder: FOLDER };

async function fill(home, memories) {
  const store = await Store.open(home);
  const rows = await store.memories.rows();
  for (const [at, { kind, text, topic = '' }] of memories.entries()) {
    const record = { worked: Number(kind === 'experience'), failed: 0 };
    const source = { author: 'model', conversation: 'earlier', at: 0 };
    await rows.put({ id: String(at), kind, scope, topic, text, detail: {}, ...record, ...source });
  }
  await store.close();
}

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

function reportFirst(home, size) {
  const once = () =>
    Number(
      execFileSync(process.execPath, ['--no-warnings', import.meta.filename, '--first', home]),
    );
  report(
    `among ${size}: the first recall of a process, from source`,
    median([once(), once(), once()]),
  );
}

async function measure(file) {
  const cases = readFileSync(file, 'utf8').split('\n').filter(Boolean).map(JSON.parse);
  const wanted = [...new Map(cases.map((each) => [each.text, each])).values()];
  const idOf = ({ text }) => String(wanted.findIndex((each) => each.text === text));
  const home = scratchFolder();
  await fill(home, [...wanted, ...crowd(MEMORIES - wanted.length)]);
  const engine = await open(home);
  await engine.recall('Index the memories.');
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
  reportFirst(home, MEMORIES);
}

async function measureFew(size) {
  const home = scratchFolder();
  await fill(home, crowd(size));
  const engine = await open(home);
  if (size > 0) await reportUnrelated(engine, size);
  await engine.close();
  reportFirst(home, size);
}

const [argument, home] = process.argv.slice(2);
if (argument === '--first') {
  const engine = await open(home);
  console.log((await engine.recall('Why is the disk of the billing host full?')).ms);
  await engine.close();
} else {
  await measure(argument ?? join(import.meta.dirname, 'memory-requests.jsonl'));
  for (const size of [100, 0]) await measureFew(size);
}
