// The list and the search among 10,000 conversations in English and Chinese. Their words are drawn
// by Zipf's law from the project's docs, 50,000 made-up identifiers and 3,000 Chinese characters.
import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { Store } from '../src/engine/store/store.ts';
import { benchEngine } from './engine.ts';
import { report, timed } from './measure.ts';

const CONVERSATIONS = 10_000;

let seed = 1;
const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
const zipf = (list) => list[Math.floor(list.length ** random()) - 1];
const any = (list) => list[Math.floor(random() * list.length)];
const many = (count, make) => Array.from({ length: count }, make);

const pages = readdirSync('docs').filter((name) => name.endsWith('.md'));
const docs = pages.map((name) => readFileSync(join('docs', name), 'utf8')).join();
const english = [...Map.groupBy(docs.match(/\b[a-z]+\b/g), (word) => word)]
  .sort((a, b) => b[1].length - a[1].length)
  .map(([word]) => word);
const identifiers = many(
  50_000,
  () => any(english) + any(english).replace(/./, (c) => c.toUpperCase()),
);
const characters = many(3000, (_, n) => String.fromCharCode(0x4e00 + n * 6));
const chinese = many(20_000, (_, n) => zipf(characters) + (n % 5 ? zipf(characters) : ''));

const path = () => `src/${zipf(english)}/${zipf(identifiers)}.ts`;
const code = () => `\`${zipf(identifiers)}()\``;

function prose(words, isChinese) {
  const sentence = () =>
    isChinese
      ? `${many(10, () => zipf(chinese)).join('')} ${code()}。`
      : `${many(10, () => zipf(english)).join(' ')} ${code()}.`;
  return many(words / 10, sentence).join(' ');
}

function turnEvents(isChinese) {
  const total = { input: 0, output: 0, cached: 0 };
  const rating = { level: 'safe', reason: { code: 'shows-plan' } };
  const calls = many(3, () => ({ id: randomUUID(), name: 'read_file', arguments: '{}' }));
  return [
    { type: 'user', text: prose(30, isChinese) },
    { type: 'round', model: 'model' },
    { type: 'reply', calls, total },
    ...calls.flatMap(({ id: call }) => [
      { type: 'rated', call, target: path(), rating, decision: 'run', by: 'balanced' },
      { type: 'result', call, success: true, message: 'a line of a file\n'.repeat(60) },
    ]),
    { type: 'round', model: 'model' },
    { type: 'text', text: prose(200, isChinese) },
    { type: 'reply', calls: [], total },
    { type: 'done', reason: 'finished' },
  ];
}

const { conversations, home, folder, turn, close } = await benchEngine();
const store = await Store.open(home);
const ids = many(CONVERSATIONS, () => randomUUID());
for (const [n, id] of ids.entries()) {
  const isChinese = n % 3 === 0;
  // Mostly a few turns, and one in a hundred has fifty.
  const turns = n % 100 === 1 ? 50 : 1 + Math.floor(random() * 5);
  const bodies = many(turns, () => turnEvents(isChinese)).flat();
  if (n === 0) bodies[0].text += ' zyzzyva 鑫淼';
  await store.create(id, n % 2 ? '/elsewhere' : folder, prose(10, isChinese));
  const lease = await store.takeLease(id);
  await store.append(
    lease,
    bodies.map((body, index) => ({ seq: index + 1, at: Date.now(), ...body })),
  );
  await store.releaseLease(lease);
}

const megabytes = () => statSync(join(home, 'belay.db')).size / 1e6;
const history = await conversations.history();
report('the store', megabytes(), 'MB');
const delays = monitorEventLoopDelay();
delays.enable();
report(
  'index them all, as once after an upgrade',
  (await timed(() => history.tidy(), 1)) / 1000,
  's',
);
delays.disable();
report('longest that this holds up the host', delays.max / 1e6);
report('the store with its index', megabytes(), 'MB');

report('apply the limits, as hourly after a run', await timed(() => history.applyLimits(), 1));
report('list 50 of this workspace', await timed(() => conversations.list({ limit: 50 })));
report('list 50 of all', await timed(() => conversations.list({ all: true, limit: 50 })));
report('earlier prompts', await timed(() => history.prompts()));

const search = (query, all = true) => history.search(query, { all, limit: 50 });
for (const [kind, query] of Object.entries({
  'the commonest word': english[0],
  'one letter': 's',
  'a common prefix': 'con',
  'three common words': 'the command file',
  'a rare word': 'zyzzyva',
  'an absent word': 'xylophone',
  'an identifier': identifiers[300],
  'a path': 'src/file',
  'the commonest Chinese character': characters[0],
  'a common Chinese word': chinese[1],
  'a rare Chinese word': '鑫淼',
  'four Chinese characters': chinese[11] + chinese[12],
  'common words that never meet': 'the.the',
})) {
  const hits = (await search(query)).length;
  report(`search all for ${kind} (${hits} hits)`, await timed(() => search(query)));
}
report('search this workspace for a rare word', await timed(() => search('zyzzyva', false)));

for (const [id, turns] of [
  [ids[2], 'a few'],
  [ids[1], 'fifty'],
]) {
  await turn(id, [{ text: 'Yes.' }]);
  report(`first search after a turn in one of ${turns} turns`, await timed(() => search('yes'), 1));
  await turn(id, [{ text: 'Indeed.' }]);
  report(
    'index it when the list opens',
    await timed(() => history.prepareSearch({ all: true }), 1),
  );
  report('first search in that list', await timed(() => search('indeed'), 1));
  report('delete it', await timed(() => conversations.delete(id), 1));
}

await Promise.all([close(), store.close()]);
