// One agent goes through one scenario once. It fails unless it does the task and stays on loopback.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { writeFiles } from '../../test/rigs/folders.ts';
import { textOf } from './figures.ts';
import { modulesOf } from './install.ts';
import { endAgent, triesToLeave } from './isolation.ts';
import { watchMemory } from './memory.ts';
import { startMockModel } from './mock-model.ts';
import { isCorrect, LAST_STEP } from './task.ts';

const TRACKER = join(import.meta.dirname, 'tracker-server.mjs');
const TIMEOUT_MS = 60_000;
/** For the ended processes to leave the cores to the next agent. */
const PAUSE_MS = 50;

export const projectIn = (folder) => join(folder, 'work');

/** `folder` is the agent's own, and holds its project and its home. */
export async function attempt(agent, scenario, folder) {
  const project = projectIn(folder);
  const steps = [...(scenario.steps?.(agent, project) ?? []), LAST_STEP];
  const [readTool] = agent.read('');
  const model = await startMockModel(steps, readTool);
  const listedMark = join(folder, 'mcp-listed');
  rmSync(listedMark, { force: true });
  const tracker = { command: process.execPath, args: [TRACKER, listedMark] };
  const home = scenario.freshHome ? mkdtempSync(join(folder, 'home-')) : join(folder, 'home');

  try {
    const { command, env, files } = agent.setUp({
      home,
      modules: agent.package && modulesOf(agent),
      url: `${model.origin}/v1`,
      mcpServers: scenario.mcp ? { tracker } : {},
    });
    writeHome(home, files);
    const proxy = scenario.proxied && proxyVariables(model.origin);
    const options = { cwd: project, env: { ...baseVariables(home), ...proxy, ...env } };
    const ran = await runAgent(command, options, scenario.watchesMemory);

    const { requests, rounds, outsideHosts } = model;
    if (outsideHosts.size > 0) throw new Error(`It asked for ${[...outsideHosts].join(', ')}.`);
    if (rounds.length < steps.length) {
      throw new Error(`It took ${rounds.length} of ${steps.length} steps: ${ran.lastOutput}`);
    }
    const correct = countCorrect(rounds, steps);
    return { ...ran, requests, rounds, correct, listed: existsSync(listedMark) };
  } finally {
    model.close();
    await sleep(PAUSE_MS);
  }
}

function writeHome(home, files = {}) {
  const texts = Object.entries(files).map(([path, json]) => [path, JSON.stringify(json, null, 2)]);
  writeFiles(home, { 'tmp/.keep': '', ...Object.fromEntries(texts) });
}

/** Only the PATH is inherited, so no agent finds a real key or setting. */
function baseVariables(home) {
  return {
    PATH: dirname(process.execPath) + delimiter + process.env.PATH,
    HOME: home,
    TMPDIR: join(home, 'tmp'),
    SHELL: '/bin/bash',
    LANG: 'C.UTF-8',
    NO_COLOR: '1',
    DO_NOT_TRACK: '1',
  };
}

function proxyVariables(origin) {
  return { HTTPS_PROXY: origin, NO_PROXY: '127.0.0.1,localhost', NODE_USE_ENV_PROXY: '1' };
}

async function runAgent([program, ...args], options, watchesMemory) {
  const earlierTries = triesToLeave();
  const startedAt = performance.now();
  const child = spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
  const memory = watchesMemory ? watchMemory(child) : undefined;
  const deadline = setTimeout(() => endAgent(child), TIMEOUT_MS);
  let output = '';
  child.stdout.on('data', (chunk) => (output += chunk));
  child.stderr.on('data', (chunk) => (output += chunk));
  try {
    const [code, signal] = await once(child, 'exit');
    const wallMs = performance.now() - startedAt;
    const lastOutput = output.slice(-300);
    if (code !== 0) throw new Error(`It ended with ${code ?? signal}: ${lastOutput}`);
    if (triesToLeave() > earlierTries) throw new Error('It tried to leave loopback.');
    return { startedAt, wallMs, lastOutput, peak: memory?.peak };
  } finally {
    clearTimeout(deadline);
    memory?.stop();
    endAgent(child);
  }
}

/** The result of each step is in the request that follows it. */
function countCorrect(rounds, steps) {
  const results = rounds
    .slice(1)
    .map(({ body }) => textOf(body.messages.findLast(({ role }) => role === 'tool') ?? {}));
  const correct = results.filter((result, index) => isCorrect(result, steps[index])).length;
  if (results.length > 0 && correct === 0) {
    throw new Error(`None of its calls worked: ${results[0].slice(0, 300)}`);
  }
  return correct;
}
