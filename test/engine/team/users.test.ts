import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Calls } from '../../../src/mcp/client/calls.ts';
import { command, edit, startEngine, toolMessages } from '../../rigs/engine.ts';
import { getting, recorder, spec } from '../sources/openapi/rig.ts';
import { chatOf } from './rig.ts';

const ADMIN = { level: 'critical', machine: true };
const failure = (promise) => promise.then(() => 'no error', String);

test("another user's conversation is like one that is not there", async () => {
  const { belay, model, conversations: editor } = await startEngine({ files: { a: 'one' } });
  const team = await belay.team();
  const ann = team.as({ owner: 'Ann', role: ADMIN });
  const chat = await chatOf(ann);
  model.script({ calls: [edit('a', 'one', 'two')] }, { text: 'Done.' });
  await chat.send('my plans');
  const approval = await chat.next('approval');
  const version = approval.proposal.before;

  async function tryAll({ conversations: theirs }, id) {
    const history = await theirs.history();
    const attempts = [
      () => theirs.get(id),
      () => theirs.send(id, 'hello'),
      () => theirs.answer(id, approval.seq, { approved: true }),
      () => theirs.continue(id),
      () => theirs.choose(id, { model: 'other' }),
      () => theirs.stop(id),
      () => theirs.resume(id),
      () => theirs.stream(id, 0, () => {}),
      () => theirs.follow(id, () => {}).then(({ events }) => events),
      () => theirs.events(id, ['user']),
      () => theirs.earlier(id, 99),
      () => theirs.standing(id),
      () => theirs.attachment(id, version),
      () => theirs.attachment(`../../../attachments/${id}`, version),
      () => theirs.rename(id, 'theirs'),
      () => history.markdown(id),
      () => history.fork(id),
      () => history.rewind(id),
      () => history.prompts(id),
      () => history.search('plans', { all: true, limit: 9 }),
      () => theirs.list({ all: true, limit: 9 }),
      () => theirs.audit({ conversation: id }),
      () => theirs.openTurns(),
      () => theirs.delete(id),
    ];
    const results = [];
    for (const attempt of attempts) results.push(await attempt().catch(String));
    return results;
  }
  const other = team.as({ owner: 'ann', role: ADMIN });
  const results = await tryAll(other, chat.id);
  expect(results).toEqual(await tryAll(other, 'missing'));
  expect(JSON.stringify(results)).not.toContain('plans');
  expect(await editor.get(chat.id)).toBeUndefined();

  expect(await ann.conversations.get(chat.id)).toMatchObject({ title: 'my plans' });
  expect(await ann.conversations.attachment(chat.id, version)).toBe('one');
  expect(await ann.conversations.openTurns()).toHaveLength(1);
  await chat.approve(approval);
  expect(await chat.next('done')).toMatchObject({ reason: 'finished' });
  expect(await ann.conversations.openTurns()).toEqual([]);
});

test("no name is the editor's own user, and no id is a folder above", async () => {
  const { belay, model, chat, conversations, home } = await startEngine();
  model.script({ text: 'Yes.' });
  await chat.turn('mine');
  const team = await belay.team();
  expect(await team.as({ owner: 'local' }).conversations.list({ limit: 9 })).toEqual([]);
  for (const owner of ['', 'a\0', 'a\ud800', 'a'.repeat(251)]) {
    expect(() => team.as({ owner })).toThrow('printable');
  }
  await conversations.delete('..');
  expect(existsSync(join(home, 'belay.db'))).toBe(true);
});

test('what one user always allows still asks another', async () => {
  const { belay, model } = await startEngine();
  const team = await belay.team();
  const [ann, bob] = ['ann', 'bob'].map((owner) => team.as({ owner, role: ADMIN }));
  const [hers, his] = [await chatOf(ann), await chatOf(bob)];
  model.script({ calls: [command('make')] }, { text: 'Done.' }, { calls: [command('make')] });
  await hers.send('go');
  const { seq } = await hers.next('approval');
  await ann.conversations.answer(hers.id, seq, { approved: true, allow: 'workspace' });
  await hers.next('done');
  const [rule] = await ann.standingRules();
  expect(await bob.revokeRule(rule.id)).toBe(false);
  await his.send('go');
  expect(await his.next('approval')).toMatchObject({ proposal: { command: 'make' } });
});

test("an MCP server's form is shown only if it is clear whose it is", async () => {
  const calls = new Calls(60_000);
  const { promise, resolve } = Promise.withResolvers();
  const start = (owner) => {
    const run = { owner, signal: new AbortController().signal, form: async () => ({ by: owner }) };
    return calls.run('shop', run, () => promise);
  };
  const ask = () => calls.elicit({ message: 'Which order?', requestedSchema: {} });
  const running = [start('ann'), start('ann')];
  expect(await ask()).toEqual({ action: 'accept', content: { by: 'ann' } });
  running.push(start('bob'));
  expect(await ask()).toEqual({ action: 'cancel' });
  resolve();
  await Promise.all(running);
});

