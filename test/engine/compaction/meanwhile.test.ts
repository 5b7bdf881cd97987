// What can happen while a summary is being made.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { never, startEngine } from '../../rigs/engine.ts';
import { asksForSummary, scriptLongTask } from '../../rigs/long-task.ts';
import { failure, MODEL, startScriptedModel } from '../../rigs/scripted-model.ts';

const DONE = { text: 'Done.' };
const SUMMARY = { text: 'The port is 8080.' };
const sent = (model) => JSON.stringify(model.requests.at(-1));

/** The next message brings a summary about. */
async function beforeSummary({ settings, ...options } = {}) {
  const engine = await startEngine({
    settings: { maxHistoryMessages: 6, ...settings },
    ...options,
  });
  scriptLongTask(engine.model, [DONE, DONE, DONE]);
  for (const text of ['One.', 'Two.', 'Three.']) await engine.chat.turn(text);
  engine.model.clear();
  return engine;
}

test.each([
  ['no-balance', failure(402, 'Insufficient Balance')],
  ['rate-limit', failure(429, 'Tomorrow.', { 'retry-after': '86400' })],
])('%s, which is no fault of the summary, ends the turn and loses nothing', async (code, fault) => {
  const { chat, model } = await beforeSummary();
  model.script(fault, fault);
  expect(await chat.turn('Four.')).toMatchObject({ problem: { code } });
  expect(chat.all('compaction')).toEqual([]);
  scriptLongTask(model, [DONE], SUMMARY);
  await chat.continue();
  await chat.next('done');
  expect(sent(model)).toContain(SUMMARY.text);
});

test('a passing fault is tried again as often as in a round, and shown', async () => {
  const { chat, model } = await beforeSummary();
  const busy = failure(503, 'Busy.', { 'retry-after-ms': '1' });
  model.script(busy, busy, busy, SUMMARY, DONE);
  await chat.turn('Four.');
  expect([chat.all('retry').length, sent(model).includes(SUMMARY.text)]).toEqual([3, true]);
});

test.each(['Stop', 'a reload'])('after %s the turn goes on with one summary', async (cause) => {
  const { chat, model, belay, openWindow } = await beforeSummary();
  model.script({ wait: never }, SUMMARY, DONE);
  await chat.send('Four.');
  await expect.poll(() => model.requests.some(asksForSummary)).toBe(true);
  await (cause === 'Stop' ? chat.stop().then(() => chat.next('done')) : belay.close());
  const again = await (await openWindow()).open(chat.id);
  await (cause === 'Stop' ? again.continue() : again.resume());
  await again.next('compaction');
  expect(await again.next('done')).toMatchObject({ reason: 'finished' });
  expect(sent(model)).toMatch(/The port is 8080.*Four\./);
});

test.each([
  ['a summary', [SUMMARY]],
  ['the wait before a retry', [SUMMARY, failure(429, 'Wait.', { 'retry-after-ms': '1' })]],
])('a model that is picked during %s gets the next request', async (_, replies) => {
  const other = await startScriptedModel();
  const models = { other: { baseUrl: other.url, model: MODEL } };
  const { chat, model, conversations } = await beforeSummary({ settings: { models } });
  const picking = () =>
    conversations.choose(chat.id, { model: 'other' }).then(() => replies.at(-1));
  model.script(...replies.slice(0, -1), picking, DONE);
  other.script(DONE);
  await chat.turn('Four.');
  other.close();
  expect([model.requests.length, other.requests.length]).toEqual([3 + replies.length, 1]);
});

test('a summary that uses the rest of the budget is followed by a pause', async () => {
  const { chat, model } = await beforeSummary({ settings: { budget: { tokens: 50_000 } } });
  model.script({ ...SUMMARY, usage: { prompt_tokens: 50_000 } }, DONE);
  expect(await chat.turn('Four.')).toMatchObject({ reason: 'budget' });
  expect(asksForSummary(model.requests.at(-1))).toBe(true);
});

test('in JSON mode, a message during it does not make an earlier reply the answer', async () => {
  const files = { 'a.json': JSON.stringify({ node: { text: 'word '.repeat(1600) } }) };
  const { chat, model, folder } = await startEngine({ files, settings: { contextTokens: 8192 } });
  model.script({ text: 'word '.repeat(2400) }, { text: '```json\n{"stale":true}\n```' });
  for (const text of ['One.', 'Two.']) await chat.turn(text);
  model.script(() => chat.send('Never mind.').then(() => SUMMARY), DONE);
  await chat.send('Change it.', { json: { file: join(folder, 'a.json'), path: ['node'] } });
  await expect.poll(() => chat.all('reply')).toHaveLength(3);
  expect(model.requests.filter(asksForSummary)).toHaveLength(1);
  expect(chat.all('reply').filter(({ own }) => own)).toEqual([]);
});

test('a summary of a record that Ollama has cut is asked for again, from less', async () => {
  const { chat, model } = await startEngine({ settings: { provider: 'ollama' } });
  const long = { deltas: [{ content: 'Some of many words. '.repeat(1500) }] };
  const cut = { text: 'Half of it.', usage: { prompt_tokens: 4000 } };
  model.script(long, DONE, cut, SUMMARY);
  for (const text of ['One.', 'Two.', '/compact']) await chat.turn(text);
  expect(chat.all('compaction')).toMatchObject([{ summary: SUMMARY }]);
});
