import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { command, edit, lastMessage, never, startEngine } from '../../rigs/engine.ts';
import { failure } from '../../rigs/scripted-model.ts';

async function start(options) {
  const engine = await startEngine(options);
  const { conversations, model, open } = engine;
  return {
    ...engine,
    history: await conversations.history(),
    listed: async () => (await conversations.list({ limit: 99 })).map(({ id }) => id),
    said: () =>
      model.requests
        .at(-1)
        .messages.slice(1)
        .map(({ content }) => content),
    /** A copy, with the turns that it began with already read. */
    async enter(id) {
      const chat = await open(id);
      for (const _ of chat.all('done')) await chat.next('done');
      return chat;
    },
  };
}

const image = { label: 'shot.png', image: { mimeType: 'image/png', base64: 'AAAA' } };

describe('a rewind', () => {
  test('returns the message, goes on from before it, and keeps the earlier version', async () => {
    const { chat, model, history, enter, said, listed, conversations } = await start();
    model.script({ text: 'A1' }, { text: 'A2' }, { text: 'A3' }, { text: 'B2' });
    const attached = [{ label: 'a.ts', text: 'let a;' }, image];
    await chat.turn('Q1');
    await chat.turn('Q2', { attached, mode: 'plan' });
    await chat.turn('Q3');

    const { id, message } = await history.rewind(chat.id, chat.all('user')[1].seq);
    expect(message).toEqual({ text: 'Q2', attached, mode: 'plan', targets: [] });
    await (await enter(id)).turn('Edited');
    expect(said()).toEqual(['Q1', 'A1', 'Edited']);
    expect(await listed()).toEqual([id]);
    expect((await history.versions(id)).map((version) => version.id)).toEqual([id, chat.id]);
    expect(await conversations.events(chat.id, ['user'])).toHaveLength(3);
  });

  test('to the first message takes the list’s place and a new title only once it is sent', async () => {
    const { chat, model, history, enter, listed, conversations } = await start();
    model.script({ text: 'A' }, { text: 'B' }, { text: 'C' });
    await chat.turn('Fix the tset');
    const { id } = await history.rewind(chat.id);
    expect(await listed()).toEqual([chat.id]);
    await (await enter(id)).turn('Fix the test');
    expect(await conversations.list({ limit: 9 })).toMatchObject([{ id, title: 'Fix the test' }]);

    await conversations.rename(id, 'Mine');
    const again = await history.rewind(id);
    await (await enter(again.id)).turn('Something else');
    expect(await conversations.list({ limit: 9 })).toMatchObject([{ id: again.id, title: 'Mine' }]);
  });

  test('to a message that joined a turn leaves no call without a result, and runs none', async () => {
    const { chat, model, history, enter, said, commands, conversations } = await start();
    model.script({ calls: [command('make')] }, { text: 'Made.' }, { text: 'Fine.' });
    await chat.send('Build');
    const approval = await chat.next('approval');
    await chat.send('And test');
    await chat.answer(approval);
    await chat.next('done');

    const { id } = await history.rewind(chat.id);
    expect((await (await enter(id)).turn('And lint')).reason).toBe('finished');
    expect(said().slice(-2)).toEqual([expect.stringContaining('may have run'), 'And lint']);
    expect(commands).toEqual(['make']);
    expect(await conversations.audit({})).toMatchObject([{ target: 'make', outcome: 'succeeded' }]);
  });

  test('keeps what was allowed before the message, once, and nothing from after it', async () => {
    const { chat, model, history, enter, belay, commands } = await start({ files: { a: 'one' } });
    const allow = { approved: true, allow: 'conversation' };
    model.script({ calls: [command('make')] }, { text: 'A1' });
    await chat.send('Q1');
    await chat.answer(await chat.next('approval'), allow);
    await chat.next('done');
    model.script({ calls: [command('npm test'), edit('a', 'one', 'two')] }, { text: 'A2' });
    await chat.send('Q2');
    await chat.answer(await chat.next('approval'), allow);
    await chat.answer(await chat.next('approval'), { approved: true, applyEdits: 'conversation' });
    await chat.next('done');

    const version = await enter((await history.rewind(chat.id)).id);
    const earlier = version.all('approval').length;
    model.script(
      { calls: [command('make'), command('npm test'), edit('a', 'two', '3')] },
      { text: 'B' },
    );
    await version.send('Q2');
    await version.answer(await version.next('approval'), { approved: false });
    await version.answer(await version.next('approval'), { approved: false });
    await version.next('done');
    expect(version.all('approval').slice(earlier)).toMatchObject([
      { proposal: { command: 'npm test' } },
      { proposal: { kind: 'edit' } },
    ]);
    expect(commands).toEqual(['make', 'npm test', 'make']);
    expect(await belay.standingRules()).toHaveLength(2);
  });

  test('is refused while a turn runs in any window, and at what is no message', async () => {
    const { chat, model, history, openWindow } = await start();
    model.script({ text: 'Hm', hold: never });
    await chat.send('Q');
    await chat.next('text');
    const other = await (await openWindow()).conversations.history();
    await expect(history.rewind(chat.id)).rejects.toThrow('still working');
    await expect(other.retry(chat.id)).rejects.toThrow('still working');
    await expect(history.fork(chat.id)).rejects.toThrow('still working');
    await chat.stop();
    await expect(history.rewind(chat.id, 2)).rejects.toThrow('not there');
    await expect(history.rewind('nothing')).rejects.toThrow('not there');
    expect(await history.versions(chat.id)).toHaveLength(1);
  });
});

