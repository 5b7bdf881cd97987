// Scores a real model on the tasks in eval/: the configured one, or else a small one under Ollama.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../bench/measure.ts';
import { attempt, TASKS } from '../../eval/attempt.ts';
import { HOST } from '../../eval/server-tasks.ts';
import { belayHome, loadConfig } from '../../src/engine/config/load.ts';
import { modelSettings } from '../../src/engine/config/model-schema.ts';
import { startOllama } from '../../test/rigs/ollama.ts';
import { launchHosts } from '../../test/rigs/sshd.ts';
import { giveUp } from '../programs.mjs';

const LOGS = join('test-results', 'eval');
/** A small model that has lost its way stays lost, and on a CPU that takes hours. */
const SMALL_MODEL_LIMITS = { maxRounds: 4, maxOutputTokens: 160, contextTokens: 8192 };

/** Of the user's config, only what names the model. */
async function modelToScore() {
  const config = loadConfig({ home: belayHome(), folders: [], log: console });
  if (!config.model) return { ...(await startOllama()), ...SMALL_MODEL_LIMITS };
  return Object.fromEntries(Object.keys(modelSettings).map((key) => [key, config[key]]));
}

function printRow(name, ...scores) {
  const cells = scores.flatMap(({ passed, rounds, tokens }) => [Number(passed), rounds, tokens]);
  printCells(name, [...cells, scores.at(-1).recalled]);
}

function printCells(name, cells) {
  console.log(name.padEnd(32) + cells.map((cell) => String(cell).padStart(9)).join(''));
}

function totalOf(scores) {
  const sum = (key) => [key, scores.reduce((total, score) => total + Number(score[key]), 0)];
  return Object.fromEntries(['passed', 'rounds', 'tokens', 'recalled'].map(sum));
}

const words = process.argv.slice(2);
const tasks = TASKS.filter(({ name }) => words.every((word) => name.includes(word)));
if (tasks.length === 0) {
  giveUp(`No task has these words in its name:\n${TASKS.map(({ name }) => name).join('\n')}`);
}
const settings = await modelToScore();
process.env.HOME = scratchFolder();
const [host] = await launchHosts([HOST]);
// The same folders for all tasks, so that a local server can reuse the start of the prompt.
const places = { workspace: scratchFolder(), hostFolder: host.folder, settings };
const without = [];
const withMemory = [];

mkdirSync(LOGS, { recursive: true });
console.log(`${settings.model.padEnd(35)}${'without memory'.padEnd(27)}with memory`);
printCells('', ['passed', 'rounds', 'tokens', 'passed', 'rounds', 'tokens', 'recalled']);
try {
  for (const { name, versions } of tasks) {
    const place = { ...places, home: scratchFolder() };
    const first = await attempt(versions[0], { ...place, learns: true });
    const second = await attempt(versions[1], place);
    without.push(first);
    withMemory.push(second);
    printRow(name, first, second);
    writeFileSync(join(LOGS, `${name}.json`), JSON.stringify([first, second], null, 2));
  }
  printRow(`all ${tasks.length}`, totalOf(without), totalOf(withMemory));
} finally {
  await host.stop();
}
