// The built command line is killed in the middle of a turn, and another Belay takes the turn up.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join, relative } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createBelay } from '../../src/belay.ts';
import { runTurn, UNATTENDED } from '../../src/engine/agent/one-turn.ts';
import { CLI } from '../rigs/cli.ts';
import { edit, read } from '../rigs/engine.ts';
import { tempFolder } from '../rigs/folders.ts';
import { MODEL, startScriptedModel } from '../rigs/scripted-model.ts';
import { draw, fraction, WHOLE } from './seeds.ts';

const KILLS = WHOLE ? 500 : 3;
const AT_ONCE = 4;
const PROMPT = 'Make the changes.';
const FLAGS = { safety: 'permissive' };

const FILLER = '一行不变的文字 and some more\n'.repeat(4000);
const OLD = { 'a.txt': 'a0\n', 'src/长 文件.txt': `b0\n${FILLER}b1\n`, 'c.txt': 'c0\r\n' };
const NEW = {
  'a.txt': 'a0 again\n',
  'src/长 文件.txt': `b0 again\n${FILLER}b1\n`,
  'c.txt': 'c0 again\r\n',
  'made/d.txt': 'd0\n',
};
/** Each edit would succeed a second time, and the file would show it. */
const again = (path, word) => edit(path, word, `${word} again`);
const ROUNDS = [
  { text: 'Reading.', calls: [read('a.txt'), read('c.txt')] },
  { text: 'One.', calls: [again('a.txt', 'a0')] },
  { calls: [again('src/长 文件.txt', 'b0'), again('c.txt', 'c0')] },
  { text: 'A new one.', calls: [['write_file', { path: 'made/d.txt', content: 'd0\n' }]] },
  { text: 'Done.' },
];

/** The model goes by what it is sent, and so never asks for a call twice. */
function nextRound({ messages }) {
  const played = messages.filter(({ tool_calls }) => tool_calls).length;
  return ROUNDS[played];
}

function filesIn(folder) {
  const entries = fs.readdirSync(folder, { recursive: true, withFileTypes: true });
  const paths = entries.filter((each) => each.isFile()).map((e) => join(e.parentPath, e.name));
  const pairs = paths.map((path) => [relative(folder, path), fs.readFileSync(path, 'utf8')]);
  return Object.fromEntries(pairs);
}

const strangersIn = (folder) => Object.keys(filesIn(folder)).filter((name) => !(name in NEW));

async function inProject(work) {
  const model = await startScriptedModel();
  model.script(...Array(20).fill(nextRound));
  const project = { model, folder: tempFolder(OLD), home: tempFolder() };
  try {
    return await work(project);
  } finally {
    model.close();
    for (const path of [project.folder, project.home]) fs.rmSync(path, { recursive: true });
  }
}

/** Calls `onStep` with each event that the turn prints, and resolves to the process's signal. */
async function runCli({ model, folder, home }, onStep, nodeOptions = []) {
  const env = { ...process.env, BELAY_HOME: home, BELAY_BASE_URL: model.url, BELAY_MODEL: MODEL };
  const args = [...nodeOptions, CLI, 'run', '--json', '--safety', FLAGS.safety, PROMPT];
  const stdio = ['ignore', 'pipe', 'inherit'];
  const child = spawn(process.execPath, args, { cwd: folder, env, stdio });
  createInterface(child.stdout).on('line', (line) => onStep(JSON.parse(line), child));
  const [, signal] = await once(child, 'close');
  return signal;
}

/** Text comes in pieces that vary with the machine's load, so it is no step. */
const isStep = ({ type }) => type !== 'text';

/** How long each step of an undisturbed turn lasts. */
async function rehearse(project) {
  const times = [];
  await runCli(project, (event) => isStep(event) && times.push(performance.now()));
  expect(filesIn(project.folder)).toEqual(NEW);
  return times.slice(1).map((time, step) => time - times[step]);
}

/** Resolves to the last event that the process printed, if the kill came in time. */
async function killDuring(project, step, ms) {
  const seen = [];
  const signal = await runCli(project, async (event, child) => {
    if (!isStep(event) || seen.push(event) !== step + 1) return;
    if (ms >= 1) await sleep(ms);
    child.kill('SIGKILL');
  });
  return signal ? seen.at(-1) : undefined;
}