test("the form of one user's stopped call is not shown to another", async () => {
  const calls = new Calls(60_000);
  const { promise, resolve } = Promise.withResolvers();
  const stopped = { owner: 'ann', signal: AbortSignal.abort() };
  await failure(calls.run('shop', stopped, async ({ signal }) => signal.throwIfAborted()));
  const his = { owner: 'bob', signal: new AbortController().signal, form: async () => ({}) };
  const running = calls.run('shop', his, () => promise);
  const ask = () => calls.elicit({ message: "Refund Ann's order?", requestedSchema: {} });
  expect(await ask()).toEqual({ action: 'cancel' });
  vi.setSystemTime(Date.now() + 60_000);
  onTestFinished(() => vi.useRealTimers());
  expect((await ask()).action).toBe('accept');
  resolve();
  await running;
});

test('an empty conversation is listed, and takes the title of its first message', async () => {
  const { belay, model } = await startEngine();
  const { conversations } = (await belay.team()).as({ owner: 'ann' });
  const ids = [await conversations.create(), await conversations.create('Chosen')];
  expect(await conversations.list({ limit: 9 })).toHaveLength(2);
  model.script({ text: 'Yes.' }, { text: 'Yes.' });
  for (const id of ids) await (await chatOf({ conversations }, id)).turn('First');
  const entries = await Promise.all(ids.map((id) => conversations.get(id)));
  expect(entries).toMatchObject([{ title: 'First' }, { title: 'Chosen' }]);
  for (const after of ['x', '-1', '1.', '999']) {
    expect(await failure(conversations.stream(ids[0], after, () => {}))).toContain('no position');
  }
});

test('idle users are let go', async () => {
  const { belay } = await startEngine();
  const team = await belay.team({ silentMs: 100 });
  for (let index = 0; index < 100; index++) team.as({ owner: `user ${index % 50}` });
  expect(team.users).toBe(50);
  vi.setSystemTime(Date.now() + 601_000);
  onTestFinished(() => vi.useRealTimers());
  await expect.poll(() => team.users).toBe(0);
});

test("a user's token goes to the API that asks for it, and nowhere else", async () => {
  const elsewhere = await recorder();
  const api = await recorder(({ url, headers }, response) => {
    if (url === '/away') response.writeHead(302, { location: elsewhere.url });
    response.end(`seen ${headers.authorization?.slice(7)}`);
  });
  const document = (path) => JSON.stringify(spec(getting(path)));
  const entry = (name, more) => ({
    name,
    prefix: `${name}_`,
    spec: `${name}.json`,
    baseUrl: api.url,
    cacheSeconds: 60,
    ...more,
  });
  const { belay, model, home } = await startEngine();
  const openapi = [
    entry('me', { forwardToken: true, auth: { bearer: 'the-service-token' } }),
    entry('away', { forwardToken: true }),
    entry('plain'),
  ];
  for (const { name } of openapi) writeFileSync(join(home, `${name}.json`), document(`/${name}`));
  writeFileSync(join(home, 'config.json'), JSON.stringify({ openapi }));

  const team = await belay.team();
  async function call(user, ...names) {
    model.script({ calls: names.map((name) => [`${name}_op`, {}]) }, { text: 'Done.' });
    await (await chatOf(team.as(user))).turn();
    return toolMessages(model);
  }
  const sent = (path) =>
    api.requests.filter(({ url }) => url === path).map(({ headers }) => headers.authorization);

  const [echo] = await call({ owner: 'ann', token: 'annsword' }, 'me', 'away', 'plain');
  expect(echo).toMatch(/seen \[secret:\w+\]/);
  expect((await call({ owner: 'ann', token: 'annsword' }, 'me'))[0]).toContain('Cached');
  await call({ owner: 'bob', token: 'bobsword' }, 'me');
  expect((await call({ owner: 'eve' }, 'me'))[0]).toContain('the turn has none');
  expect(sent('/me')).toEqual(['Bearer annsword', 'Bearer bobsword']);
  expect(sent('/away')).toEqual(['Bearer annsword']);
  expect(sent('/plain')).toEqual([undefined]);
  expect(elsewhere.requests).toEqual([]);

  const files = readdirSync(home, { recursive: true, withFileTypes: true });
  const stored = files
    .filter((file) => file.isFile())
    .map((file) => readFileSync(join(file.parentPath, file.name), 'latin1'));
  expect(stored.join()).toContain('seen [secret:');
  expect(stored.join() + JSON.stringify(model.requests)).not.toMatch(/annsword|bobsword/);
});
