// Floods and broken messages. The tests of each kind of peer have those that die or go silent.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MAX_MESSAGE_MB } from '../../src/mcp/client/limit.ts';
import { node, startClient } from '../mcp/client/rig.ts';
import { ssh, startOnHosts } from '../rigs/ssh-engine.ts';
import { WHOLE } from './seeds.ts';

const UNRULY = node(join(import.meta.dirname, 'unruly-server.mjs'));

test.for([
  ['stop_mid_line', 'exited with code 3'],
  ...(WHOLE ? [['endless_line', `more than ${MAX_MESSAGE_MB} MB`]] : []),
])('an MCP call that meets %s names the cause, and the next works', async ([how, cause]) => {
  const client = await startClient({ unruly: UNRULY });
  expect(await client.call(how)).toMatchObject({
    success: false,
    message: expect.stringContaining(cause),
  });
  await expect.poll(() => client.call('behave')).toMatchObject({ message: 'done' });
});

test('an MCP answer is found behind a flood of lines that are no messages', async () => {
  const client = await startClient({ unruly: UNRULY });
  expect(await client.call('babble')).toMatchObject({ success: true, message: 'done' });
  expect(client.logged.length).toBeLessThan(1000);
});

test.runIf(WHOLE)('Stop ends a host that floods, and the log stays small', async () => {
  const { chat, begin, belay, having } = await startOnHosts(['web']);
  await begin(ssh('yes a line | head -c 20000000; touch far; yes a line'));
  await chat.answer(await chat.next('approval'));
  await expect.poll(() => having('far')).toEqual(['web']);
  await chat.stop();
  expect(await chat.next('done')).toMatchObject({ reason: 'stopped' });
  expect(chat.all('result')).toMatchObject([{ success: false }]);
  const { events, unfollow } = await belay.conversations.follow(chat.id, () => {});
  unfollow();
  expect(JSON.stringify(events).length).toBeLessThan(2e6);
});
