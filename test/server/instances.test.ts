// Two servers on one PostgreSQL. Commands go to a recorder.
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { PASSWORD, startPostgres } from '../rigs/databases.ts';
import { command, never } from '../rigs/engine.ts';
import { clientOf, startTeam } from './rig.ts';

let database;
let count = 0;
beforeAll(async () => void (database = await startPostgres()), 120_000);
afterAll(() => database.remove());

async function startTwo() {
  process.env.DB_PASSWORD = PASSWORD;
  const prefix = `t${count++}_`;
  const first = await startTeam({ server: { store: { url: database.source.url, prefix } } });
  const second = await first.another();
  const here = await (await first.as('ann', 'admin')).chat();
  const there = await (await second.as('ann', 'admin')).chat(here.id);
  return { ...first, here, there, prefix };
}

test('one instance streams, approves and cancels what the other runs', async () => {
  const { here, there, model, commands, logged } = await startTwo();
  model.script({ text: 'First.', calls: [command('touch a')] }, { text: 'Second.', hold: never });
  const own = await here.send('go');
  const other = await there.follow((await own.next('text')).id);
  await there.answer(await other.next('approval'));
  await other.next('text');
  await there.post('cancel');
  expect((await other.next('done')).reason).toBe('stopped');
  await own.ended;
  expect(own.frames.slice(-other.frames.length)).toEqual(other.frames);
  expect([own.text(), other.text()]).toEqual(['First.Second.', 'Second.']);
  expect([commands, logged]).toEqual([['touch a'], []]);
});

test("requests do not wait for a dead holder's lease, and count in their order", async () => {
  const { here, there, model, commands, prefix, belay, close } = await startTwo();
  model.script({ calls: [command('touch a')] }, { text: 'Done.' }, { text: 'Done.' });
  const asked = await (await here.send('go')).next('approval');
  await close();
  await belay.close();
  const lease = (until) =>
    database.sql(`UPDATE ${prefix}conversations SET lease_holder = 'dead', lease_until = ${until}`);
  await lease(Date.now() + 3_600_000);

  const stream = await there.follow(asked.id);
  expect((await there.answer(asked)).status).toBe(202);
  expect((await there.post('messages', { text: 'And then?' })).status).toBe(202);
  expect([commands, stream.frames]).toEqual([[], []]);
  await lease(0);
  expect((await stream.next('done')).reason).toBe('finished');
  expect(stream.frames[0].state).toBe('approved');
  expect([commands, stream.all('user').length]).toEqual([['touch a'], 1]);
});

test('a message that both instances are sent with one Idempotency-Key is stored once', async () => {
  const { here, there, model } = await startTwo();
  model.script({ text: 'Working.', hold: never });
  const post = (chat, text) => chat.post('messages', { text }, { 'idempotency-key': text });
  // The first begins the turn, and the second joins it.
  for (const text of ['go', 'and this']) {
    const replies = await Promise.all([here, there, here, there].map((chat) => post(chat, text)));
    expect(replies.map(({ status }) => status)).toEqual([202, 202, 202, 202]);
  }
  const stream = await there.follow();
  for (const chat of [here, there]) await chat.post('cancel');
  await stream.next('done');
  expect(stream.all('user').map(({ text }) => text)).toEqual(['go', 'and this']);
});

test('a stream that is open takes up what a dead instance has left, once its lease ends', async () => {
  const { here, there, model, prefix, belay, close } = await startTwo();
  model.script({ text: 'Cut', hold: never }, { text: 'Whole.' });
  const stream = await there.follow();
  await (await here.send('go')).next('text');
  // As it is at the end of a default lease.
  vi.setSystemTime(Date.now() + 125_000);
  onTestFinished(() => void vi.useRealTimers());
  await close();
  await belay.close();
  await database.sql(`UPDATE ${prefix}conversations SET lease_holder = 'dead', lease_until = 0`);
  expect((await stream.next('done')).reason).toBe('finished');
  expect(stream.all('text').at(-1).text).toBe('Whole.');
});

test('health fails with the database, and names nothing of it', async () => {
  const { url, prefix } = await startTwo();
  const health = () => clientOf(url).call('GET', '/health');
  expect((await health()).body).toEqual({ status: 'ok' });
  await database.sql(`ALTER TABLE ${prefix}conversations RENAME TO away`);
  const reply = await health();
  await database.sql(`ALTER TABLE away RENAME TO ${prefix}conversations`);
  expect(reply).toMatchObject({ status: 503, code: 'store-failed' });
  expect(reply.message).not.toMatch(/postgres|127/);
});
