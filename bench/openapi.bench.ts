// Real API descriptions: how fast they load, what they cost a request, and how well tools are found.
//   npm run bench openapi SPEC [REQUESTS.jsonl...]   a line is {"request", "operationId"}
//   npm run bench openapi FOLDER                     checks each spec against operation-counts.json
import { execFile } from 'node:child_process';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { getEncoding } from 'js-tiktoken';
import { declare } from '../src/engine/tools/arguments.ts';
import { faultIn } from '../test/rigs/request-rules.ts';
import { MODEL } from '../test/rigs/scripted-model.ts';
import { benchEngine } from './engine.ts';
import { median, report, scratchFolder, timed } from './measure.ts';

const [path, ...requestFiles] = process.argv.slice(2);
// Each engine has scratch folders to remove.
process.setMaxListeners(0);
const encoding = getEncoding('o200k_base');
const tokensOf = (text) => encoding.encode(text).length;
const DONE = { text: 'Done.' };
// Nothing is called there.
const entryFor = (spec) => ({ name: 'api', spec: resolve(spec), baseUrl: 'http://127.0.0.1:9' });

/** Each tool is put to the scripted model's rules, as if a request declared it. */
async function checkCount(spec, expected) {
  const { belay, model, conversations, turn, close } = await benchEngine({
    openapi: [entryFor(spec)],
  });
  await turn(conversations.newId(), [DONE]);
  const { tools, fault } = (await belay.inventory.sources()).find(({ kind }) => kind === 'api');
  const refusals = tools.flatMap(({ tool }) => {
    const declared = { function: { name: tool.name, parameters: declare(tool).inputSchema } };
    return faultIn({ tools: [declared], messages: [{ role: 'user', content: 'Task' }] }, {}) ?? [];
  });
  const names = new Set(tools.map(({ tool }) => tool.name));
  await close();
  if (names.size !== expected) throw new Error(`${spec} gives ${names.size} tools. ${fault ?? ''}`);
  if (refusals.length + model.refusals.length > 0) {
    throw new Error([...refusals, ...model.refusals].join('\n'));
  }
  report(`${basename(spec)}, all accepted`, names.size, 'tools');
}

/** Whole runs of the command line, with and without the API by turns. */
async function timeRuns(spec, model) {
  function runner(openapi) {
    const home = scratchFolder();
    writeFileSync(join(home, 'config.json'), JSON.stringify({ openapi }));
    const env = { ...process.env, BELAY_HOME: home, BELAY_BASE_URL: model.url, BELAY_MODEL: MODEL };
    return () => {
      model.script(DONE);
      const running = promisify(execFile)(
        process.execPath,
        [resolve('dist/cli.js'), 'run', 'Task'],
        { env, cwd: home },
      );
      running.child.stdin.end();
      return running;
    };
  }
  const sides = [[], [entryFor(spec)]].map((openapi) => ({ run: runner(openapi), times: [] }));
  const requests = [];
  for (let round = 0; round < 16; round++) {
    for (const { run, times } of sides) {
      times.push(await timed(run, 1));
      requests.push(JSON.stringify(model.requests.at(-1)));
    }
  }
  const [without, withApi] = sides.map(({ times }) => times);
  if (requests[1] === requests[0]) throw new Error('The request lacks the API.');
  report('the first request grows by', tokensOf(requests[1]) - tokensOf(requests[0]), 'tokens');
  report('belay run without it, the first time', without[0]);
  report('belay run with it, the first time', withApi[0]);
  report('belay run without it', median(without.slice(1)));
  report('belay run with it', median(withApi.slice(1)));
}

async function score(file, { conversations, turn }) {
  const lines = readFileSync(file, 'utf8')
    .split('\n')
    .filter((line) => line.trim());
  const results = [];
  for (const { request, operationId } of lines.map((line) => JSON.parse(line))) {
    const events = await turn(conversations.newId(), [
      { calls: [['find_tools', { query: request }]] },
      DONE,
    ]);
    const { success, message, ms } = events.find(({ type }) => type === 'result');
    const names = success ? message.split('\n').map((line) => JSON.parse(line).name) : [];
    const place = names.indexOf(operationId);
    if (place < 0) console.log(`  missed ${operationId}: ${request} (${names.join(', ')})`);
    results.push({ place, ms, tokens: tokensOf(message) });
  }
  const share = (within) =>
    (100 * results.filter(({ place }) => place >= 0 && place < within).length) / results.length;
  report(`${basename(file)}: of ${results.length} requests, in the top five`, share(5), '%');
  report('  first', share(1), '%');
  report('  an answer, median', median(results.map(({ tokens }) => tokens)), 'tokens');
  report('  an answer, at most', Math.max(...results.map(({ tokens }) => tokens)), 'tokens');
  report('  the first search', results[0].ms);
  report('  a search, median', median(results.map(({ ms }) => ms)));
}

if (!path) {
  console.log('  Skipped. Give it a spec, or a folder of them.');
} else if (statSync(path).isDirectory()) {
  const counts = JSON.parse(readFileSync(join(path, 'operation-counts.json'), 'utf8'));
  for (const [name, count] of Object.entries(counts)) await checkCount(join(path, name), count);
} else {
  const engine = await benchEngine({ openapi: [entryFor(path)] });
  if (requestFiles.length === 0) await timeRuns(path, engine.model);
  for (const file of requestFiles) await score(file, engine);
  await engine.close();
}
