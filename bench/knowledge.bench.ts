// The knowledge server, as a client sees it over stdio: its speed on 10,000 pages, or its accuracy.
//   npm run bench knowledge
//   npm run bench knowledge DOCS QUESTIONS.jsonl...    lines of {query, lang, page}
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { SOFTWARE } from '../src/engine/ranking/thesaurus/software.ts';
import { CLI } from '../test/rigs/cli.ts';
import { writeFiles } from '../test/rigs/folders.ts';
import { median, report, scratchFolder, timed } from './measure.ts';

async function start(folder) {
  const args = [CLI, 'mcp', 'knowledge', folder];
  const transport = new StdioClientTransport({ command: process.execPath, args });
  const client = new Client({ name: 'bench', version: '1.0.0' });
  await client.connect(transport);
  await client.listTools();
  async function search(query) {
    const result = await client.callTool({ name: 'search_documentation', arguments: { query } });
    return result.structuredContent.results.map(({ path }) => path);
  }
  return { client, search, pid: transport.pid };
}

async function accuracy(folder, files) {
  const { client, search } = await start(folder);
  for (const file of files) {
    const lines = readFileSync(file, 'utf8').split('\n').filter(Boolean);
    const questions = lines.map((line) => JSON.parse(line));
    for (const [lang, asked] of Map.groupBy(questions, ({ lang }) => lang)) {
      const places = [];
      for (const { query, page } of asked) places.push((await search(query)).indexOf(page));
      for (const top of [1, 3]) {
        const hits = places.filter((place) => place >= 0 && place < top).length;
        const label = `${basename(file)}, ${lang}: in the top ${top}, ${hits} of ${asked.length}`;
        report(label, (100 * hits) / asked.length, '%');
      }
    }
  }
  await client.close();
}

let seed = 1;
const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
const between = (low, high) => low + Math.floor(random() * (high - low + 1));
const times = (count, make) => Array.from({ length: count }, make);
/** By Zipf's law, as words are used. */
const pick = (words) => words[Math.floor(words.length ** random()) - 1];

/** 60,000 words, of which the commonest have synonyms, since those cost a search most. */
function vocabulary(isOwn, invent) {
  const known = SOFTWARE.trim().split(/, |\n/).filter(isOwn);
  const shuffled = known.map((word) => [random(), word]).sort(([a], [b]) => a - b);
  return [...shuffled.map(([, word]) => word), ...times(60_000, invent)];
}

const letter = () => String.fromCharCode(between(97, 122));
const CHARACTERS = times(4000, (_, at) => String.fromCharCode(0x4e00 + at * 5));
const ENGLISH = vocabulary(
  (word) => word < '~',
  () => times(between(3, 10), letter).join(''),
);
const CHINESE = vocabulary(
  (word) => word > '~',
  () => times(between(1, 3), () => pick(CHARACTERS)).join(''),
);
const english = (count) => times(count, () => pick(ENGLISH)).join(' ');
const chinese = (count) => times(count, () => pick(CHINESE)).join('');

function page(phrase) {
  const sentence = () => `${phrase(between(4, 10))}, ${phrase(between(4, 10))}. `;
  const code = () => times(5, () => `  ${pick(ENGLISH)}_${pick(ENGLISH)}: '${english(2)}',\n`);
  const section = () =>
    `## ${phrase(3)}\n\n${times(between(2, 6), sentence).join('')}[${phrase(2)}](./other.md)\n\n` +
    (random() < 0.5
      ? `\`\`\`js\n${code().join('')}\`\`\`\n\n`
      : `- ${sentence()}\n- ${sentence()}\n\n`);
  const sections = times(between(2, 15), section).join('');
  return `---\ndescription: ${phrase(12)}\n---\n\n# ${phrase(3)}\n\n${sections}`;
}

async function speed(count) {
  const folder = scratchFolder();
  const pages = times(count, (_, at) => [
    `area-${at % 20}/topic-${at % 300}/page-${at}.md`,
    page(at % 2 ? chinese : english),
  ]);
  writeFiles(folder, Object.fromEntries(pages));
  const bytes = pages.reduce((sum, [, text]) => sum + Buffer.byteLength(text), 0);
  const say = (label, value, unit) => report(`${count} pages: ${label}`, value, unit);
  say('size', bytes / 1e6, 'MB');

  const started = performance.now();
  const { client, search, pid } = await start(folder);
  say('from start to the list of tools', performance.now() - started);
  await search('first');
  say('from start to the first result', performance.now() - started);
  for (const [name, phrase] of Object.entries({ English: english, Chinese: chinese })) {
    const taken = [];
    for (const query of times(200, () => phrase(8))) {
      taken.push(await timed(() => search(query), 1));
    }
    say(`search for 8 ${name} words, median`, median(taken));
    say(`search for 8 ${name} words, 95th percentile`, taken.sort((a, b) => a - b)[189]);
  }

  const saved = performance.now();
  writeFileSync(join(folder, 'new.md'), '# Quokkaquokka');
  while (!(await search('quokkaquokka')).includes('new.md'));
  say('from saving a page to finding it', performance.now() - saved);
  say('resident memory', execFileSync('ps', ['-o', 'rss=', '-p', String(pid)]) / 1000, 'MB');
  await client.close();
}

const [docs, ...questions] = process.argv.slice(2);
if (docs) await accuracy(docs, questions);
else await speed(10_000);
