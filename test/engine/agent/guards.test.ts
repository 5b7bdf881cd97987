import { expect, test } from 'vitest';
import { edit, lastMessage, read, startEngine, toolMessages } from '../../rigs/engine.ts';

const rounds = (...calls) => [...calls.map((call) => ({ calls: [call] })), { text: 'Done.' }];
const notes = (chat) => chat.all('note').map(({ text }) => text);

test('a fourth identical call is refused, and so is a fifth, however it is spelled', async () => {
  const { chat, model } = await startEngine({ files: { a: 'same' } });
  const call = ['read_file', { path: 'a', limit: 9 }];
  model.script(...rounds(call, call, call, ['read_file', '{ "limit": 9, "path": "a" }'], call));
  await chat.turn('go');
  expect(chat.all('result').map(({ cut }) => cut)).toEqual([
    undefined,
    undefined,
    undefined,
    'refused',
    'refused',
  ]);
});

test('the same call after an edit is not a repeat', async () => {
  const { chat, model } = await startEngine({ files: { a: 'same', b: 'one' } });
  model.script(...rounds(read('a'), read('a'), read('a'), edit('b', 'one', 'two'), read('a')));
  await chat.send('go');
  await chat.answer(await chat.next('approval'));
  await chat.next('done');
  expect(toolMessages(model).at(-1)).toContain('same');
  expect(chat.all('result').at(-1).success).toBe(true);
});

test('three failures in a row are pointed out, and four rounds without news are nudged', async () => {
  const { chat, model } = await startEngine();
  model.script(...rounds(read('a'), read('b'), read('c'), read('d')));
  await chat.turn('go');
  expect(notes(chat)).toEqual([
    expect.stringContaining('3 calls in a row'),
    expect.stringContaining('nothing new'),
  ]);
  expect(lastMessage(model).content).toContain('nothing new');
});

test('a turn that makes progress is left alone', async () => {
  const { chat, model } = await startEngine({ files: { a: '1', b: '2', c: '3' } });
  model.script(...rounds(read('a'), read('x'), read('b'), read('y'), read('c')));
  await chat.turn('go');
  expect(notes(chat)).toEqual([]);
});

test('no call of a reply that was cut off at the token limit runs', async () => {
  const { chat, model } = await startEngine({ files: { a: 'text' } });
  const cutOff = ['write_file', '{"path": "b", "content": "hal'];
  model.script({ calls: [read('a'), cutOff], finish: 'length' }, { text: 'I see.' });
  await chat.turn('go');
  expect(chat.all('start')).toEqual([]);
  expect(toolMessages(model)).toEqual(Array(2).fill(expect.stringContaining('token limit')));
});