function expectWholeFiles(folder) {
  const files = filesIn(folder);
  const mixed = Object.keys(NEW).filter((name) => ![OLD[name], NEW[name]].includes(files[name]));
  expect(mixed, 'files that are neither old nor new').toEqual([]);
}

/** Goes on by Continue or by a new message, and resolves to the whole log. */
async function takeUp({ model, folder, home }, text) {
  const settings = () => ({ baseUrl: model.url, model: MODEL });
  const belay = await createBelay({ home, folders: () => [folder], settings, flags: FLAGS });
  try {
    const { conversations } = belay;
    const [entry] = await conversations.list({ limit: 1 });
    if (!entry) expect(model.requests, 'requests of a message that was not stored').toEqual([]);
    const id = entry?.id ?? conversations.newId();
    const log = async () => {
      const { events, unfollow } = await conversations.follow(id, () => {});
      unfollow();
      return events;
    };
    const stored = await log();
    const isOpen = stored.length > 0 && !stored.some(({ type }) => type === 'done');
    const host = { onEvent() {}, ask: async () => UNATTENDED, signal: AbortSignal.timeout(50_000) };
    const ending = await runTurn(conversations, id, { text: isOpen ? text : PROMPT }, host);
    expect(ending.reason, JSON.stringify(ending)).toBe('finished');
    return await log();
  } finally {
    await belay.close();
  }
}

function expectSoundLog(events, files) {
  const callsOf = (kind) => events.filter(({ type }) => type === kind).map(({ call }) => call);
  const calls = events.flatMap((event) => (event.type === 'reply' ? event.calls : []));
  expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => index + 1));
  expect(callsOf('start')).toEqual([...new Set(callsOf('start'))]);
  expect(callsOf('result').sort()).toEqual(calls.map(({ id }) => id).sort());

  for (const call of calls.filter(({ name }) => name !== 'read_file')) {
    const { path } = JSON.parse(call.arguments);
    const result = events.find((event) => event.type === 'result' && event.call === call.id);
    if (result.cut === 'interrupted') continue;
    expect(files[path] === NEW[path], `${path}: ${result.message}`).toBe(result.success);
  }
}

async function killAndCheck(project, step, ms, text) {
  const last = await killDuring(project, step, ms);
  expectWholeFiles(project.folder);
  const wasWriting = strangersIn(project.folder).length > 0;
  const events = await takeUp(project, text);
  expect(project.model.refusals).toEqual([]);
  expectWholeFiles(project.folder);
  expect(strangersIn(project.folder)).toEqual([]);
  expectSoundLog(events, filesIn(project.folder));
  if (!last) return undefined;
  return wasWriting ? 'within a write' : `after ${last.type}`;
}

test('the draft that a kill leaves in the workspace goes when the turn is taken up', () =>
  inProject(async (project) => {
    await runCli(project, () => {}, ['--import', import.meta.resolve('./die-in-write.mjs')]);
    expect(strangersIn(project.folder)).toHaveLength(1);
    await takeUp(project, '');
    expect(strangersIn(project.folder)).toEqual([]);
  }));

test(`${KILLS} kills leave whole files, and a turn that goes on`, { timeout: 0 }, async () => {
  const lengths = await inProject(rehearse);
  const moment = fc.tuple(fc.nat(lengths.length - 1), fraction, fc.constantFrom('', 'Go on.'));
  // A kill that comes after the process has ended does not count.
  const moments = (await draw(moment, KILLS * 4)).entries();
  const places = {};
  let wanted = KILLS;

  async function lane() {
    while (wanted > 0) {
      wanted--;
      const [index, [step, part, text]] = moments.next().value;
      const check = (project) => killAndCheck(project, step, part * lengths[step], text);
      const place = await inProject(check).catch((error) => {
        expect.soft(error, `kill ${index}, in step ${step}`).toBeUndefined();
        return 'failed';
      });
      if (place) places[place] = (places[place] ?? 0) + 1;
      else wanted++;
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, lane));
  if (WHOLE) console.table(places);
});
