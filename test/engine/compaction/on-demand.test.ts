import { expect, test } from 'vitest';
import { Transcript } from '../../../src/engine/conversation/transcript.ts';
import { lastMessage, never, read, startEngine } from '../../rigs/engine.ts';
import { asksForSummary } from '../../rigs/long-task.ts';
import { failure } from '../../rigs/scripted-model.ts';

const SUMMARY = { text: 'The port is 8080.' };
const sent = (model) => JSON.stringify(model.requests.at(-1).messages);
const rowsOf = ({ events }) =>
  new Transcript({ events, hasEarlier: false }).rows.filter(({ kind }) => kind === 'compaction');

async function afterOneTurn(options) {
  const engine = await startEngine({ files: { 'a.txt': 'port=8080\n' } });
  engine.model.script({ calls: [read('a.txt')] }, { text: 'It is 8080.' });
  await engine.chat.turn('Which port?', options);
  return engine;
}

test('/compact asks for a summary and nothing else, and the next message goes on from it', async () => {
  const { chat, model, conversations } = await afterOneTurn({ mode: 'plan' });
  model.script(SUMMARY, { text: 'Yes.' });
  expect(await chat.turn('/Compact the ports')).toMatchObject({ reason: 'finished' });
  expect(lastMessage(model).content).toMatch(/port=8080[^]*to keep: the ports$/);
  expect(chat.all('spent')[0].total.input).toBeGreaterThan(chat.all('reply')[1].total.input);
  expect(rowsOf(chat)).toMatchObject([{ compaction: { summary: SUMMARY } }]);

  await chat.turn('Sure?');
  expect(sent(model)).toMatch(/Which port\?.*The port is 8080.*Plan mode.*It is 8080.*Sure\?/);
  expect(sent(model)).not.toMatch(/port=8080|\/compact/i);
  expect((await conversations.get(chat.id)).title).toBe('Which port?');
  expect(await (await conversations.history()).markdown(chat.id)).toContain('port=8080');
});

test('a summary that arrives empty is paid for', async () => {
  const { chat, model } = await afterOneTurn();
  model.script({ usage: { prompt_tokens: 5000, completion_tokens: 3 } }, SUMMARY);
  expect(await chat.turn('/compact')).toMatchObject({ reason: 'finished' });
  expect(chat.all('spent')).toMatchObject([{ usage: { input: 5000, output: 3 } }, {}]);
});

test('with no conversation it is refused, and makes none', async () => {
  const { chat, conversations } = await startEngine();
  await expect(chat.send('/compact')).rejects.toThrow('no conversation to compact');
  expect(await conversations.get(chat.id)).toBeUndefined();
});

test.each(['stopped', 'failed'])(
  'once %s it has lost nothing, and Continue tries it again',
  async (reason) => {
    const { chat, model } = await afterOneTurn();
    model.script(reason === 'failed' ? failure(400, 'No.') : { wait: never }, SUMMARY, {
      text: 'Yes.',
    });
    await chat.send('/compact');
    if (reason === 'stopped') {
      await expect.poll(() => model.requests.length).toBe(3);
      expect(rowsOf(chat)).toEqual([{ kind: 'compaction', key: expect.any(String) }]);
      await chat.stop();
    }
    expect([(await chat.next('done')).reason, rowsOf(chat)]).toEqual([reason, []]);

    await chat.continue();
    await chat.next('done');
    expect(model.requests.map(asksForSummary)).toEqual([false, false, true, true]);
    await chat.turn('Sure?');
    expect(lastMessage(model).content).toBe('Sure?');
  },
);

test('a reload in the middle of it ends with one summary', async () => {
  const { chat, model, belay, openWindow } = await afterOneTurn();
  model.script({ wait: never }, SUMMARY);
  await chat.send('/compact');
  await expect.poll(() => model.requests.length).toBe(3);
  await belay.close();
  const again = await (await openWindow()).open(chat.id);
  await again.next('done');
  await again.resume();
  expect(await again.next('done')).toMatchObject({ reason: 'finished' });
  expect(rowsOf(again)).toMatchObject([{ compaction: { summary: SUMMARY } }]);
});

test('in a running turn it waits for the results, and the turn goes on with what came meanwhile', async () => {
  const { chat, model } = await afterOneTurn();
  const typing = (text, reply) => () => chat.send(text).then(() => reply);
  model.script(typing('/compact', { calls: [read('a.txt')] }), typing('Be brief.', SUMMARY), {
    text: 'Yes.',
  });
  expect(await chat.turn('Look again.')).toMatchObject({ reason: 'finished' });
  expect(sent(model)).toMatch(/Look again.*The port is 8080.*port=8080.*Be brief/);
  expect(chat.all('done')).toHaveLength(2);
});

test('a retry sums up anew, and a rewind brings the whole back', async () => {
  const { chat, model, conversations, open } = await afterOneTurn();
  const history = await conversations.history();
  model.script(SUMMARY, { text: 'Another summary.' }, { text: 'Yes.' });
  await chat.turn('/compact the ports');
  const retried = await open(await history.retry(chat.id));
  expect((await retried.next('compaction')).summary.text).toBe('Another summary.');

  const { id, message } = await history.rewind(retried.id);
  expect(message.text).toBe('/compact the ports');
  const rewound = await open(id);
  await rewound.next('done');
  await rewound.turn('Sure?');
  expect(sent(model)).toContain('port=8080');
});
