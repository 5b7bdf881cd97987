import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { Feed } from '../../src/extension/panel/feed.ts';

test('what comes while a batch is under way waits, and then goes as one', async () => {
  const batches = [];
  const arrival = Promise.withResolvers();
  const feed = new Feed((events) => {
    batches.push(events.map(({ seq }) => seq));
    return arrival.promise;
  });
  onTestFinished(() => feed.dispose());
  let emit;
  async function follow(_id, listener) {
    emit = listener;
    return { events: [], unfollow() {} };
  }
  await feed.start({ follow }, 'id');

  for (const seq of [1, 2, 3]) {
    emit({ type: 'text', seq });
    // Longer than a frame.
    await sleep(30);
  }
  expect(batches).toEqual([[1]]);
  arrival.resolve();
  await expect.poll(() => batches).toEqual([[1], [2, 3]]);
});
