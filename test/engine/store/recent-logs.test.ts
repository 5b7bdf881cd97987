import { expect, onTestFinished, test } from 'vitest';
import { Journal } from '../../../src/engine/store/journal.ts';
import { RecentLogs } from '../../../src/engine/store/recent-logs.ts';
import { Store } from '../../../src/engine/store/store.ts';
import { tempFolder } from '../../rigs/folders.ts';

const total = { input: 0, output: 0, cached: 0 };

async function begin() {
  const store = await Store.open(tempFolder());
  onTestFinished(() => store.close());
  await store.create('id', '/', '');
  const lease = await store.takeLease('id');
  const hooks = { write: (batch) => store.append(lease, batch), onAppend() {}, onError() {} };

  async function open(logs) {
    const { events, views } = await logs.take(store, 'id');
    return new Journal(events, hooks, views);
  }
  async function play(journal, text) {
    journal.append({ type: 'user', text });
    journal.append({ type: 'round', model: 'model' });
    for (const piece of ['An ', 'answer']) journal.append({ type: 'text', text: piece });
    journal.append({ type: 'reply', calls: [], total });
    journal.append({ type: 'done', reason: 'finished' });
    await journal.flush();
  }
  return { store, hooks, open, play, logs: new RecentLogs(), afresh: () => open(new RecentLogs()) };
}

test('the next turn goes on with the views, and adds what another window has written', async () => {
  const { store, open, play, logs, afresh } = await begin();
  const first = await open(logs);
  await play(first, 'one');
  logs.keep(store, 'id', first);
  await play(await afresh(), 'two');

  const next = await open(logs);
  expect(next.request).toBe(first.request);
  expect(next.request.messages).toEqual((await afresh()).request.messages);
  expect(next.progress.lastMessage.text).toBe('two');
});

test('what could not be stored is in no view of the next turn', async () => {
  const { store, hooks, open, play, logs } = await begin();
  const first = await open(logs);
  await play(first, 'one');
  hooks.write = () => Promise.reject(new Error('Full'));
  await expect(play(first, 'lost')).rejects.toThrow('Full');
  logs.keep(store, 'id', first);

  expect((await open(logs)).progress.lastMessage.text).toBe('one');
});
