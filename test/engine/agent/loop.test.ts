import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  command,
  edit,
  lastMessage,
  never,
  read,
  startEngine,
  toolMessages,
} from '../../rigs/engine.ts';
import { tempFolder } from '../../rigs/folders.ts';

describe('a turn', () => {
  test('reads, edits and runs, each request extending the last on one connection', async () => {
    const { chat, model, folder, commands } = await startEngine({ files: { 'a.js': 'one\n' } });
    model.script(
      { reasoning: 'Look first.', calls: [read('a.js')] },
      { calls: [edit('a.js', 'one', 'two'), command('npm test')] },
      { text: '已修复 a.js:1' },
    );
    await chat.send('fix it');
    const first = await chat.next('approval');
    expect(readFileSync(join(folder, 'a.js'), 'utf8')).toBe('one\n');
    await chat.answer(first);
    await chat.answer(await chat.next('approval'));

    expect(await chat.next('done')).toMatchObject({ reason: 'finished' });
    expect(readFileSync(join(folder, 'a.js'), 'utf8')).toBe('two\n');
    expect(commands).toEqual(['npm test']);
    expect(chat.all('reasoning').map(({ text }) => text)).toEqual(['Look first.']);
    expect(chat.all('reply').at(-1).total.output).toBe(30);
    for (const [index, before] of model.requests.slice(0, -1).entries()) {
      const after = model.requests[index + 1];
      expect(after.tools).toEqual(before.tools);
      expect(after.messages.slice(0, before.messages.length)).toEqual(before.messages);
    }
    expect(model.connections()).toBe(1);
  });

  test('streams many deltas, and stores them joined', async () => {
    const { chat, model, belay, openWindow } = await startEngine();
    const text = 'word '.repeat(2000);
    model.script({ text });
    await chat.turn('talk');
    await belay.close();

    const stored = (await (await openWindow()).open(chat.id)).all('text');
    expect(chat.all('text').length).toBeGreaterThan(500);
    expect(stored.length).toBeLessThan(50);
    for (const deltas of [stored, chat.all('text')]) {
      expect(deltas.map((delta) => delta.text).join('')).toBe(text);
    }
  });

  test('sums up at the round limit, and Continue goes on', async () => {
    const { chat, model } = await startEngine({
      files: { a: '', b: '' },
      settings: { maxRounds: 2 },
    });
    model.script(
      { calls: [read('a')] },
      { calls: [read('b')] },
      { text: 'So far.', calls: [read('a')] },
    );
    expect(await chat.turn('go')).toMatchObject({ reason: 'round-limit' });
    expect(model.requests.at(-1).tool_choice).toBe('none');
    expect(lastMessage(model).content).toContain('Sum up');
    expect(chat.all('result')).toHaveLength(2);

    model.script({ text: 'Done.' });
    await chat.continue();
    expect(await chat.next('done')).toMatchObject({ reason: 'finished' });
  });

  test('says when an answer hit the output limit', async () => {
    const { chat, model } = await startEngine();
    model.script({ text: 'The first half', finish: 'length' });
    expect(await chat.turn('go')).toMatchObject({ reason: 'token-limit' });
  });
});

describe('Stop', () => {
  test('ends a stream that never would, and keeps what was said', async () => {
    const { chat, model } = await startEngine();
    model.script({ text: 'So far', hold: never }, { text: 'Yes.' });
    await chat.send('go');
    await chat.next('text');
    await chat.stop();
    expect(await chat.next('done')).toMatchObject({ reason: 'stopped' });

    await chat.turn('was that all?');
    expect(model.requests[1].messages[2]).toMatchObject({ role: 'assistant', content: 'So far' });
  });

  test('at an approval leaves each call with one result, and a late Run does nothing', async () => {
    const { chat, model, commands } = await startEngine();
    model.script({ calls: [command('one'), command('two')] }, { text: 'Fine.' });
    await chat.send('go');
    const approval = await chat.next('approval');
    await chat.stop();
    await chat.answer(approval);
    await chat.next('done');

    expect(await chat.turn('never mind')).toMatchObject({ reason: 'finished' });
    expect(commands).toEqual([]);
    expect(toolMessages(model)).toEqual([
      expect.stringContaining('Not run'),
      expect.stringContaining('Not run'),
    ]);
  });
});

describe('a message', () => {
  test('typed during a round joins the next, after the results', async () => {
    const { chat, model } = await startEngine({ files: { a: 'text' } });
    const hold = Promise.withResolvers();
    model.script({ text: 'Reading.', hold: hold.promise, calls: [read('a')] }, { text: 'Noted.' });
    await chat.send('go');
    await chat.next('text');
    await chat.send('and be brief');
    hold.resolve();
    await chat.next('done');

    const { messages } = model.requests[1];
    expect(messages.map(({ role }) => role)).toEqual([
      'system',
      'user',
      'assistant',
      'tool',
      'user',
    ]);
    expect(messages[4].content).toBe('and be brief');
  });

  test('typed during the last answer is still answered', async () => {
    const { chat, model } = await startEngine();
    const hold = Promise.withResolvers();
    model.script({ text: 'First.', hold: hold.promise }, { text: 'Second.' });
    await chat.send('one');
    await chat.next('text');
    await chat.send('two');
    hold.resolve();
    await chat.next('done');
    expect(lastMessage(model).content).toBe('two');
  });

  test('sent twice by accident runs once', async () => {
    const { chat, model } = await startEngine();
    model.script({ text: 'Once.' });
    await Promise.all([chat.send('go'), chat.send('go')]);
    await chat.next('done');
    expect(chat.all('user')).toHaveLength(1);
    expect(model.requests).toHaveLength(1);
  });

  test('past the limit is refused by name', async () => {
    const { chat } = await startEngine();
    await expect(chat.send('x'.repeat(1_000_001))).rejects.toThrow('longer than 1000000');
  });
});

describe('the system prompt', () => {
  test('ends with the project rules, and stays when they change', async () => {
    const { chat, model, folder } = await startEngine({
      files: { 'AGENTS.md': '\uFEFF用制表符。\r\n' },
    });
    model.script({ text: 'a' }, { text: 'b' });
    await chat.turn('one');
    writeFileSync(join(folder, 'AGENTS.md'), 'Other rules.');
    await chat.turn('two');
    for (const { messages } of model.requests) {
      expect(messages[0].content).toMatch(/:\n用制表符。$/);
    }
  });

  test('does not follow an AGENTS.md that links out of the project', async () => {
    const { chat, model, folder } = await startEngine();
    symlinkSync(
      join(tempFolder({ 'diary.md': 'private words' }), 'diary.md'),
      join(folder, 'AGENTS.md'),
    );
    model.script({ text: 'a' });
    await chat.turn('one');
    expect(JSON.stringify(model.requests)).not.toContain('private words');
  });

  test('names the new place when a conversation moves', async () => {
    const { chat, model, folder, openWindow } = await startEngine();
    const elsewhere = join(folder, 'elsewhere');
    mkdirSync(elsewhere);
    model.script({ text: 'a' }, { text: 'b' });
    await chat.turn('one');
    const moved = await openWindow({ folders: () => [elsewhere] });
    await moved.conversations.send(chat.id, 'two');
    await chat.next('done');
    expect(model.requests[1].messages[0].content).toContain(elsewhere);
  });
});