test('ten retries are one entry of the list, and each asks the same', async () => {
  const { chat, model, history, open, listed, said, conversations } = await start();
  model.script({ text: 'A1' }, failure(400, 'No.'));
  await chat.turn('Q1');
  await chat.turn('Q2');
  let { id } = chat;
  for (let n = 0; n < 10; n++) {
    model.script({ text: `Attempt ${n}` });
    id = await history.retry(id);
    const version = await open(id);
    await version.next('done');
    await version.next('done');
    expect(said()).toEqual(['Q1', 'A1', 'Q2']);
  }
  expect(await listed()).toEqual([id]);
  expect(await history.versions(id)).toHaveLength(11);
  expect(await history.search('Q1', { limit: 9 })).toMatchObject([{ id }]);
  expect(await history.search('Attempt 7', { limit: 9 })).toHaveLength(1);

  await conversations.delete(id, { versions: true });
  expect(await listed()).toEqual([]);
});

test('a fork has its own files, and its calls are audited once, whichever is deleted', async () => {
  const long = Array.from({ length: 7000 }, (_, n) => `line ${n}`).join('\n');
  const { chat, model, history, conversations, home, listed } = await start({
    files: { a: 'one' },
    settings: { safety: 'permissive' },
  });
  model.script({ calls: [edit('a', 'one', 'two'), command(`echo '${long}'`)] }, { text: 'A1' });
  model.script({ calls: [edit('a', 'two', 'three')] }, { text: 'A2' }, { wait: never });
  const end = await chat.turn('Q1');
  await chat.turn('Q2');
  await chat.send('Q3');

  const fork = await history.fork(chat.id, end.seq);
  const second = await history.fork(fork);
  expect((await conversations.get(fork)).title).toBe('Q1 (2)');
  expect((await conversations.get(second)).title).toBe('Q1 (3)');
  expect(await listed()).toHaveLength(3);
  expect(await conversations.audit({})).toHaveLength(3);

  await conversations.delete(chat.id);
  expect(await conversations.audit({})).toHaveLength(2);
  await conversations.delete(fork);
  expect(await conversations.audit({})).toHaveLength(2);
  const [edited, ran] = chat.all('result');
  expect(await conversations.attachment(second, edited.data.before)).toBe('one');
  expect(readFileSync(conversations.outputPath(second, ran.output), 'utf8')).toContain('line 1999');
  expect(existsSync(join(home, 'attachments', second, chat.all('result')[2].data.after))).toBe(
    false,
  );
  expect(readdirSync(join(home, 'attachments'))).toEqual([second]);
});

test('the mode and the plan are known from any page, and in a fork as they were then', async () => {
  const { chat, model, history, conversations } = await start();
  const plan = (done) => ({
    calls: [['call_tool', { name: 'update_plan', arguments: { steps: [{ text: 'Look', done }] } }]],
  });
  model.script(plan(false), { text: 'A1' }, plan(true), { text: 'A2' }, { text: 'A3' });
  const end = await chat.turn('Q1', { mode: 'plan' });
  await chat.turn('Q2', { mode: 'agent' });
  await chat.turn('Q3');
  expect(await conversations.standing(chat.id)).toEqual({
    mode: 'agent',
    choice: {},
    targets: [],
    guidance: [],
    plan: [{ text: 'Look', done: true }],
  });
  expect(await conversations.standing(await history.fork(chat.id, end.seq))).toMatchObject({
    mode: 'plan',
    plan: [{ done: false }],
  });
});

describe('a message', () => {
  test('with the same words but other attachments is no double send', async () => {
    const { chat, model } = await start();
    model.script({ text: 'A1' }, { text: 'A2' }, { text: 'A3' });
    await chat.turn('Explain', { attached: [{ label: 'a', text: '1' }] });
    await chat.turn('Explain', { attached: [{ label: 'a', text: '2' }] });
    await chat.send('Explain', { attached: [{ label: 'a', text: '2' }] });
    await chat.turn('', { attached: [image] });
    expect(chat.all('user')).toHaveLength(3);
    expect(lastMessage(model).content).toMatchObject([{ type: 'text' }, { type: 'image_url' }]);
  });

  test('past a limit is refused, and nothing is stored', async () => {
    const { chat, listed } = await start();
    const text = { label: 'a', text: 'x'.repeat(600_000) };
    const large = { ...image, image: { ...image.image, base64: 'A'.repeat(14e6) } };
    const send = (attached) => chat.send('Look', { attached });
    await expect(send([text, text])).rejects.toThrow('1000000 characters');
    await expect(send([large, large])).rejects.toThrow('20 MB');
    await expect(send(Array(101).fill(image))).rejects.toThrow('At most 100');
    expect(await listed()).toEqual([]);
  });

  test('follows what another window has added, or begun anew', async () => {
    const { chat, model, openWindow, said, enter } = await start();
    const other = await openWindow();
    const there = await other.open(chat.id);
    model.script(...['A1', 'A2', 'A3', 'B1', 'B2'].map((text) => ({ text })));
    await chat.turn('Q1');
    await there.next('done');
    await there.turn('Q2');
    await chat.next('done');
    await chat.turn('Q3');
    expect(said()).toEqual(['Q1', 'A1', 'Q2', 'A2', 'Q3']);

    await chat.stop();
    await other.conversations.delete(chat.id);
    await (await other.open(chat.id)).turn('P1');
    await (await enter(chat.id)).turn('P2');
    expect(said()).toEqual(['P1', 'B1', 'P2']);
  });
});
