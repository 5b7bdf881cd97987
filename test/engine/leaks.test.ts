// What has ended is freed. A window or a team's server lives for weeks.
import { getEventListeners } from 'node:events';
import { ClientRequest } from 'node:http';
import { queryObjects } from 'node:v8';
import { expect, onTestFinished, test } from 'vitest';
import { httpFetch } from '../../src/engine/http-fetch.ts';
import { Secrets } from '../../src/engine/safety/secrets/secrets.ts';
import { anySignal, withAnySignal } from '../../src/engine/signals.ts';
import { RunningCommand } from '../../src/engine/sources/shell/background/command.ts';
import { Journal } from '../../src/engine/store/journal.ts';
import { unlessAborted } from '../../src/engine/waiting.ts';
import { PICKED, startWithAgent } from '../rigs/agents.ts';
import { command, startEngine } from '../rigs/engine.ts';
import { tempFolder } from '../rigs/folders.ts';
import { freePort } from '../rigs/ports.ts';
import { MODEL, startScriptedModel } from '../rigs/scripted-model.ts';
import { startHosts } from '../rigs/sshd.ts';
import { startAcp } from '../server/acp/rig.ts';
import { withUser } from './memory/rig.ts';
import { script, scriptRig } from './sources/scripts/rig.ts';
import { createClient } from './sources/ssh/transport/client.ts';

const NEVER = new Promise(() => {});
const listenersOf = (signal) => getEventListeners(signal, 'abort');
const send = httpFetch({ beginMs: 60_000, silenceMs: 60_000 });

async function leave({ body }) {
  const reader = body.getReader();
  await reader.read();
  await reader.cancel();
}

/** How many more of these kinds are alive after some repetitions, for each of them. */
async function keptByEach(kinds, work, times = 20) {
  // It collects the garbage first.
  const alive = () => kinds.reduce((sum, kind) => sum + queryObjects(kind), 0);
  await work();
  const before = alive();
  for (let time = 0; time < times; time++) await work();
  return (alive() - before) / times;
}

test('a turn that has ended and been learned from keeps neither its requests nor its log', async () => {
  const engine = await startEngine();
  const { work } = await withUser(engine, engine.model);
  const turn = () => work('Build it', [command('make')]);
  expect(await keptByEach([ClientRequest, Journal], turn)).toBeLessThan(0.5);
});

test('a command over SSH leaves nothing with the connections', async () => {
  await startHosts(['a']);
  const client = createClient();
  expect(await keptByEach([AbortController], () => client.run('a', 'true'), 5)).toBeLessThan(1);
});

test('a prompt of an editor leaves nothing with its session', async () => {
  const { session, model } = await startAcp();
  function prompt() {
    model.script({ text: 'Hi.' });
    return session.prompt('Hello');
  }
  expect(await keptByEach([AbortController], prompt)).toBeLessThan(1);
});

test('a prompt to an outside agent leaves no wait with its process', async () => {
  const { chat, belay } = await startWithAgent();
  const prompt = () => chat.turn('Hello', PICKED).then(() => belay.memories.idle());
  // Vitest keeps one for each `expect.poll`.
  expect(await keptByEach([Promise], prompt)).toBeLessThan(2);
});

test('nor does a call of a script', async () => {
  const { call } = scriptRig({ 'one.mjs': script('one', 'return 1;') });
  expect(await keptByEach([Promise], () => call('one'), 50)).toBeLessThan(0.5);
});

test('nor a wait for a background command', async () => {
  const launch = { command: 'sleep 60', cwd: tempFolder(), environment: process.env };
  const running = new RunningCommand('chat', launch, new Secrets('salt'));
  onTestFinished(() => running.stop());
  const wait = () => running.waitFor('ready', 1, new AbortController().signal);
  expect(await keptByEach([Promise], wait, 50)).toBeLessThan(0.5);
});

test('of a token that is renewed, the last ten stay masked, and those in use elsewhere', () => {
  const secrets = new Secrets('salt');
  const tokens = Array.from({ length: 12 }, (_, n) => `plain words ${n} here`);
  secrets.holdRenewed('other', tokens[0]);
  for (const token of tokens) secrets.holdRenewed('renewed', token);
  expect(tokens.filter((token) => secrets.of('ann').mask(token) === token)).toEqual([tokens[1]]);
});

test('a joined signal takes the first reason, and then leaves its other sources', () => {
  const [first, second] = [new AbortController(), new AbortController()];
  const joined = anySignal([first.signal, undefined, second.signal]);
  expect(joined.aborted).toBe(false);
  second.abort('Stop');
  expect([joined.reason, anySignal([first.signal, second.signal]).reason]).toEqual([
    'Stop',
    'Stop',
  ]);
  expect(listenersOf(first.signal)).toEqual([]);
});

test('one that is joined for some work leaves them when that fails', async () => {
  const { signal } = new AbortController();
  await expect(withAnySignal([signal], () => Promise.reject(new Error('No')))).rejects.toThrow(
    'No',
  );
  expect(listenersOf(signal)).toEqual([]);
});

test.each([
  ['is read to its end', { text: 'Hi.' }, (response) => response.text()],
  ['is left midway', { text: 'Hi.', hold: NEVER }, leave],
  ['breaks off', { text: 'Hi.', cut: true }, (response) => response.text().catch(() => {})],
])('a request whose answer %s leaves no listener on its signal', async (_, reply, use) => {
  const model = await startScriptedModel();
  onTestFinished(model.close);
  model.script(reply);
  const { signal } = new AbortController();
  const body = JSON.stringify({ model: MODEL, messages: [{ role: 'user', content: 'hi' }] });
  await use(await send(`${model.url}/chat/completions`, { method: 'POST', body, signal }));
  expect(model.refusals).toEqual([]);
  await expect.poll(() => listenersOf(signal)).toEqual([]);
});

test('nor does one that finds no server, and one that is given up already is not sent', async () => {
  const { signal } = new AbortController();
  const url = `http://127.0.0.1:${await freePort()}`;
  await expect(send(url, { signal })).rejects.toThrow('ECONNREFUSED');
  await expect.poll(() => listenersOf(signal)).toEqual([]);
  await expect(send(url, { signal: AbortSignal.abort(new Error('Stop')) })).rejects.toThrow('Stop');
});

test('a wait that is given up leaves no listener, though its work never ends', async () => {
  const stop = new AbortController();
  const waiting = unlessAborted(NEVER, stop.signal);
  stop.abort(new Error('Stop'));
  await expect(waiting).rejects.toThrow('Stop');
  expect(listenersOf(stop.signal)).toEqual([]);
});
