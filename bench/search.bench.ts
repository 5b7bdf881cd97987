// search_files and list_files among 100,000 files, from the model's call to the recorded result,
// by turns with the same ripgrep on its own. It fails if a search takes over 1.3 times as long.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { rgPath } from '@vscode/ripgrep';
import { writeFiles } from '../test/rigs/folders.ts';
import { benchEngine } from './engine.ts';
import { median, report, timed } from './measure.ts';
import { expectIn } from './sizes/compare.ts';
import { source } from './sizes/texts.ts';

const FILES = 100_000;
const RUNS = 3;
const LIMIT = 1.3;

const { conversations, folder, turn, close } = await benchEngine();

const text = source(20);
for (let n = 0; n < FILES; n++) {
  const marks = [n % 20_000 === 0 && 'quokka 鑫淼', n % 20 === 0 && 'TODO: tidy up'];
  const path = join('packages', `模块 ${n % 50}`, 'src', `area-${Math.floor(n / 500)}`, `${n}.ts`);
  writeFiles(folder, { [path]: `${text}// ${marks.filter(Boolean).join(' ')}\r\n` });
}
writeFiles(folder, { '.git/HEAD': '', '.gitignore': 'node_modules/\n*.log\n' });

/** Its output is read and dropped. */
async function bare(args) {
  const child = spawn(rgPath, args, { cwd: folder, stdio: ['ignore', 'pipe', 'inherit'] });
  child.stdout.resume();
  await once(child, 'close');
}

async function throughBelay(call, shows) {
  const events = await turn(conversations.newId(), [{ calls: [call] }, { text: 'Done.' }]);
  const [reply, result] = ['reply', 'result'].map((kind) =>
    events.find(({ type }) => type === kind),
  );
  expectIn(result.message, shows);
  return result.at - reply.at;
}

/** Resolves to the ratio. */
async function race(label, call, shows, args) {
  const [own, ripgreps] = [[], []];
  for (let run = 0; run < RUNS; run++) {
    own.push(await throughBelay(call, shows));
    ripgreps.push(await timed(() => bare(args), 1));
  }
  const ratio = median(own) / median(ripgreps);
  report(label, median(own));
  report('  bare ripgrep', median(ripgreps));
  report('  ratio', ratio, '');
  return ratio;
}

for (const [label, pattern, shows] of [
  ['a rare word', 'quokka', '/80000.ts'],
  ['an absent word', 'xylophone', 'No matches'],
  ['a word in 5,000 files', 'TODO', '5000 matches'],
  ['a word in every file', 'total7 ', 'over 10000 matches'],
  ['a rare Chinese word', '鑫淼', '/80000.ts'],
]) {
  const call = ['search_files', { pattern }];
  const ratio = await race(`search for ${label}`, call, shows, ['--line-number', pattern]);
  if (ratio > LIMIT) process.exitCode = 1;
}
await race('list them', ['list_files', {}], `of ${FILES + 1} files`, ['--files']);

await close();
