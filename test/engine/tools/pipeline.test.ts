import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { command, edit, never, read, startEngine, toolMessages } from '../../rigs/engine.ts';

function tool(name, level, run) {
  const rating = { level, reason: { code: 'reads-workspace' } };
  const prepare = async () => ({ rating, proposal: { kind: 'read', path: name }, run });
  return { name, description: name, parameters: z.object({}), prepare };
}

const ok = (message) => ({ success: true, message });

describe('order', () => {
  test('reads run together, and their results keep the order of the calls', async () => {
    const second = Promise.withResolvers();
    const { chat, model } = await startEngine({
      tools: [
        tool('slow', 'safe', () => second.promise.then(() => ok('first'))),
        tool('quick', 'safe', async () => (second.resolve(), ok('second'))),
      ],
    });
    model.script(
      {
        calls: [
          ['slow', {}],
          ['quick', {}],
        ],
      },
      { text: 'Done.' },
    );
    await chat.turn('go');
    expect(toolMessages(model)).toEqual(['first', 'second']);
  });

  test('each edit of a round sees the one before, and so does a later read', async () => {
    const { chat, model } = await startEngine({ files: { a: 'one\n' } });
    model.script(
      { calls: [edit('a', 'one', 'two'), edit('a', 'two', 'three'), read('a')] },
      { text: 'Done.' },
    );
    await chat.send('go');
    await chat.answer(await chat.next('approval'), { approved: true, applyEdits: 'turn' });
    await chat.next('done');
    expect(toolMessages(model)[2]).toContain('three');
  });
});

describe('a bad call comes back as advice', () => {
  test.each([
    [['read_file', '{"path": '], 'not valid JSON'],
    [['read_file', { file: 'a' }], /path: is missing[^]*Call read_file again with/],
    [['edit_file', { path: 'a' }], 'again with {path, edits: [{old, new, all?}]}.'],
    [['read_file', { path: 'b' }], 'Find it with list_files'],
    [['read_file', '["a"]'], 'expected object'],
    [['cat.file', { path: 'a' }], /no tool named "cat.file".*read_file/],
  ])('%j', async (call, advice) => {
    const { chat, model } = await startEngine();
    model.script({ calls: [call] }, { text: 'Sorry.' });
    expect(await chat.turn('go')).toMatchObject({ reason: 'finished' });
    expect(toolMessages(model)[0]).toMatch(advice);
  });

  test('but null for an optional argument is no mistake', async () => {
    const { chat, model } = await startEngine({ files: { a: 'text' } });
    model.script({ calls: [['read_file', { path: 'a', offset: null }]] }, { text: 'Done.' });
    await chat.turn('go');
    expect(chat.all('result')[0].success).toBe(true);
  });
});

describe('approval', () => {
  test('the first answer settles it, and its note reaches the model', async () => {
    const { chat, model, commands } = await startEngine();
    model.script({ calls: [command('npm test')] }, { text: 'Fine.' });
    await chat.send('go');
    const approval = await chat.next('approval');
    await Promise.all([
      chat.answer(approval, { approved: false, note: '用 pnpm' }),
      chat.answer(approval),
    ]);
    await chat.next('done');
    expect(commands).toEqual([]);
    expect(chat.all('answer')).toHaveLength(1);
    expect(toolMessages(model)[0]).toContain('用 pnpm');
  });

  test.each([
    ['turn', 2],
    ['conversation', 1],
  ])('applying edits for the %s asks %i times in two turns', async (applyEdits, times) => {
    const { chat, model, folder, conversations } = await startEngine({ files: { a: '1\n' } });
    await conversations.follow(chat.id, (event) => {
      if (event.type === 'approval') chat.answer(event, { approved: true, applyEdits });
    });
    model.script({ calls: [edit('a', '1', '2'), edit('a', '2', '3')] }, { text: 'a' });
    model.script({ calls: [edit('a', '3', '4')] }, { text: 'b' });
    await chat.turn('one');
    await chat.turn('two');
    expect(chat.all('approval')).toHaveLength(times);
    expect(readFileSync(join(folder, 'a'), 'utf8')).toBe('4\n');
  });

  test('applying edits covers neither commands nor guarded files', async () => {
    const { chat, model } = await startEngine({ files: { a: '1\n', '.vscode/tasks.json': '{}' } });
    model.script({
      calls: [edit('a', '1', '2'), command('make'), edit('.vscode/tasks.json', '{}', '[]')],
    });
    await chat.send('go');
    await chat.answer(await chat.next('approval'), { approved: true, applyEdits: 'conversation' });
    const second = await chat.next('approval');
    expect(second.proposal.command).toBe('make');
    await chat.answer(second);
    expect((await chat.next('approval')).rating.level).toBe('high');
  });
});

describe('output', () => {
  test('20 MB on one line keeps head and tail, and the middle can be found', async () => {
    const half = '数据'.repeat(1_700_000);
    const flood = tool('flood', 'safe', async () => ok(`START${half} needle ${half}END`));
    const { belay, chat, model } = await startEngine({ tools: [flood] });
    const search = ({ messages }) => {
      const [handle] = /out-\w+/.exec(messages.at(-1).content);
      const call = { name: 'analyze_output', arguments: { handle, pattern: 'needle' } };
      return { calls: [['call_tool', call]] };
    };
    model.script({ calls: [['flood', {}]] }, search, { text: 'Done.' });
    await chat.turn('go');

    const [capped, found] = toolMessages(model);
    expect(Buffer.byteLength(capped)).toBeLessThan(17_000);
    expect(capped).toMatch(/^START[数据]+\n\[\d+ of 20400016 bytes.*\]\n[数据]+END$/);
    expect(found).toContain('needle');
    const { output } = chat.events.find((event) => event.type === 'result');
    const stored = readFileSync(belay.conversations.outputPath(chat.id, output), 'utf8');
    expect(stored === `START${half} needle ${half}END`).toBe(true);
  });

  test('is live while the call runs, and kept when Stop ends a tool that ignores it', async () => {
    const stuck = tool('stuck', 'safe', ({ output }) => (output('step 1\n'), never));
    const { chat, model } = await startEngine({ tools: [stuck] });
    model.script({ calls: [['stuck', {}]] });
    await chat.send('go');
    expect((await chat.next('output')).text).toBe('step 1\n');
    await chat.stop();
    expect(await chat.next('result')).toMatchObject({
      cut: 'stopped',
      message: expect.stringMatching(/^step 1\nStopped/),
    });
  });
});
