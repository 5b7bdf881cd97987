import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { command, edit, lastMessage, never, startEngine } from '../../rigs/engine.ts';

async function reload({ belay, chat, openWindow }) {
  await belay.close();
  return (await openWindow()).open(chat.id);
}

describe('after a reload', () => {
  test.each([true, false])(
    'a waiting approval still works (resumed first: %s)',
    async (resumed) => {
      const engine = await startEngine();
      engine.model.script({ calls: [command('make')] }, { text: 'Done.' });
      await engine.chat.send('go');
      await engine.chat.next('approval');

      const chat = await reload(engine);
      if (resumed) await chat.resume();
      await chat.answer(await chat.next('approval'));
      expect(await chat.next('done')).toMatchObject({ reason: 'finished' });
      expect(chat.all('approval')).toHaveLength(1);
      expect(engine.commands).toEqual(['make']);
    },
  );

  test('an edit to a file that changed meanwhile is shown again, and the newer text survives', async () => {
    const engine = await startEngine({ files: { a: 'one\n' } });
    const path = join(engine.folder, 'a');
    engine.model.script({ calls: [edit('a', 'one', 'two')] }, { text: 'Done.' });
    await engine.chat.send('go');
    await engine.chat.next('approval');

    const chat = await reload(engine);
    writeFileSync(path, 'one\nmine\n');
    await chat.answer(await chat.next('approval'));
    await chat.answer(await chat.next('approval'));
    await chat.next('done');
    expect(readFileSync(path, 'utf8')).toBe('two\nmine\n');
  });

  test('a broken stream is asked for again', async () => {
    const engine = await startEngine();
    engine.model.script({ text: 'Half', hold: never }, { text: 'Whole.' });
    await engine.chat.send('go');
    await engine.chat.next('text');

    const chat = await reload(engine);
    await chat.resume();
    expect(await chat.next('done')).toMatchObject({ reason: 'finished' });
    expect(engine.model.requests[1]).toEqual(engine.model.requests[0]);
  });

  test('a turn from yesterday does not start by itself', async ({ onTestFinished }) => {
    const engine = await startEngine();
    engine.model.script({ text: 'Half', hold: never });
    await engine.chat.send('go');
    await engine.chat.next('text');

    const chat = await reload(engine);
    vi.setSystemTime(Date.now() + 86_400_000);
    onTestFinished(() => vi.useRealTimers());
    await chat.resume();
    expect(await chat.next('done')).toMatchObject({ reason: 'interrupted' });
    expect(engine.model.requests).toHaveLength(1);
  });
});

describe('a second window', () => {
  test('follows a turn, adds to it and answers it, and nothing runs twice', async () => {
    const { chat, model, commands, openWindow } = await startEngine();
    model.script({ calls: [command('make')] }, { text: 'Done.' });
    await chat.send('go');
    const other = await (await openWindow()).open(chat.id);
    await other.resume();
    const approval = await other.next('approval');
    await other.send('and quickly');
    await other.answer(approval);

    await Promise.all([chat.next('done'), other.next('done')]);
    expect(commands).toEqual(['make']);
    expect(model.requests).toHaveLength(2);
    expect(lastMessage(model).content).toBe('and quickly');
    expect(other.events.map(({ seq }) => seq)).toEqual(other.events.map((_, index) => index + 1));
  });

  test('stops it', async () => {
    const { chat, model, openWindow } = await startEngine();
    model.script({ text: 'Half', hold: never });
    await chat.send('go');
    await (await openWindow()).conversations.stop(chat.id);
    expect(await chat.next('done')).toMatchObject({ reason: 'stopped' });
  });

  test('takes over when the first closes', async () => {
    const { belay, chat, model, openWindow } = await startEngine();
    model.script({ text: 'Half', hold: never }, { text: 'Whole.' });
    await chat.send('go');
    await chat.next('text');
    const other = await (await openWindow()).open(chat.id);
    await other.resume();
    await belay.close();
    expect(await other.next('done')).toMatchObject({ reason: 'finished' });
  });

  test('deletes it, and an approval in the first then runs nothing', async () => {
    const { chat, model, commands, openWindow } = await startEngine();
    model.script({ calls: [command('make')] });
    await chat.send('go');
    const other = await openWindow();
    const approval = await (await other.open(chat.id)).next('approval');
    await other.conversations.delete(chat.id);
    await expect(chat.answer(approval)).rejects.toThrow('deleted');
    expect(await chat.next('done')).toMatchObject({ problem: { code: 'lease-lost' } });
    expect(commands).toEqual([]);
  });
});

test('a listener that joins mid-stream gets every character once', async () => {
  const { chat, model, open } = await startEngine();
  const text = Array.from({ length: 800 }, (_, index) => index).join(' ');
  model.script({ text, chunkMs: 2 });
  await chat.send('go');
  await chat.next('text');
  const late = await open(chat.id);
  await late.next('done');
  expect(
    late
      .all('text')
      .map((delta) => delta.text)
      .join(''),
  ).toBe(text);
});
