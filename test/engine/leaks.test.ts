// What has ended is freed. A window or a team's server lives for weeks.
import { getEventListeners } from 'node:events';
import { ClientRequest } from 'node:http';
import { queryObjects } from 'node:v8';
import { expect, onTestFinished, test } from 'vitest';
import { httpFetch } from '../../src/engine/http-fetch.ts';
import { Journal } from '../../src/engine/store/journal.ts';
import { unlessAborted } from '../../src/engine/waiting.ts';
import { startEngine } from '../rigs/engine.ts';
import { freePort } from '../rigs/ports.ts';
import { MODEL, startScriptedModel } from '../rigs/scripted-model.ts';

const NEVER = new Promise(() => {});
const listenersOf = (signal) => getEventListeners(signal, 'abort');
const send = httpFetch({ beginMs: 60_000, silenceMs: 60_000 });

async function leave({ body }) {
  const reader = body.getReader();
  await reader.read();
  await reader.cancel();
}

test('a turn that has ended keeps neither its requests nor its copy of the conversation', async () => {
  const { chat, model } = await startEngine({ files: { 'a.txt': 'one' } });
  // It collects the garbage first.
  const alive = () => queryObjects(ClientRequest) + queryObjects(Journal);
  const before = alive();
  for (let turn = 0; turn < 20; turn++) {
    model.script({ calls: [['read_file', { path: 'a.txt' }]] }, { text: 'Read.' });
    await chat.turn(`read it, time ${turn}`);
  }
  expect(alive() - before).toBeLessThan(10);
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
