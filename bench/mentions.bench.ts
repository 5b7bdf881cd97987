// What `@` completes among 100,000 files on disk. No single answer should take over 50 ms.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { rgPath } from '@vscode/ripgrep';
import { createBelay } from '../src/belay.ts';
import { reportAgainst } from './editor/target.ts';
import { median, report, scratchFolder, timed } from './measure.ts';

const FILES = 100_000;
const FILES_PER_FOLDER = 10;
const LIMIT_MS = 50;
const WORDS = `account admin api auth billing button cache card client config controller data editor
  event form handler helper index invoice layout list model order page payment profile report route
  search server service session settings store table test user util view 订单 用户 文档`.split(
  /\s+/,
);
const ENDINGS = ['.ts', '.tsx', '.test.ts', '.java', '.json', '.md', '.css'];
const DEEP = 'packages/billing/src/main/java/com/example/invoice/QuarterlyTaxReportController.java';

/** A query, and what must come first, if anything in particular. `null` is for no answer. */
const QUERIES = [
  ['e'],
  ['s'],
  [''],
  ['in'],
  ['eeeee'],
  ['packages/'],
  ['user card'],
  ['srcidx', 'src/index.ts'],
  ['qtrc', DEEP],
  ['quarttaxctl', DEEP],
  [DEEP, DEEP],
  ['packages/src/service/controller/settings.test.ts'],
  ['zzqqxx', null],
  ['packages/src/user/profile/zzz', null],
  ['订单'],
  ['a b/中文.ts', 'a b/中文.ts'],
];

let seed = 1;
const random = (count) => (seed = (seed * 48_271) % 2_147_483_647) % count;
const words = (count) => Array.from({ length: count }, () => WORDS[random(WORDS.length)]);
const capital = (word) => word[0].toUpperCase() + word.slice(1);

function fill(root) {
  const paths = new Set(['src/index.ts', 'a b/中文.ts', DEEP]);
  while (paths.size < FILES) {
    const folder = ['packages', ...words(1), 'src', ...words(1 + random(4))].join('/');
    for (let n = 0; n < FILES_PER_FOLDER && paths.size < FILES; n++) {
      const parts = words(1 + random(3));
      const name = random(2) ? parts.join('-') : parts.map(capital).join('');
      paths.add(`${folder}/${name}${ENDINGS[random(ENDINGS.length)]}`);
    }
  }
  for (const path of paths) {
    mkdirSync(join(root, path, '..'), { recursive: true });
    writeFileSync(join(root, path), '');
  }
  return [...paths].slice(-20).map((path) => join(root, path));
}

setFlagsFromString('--expose-gc');
function heapMb() {
  runInNewContext('gc')();
  return process.memoryUsage().heapUsed / 1e6;
}

const folder = scratchFolder();
const recent = fill(folder);
const belay = await createBelay({
  home: scratchFolder(),
  folders: () => [folder],
  ripgrep: async () => rgPath,
  log: console,
});
const { files } = await belay.mentions();

const before = heapMb();
report('first build', await timed(() => files.refresh(), 1));
report('memory of the index', heapMb() - before, 'MB');

for (const [query, best] of QUERIES) {
  const times = [];
  let found;
  for (let run = 0; run < 7; run++) {
    times.push(await timed(async () => (found = await files.find(query, { recent })), 1));
  }
  const first = found[0]?.label ?? null;
  const isRight = best === undefined ? first !== null : first === best;
  if (!isRight) console.log(`  WRONG: ${first}`);
  if (!isRight) process.exitCode = 1;
  const label = `"${query.slice(0, 30)}": median ${median(times).toFixed(1)} ms, slowest of 7`;
  reportAgainst(label, Math.max(...times), LIMIT_MS);
}

const delay = monitorEventLoopDelay({ resolution: 1 });
delay.enable();
report('refresh', await timed(() => files.refresh(), 3));
report('  longest pause of the event loop', delay.max / 1e6);
await belay.close();
