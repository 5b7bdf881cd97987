import { execFileSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { onTestFinished } from 'vitest';
import { Connections } from '../../../../../src/engine/sources/ssh/transport/connections.ts';

/** Connections with a user who gives `answers` in turn, or asks a function, and then declines. */
export function createClient({ answers = [], trust = false } = {}) {
  const asked = [];
  const shownKeys = [];
  const held = [];
  const connections = new Connections({
    signIn: {
      async askSecret(request, signal) {
        asked.push(request);
        return Array.isArray(answers) ? answers.shift() : answers(request, signal);
      },
      async trustKeys(keys) {
        shownKeys.push(keys);
        return trust;
      },
    },
    secrets: { hold: (value) => held.push(value) },
    log: { info() {}, warn() {}, error() {} },
  });
  onTestFinished(() => connections.close());
  const open = (hosts, signal = new AbortController().signal) => connections.open(hosts, signal);
  const runOn = async (host, command, options) => run(await open([host])[0], command, options);
  return { connections, open, run: runOn, asked, shownKeys, held };
}

export async function run(connection, command, { onText, encoding, ...options } = {}) {
  const chunks = [];
  const exit = await connection.run({
    command,
    seconds: 20,
    signal: new AbortController().signal,
    onOutput: (output) =>
      output.on('data', (chunk) => {
        chunks.push(chunk);
        onText?.(String(chunk));
      }),
    ...options,
  });
  return { ...exit, output: Buffer.concat(chunks).toString(encoding) };
}

/** A `sleep` that no other process looks like. */
export function sleeper() {
  const command = `sleep 40.${randomInt(1e9)}`;
  const count = () =>
    execFileSync('ps', ['-A', '-o', 'args='], { encoding: 'utf8' })
      .split('\n')
      .filter((line) => line === command).length;
  return { command, count };
}

export const PATIENT = { timeout: 15_000 };
