import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ThinkTags } from '../../../src/engine/models/chat/think-tags.ts';
import { connectionTarget } from '../../../src/engine/models/providers.ts';
import { read, startEngine, toolMessages } from '../../rigs/engine.ts';

const files = { a: 'alpha', b: 'beta' };
const both = [expect.stringContaining('alpha'), expect.stringContaining('beta')];
const call = (fields, name, args) => ({
  tool_calls: [{ ...fields, function: { name, arguments: args } }],
});
const whole = (fields, path) => call(fields, 'read_file', JSON.stringify({ path }));

describe('each streamed call runs once, with its own arguments', () => {
  test.each(
    Object.entries({
      'no index': [whole({ id: 'x' }, 'a'), whole({ id: 'y' }, 'b')],
      'index always 0': [whole({ index: 0, id: 'x' }, 'a'), whole({ index: 0, id: 'y' }, 'b')],
      'no index and no id': [whole({}, 'a'), whole({}, 'b')],
      'one id for both': [whole({ index: 0, id: 'x' }, 'a'), whole({ index: 1, id: 'x' }, 'b')],
      'arguments as an object': [
        call({ index: 0, id: 'x' }, 'read_file', { path: 'a' }),
        call({ index: 1, id: 'y' }, 'read_file', { path: 'b' }),
      ],
      'interleaved, with empty ids and names later': [
        call({ index: 0, id: 'x' }, 'read_file', '{"path":'),
        call({ index: 1, id: 'y' }, 'read_file', '{"path":'),
        call({ index: 0, id: '' }, '', '"a"}'),
        call({ index: 1, id: '' }, '', '"b"}'),
      ],
      'id and name repeated in each piece': [
        call({ index: 0, id: 'x' }, 'read_file', '{"path":'),
        call({ index: 0, id: 'x' }, 'read_file', '"a"}'),
        call({ index: 0, id: 'x' }, 'read_file', ''),
        whole({ index: 1, id: 'y' }, 'b'),
      ],
    }),
  )('%s', async (_, deltas) => {
    const { chat, model } = await startEngine({ files });
    model.script({ deltas, finish: 'stop' }, { text: 'Done.' });
    await chat.turn('go');
    expect(toolMessages(model)).toEqual(both);
  });

  test('a provider that calls everything call_0', async () => {
    const { chat, model } = await startEngine({ files });
    const round = (path) => ({ deltas: [whole({ index: 0, id: 'call_0' }, path)] });
    model.script(round('a'), round('b'), { text: 'Done.' });
    await chat.turn('go');
    expect(toolMessages(model)).toEqual(both);
  });
});

test('a call with an argument named "constructor" goes back as it was written', async () => {
  const { chat, model } = await startEngine({ files });
  const args = { path: 'a', constructor: 'Ferrari' };
  model.script({ calls: [['read_file', args]] }, { text: 'Done.' });
  await chat.turn('go');
  const [sent] = model.requests[1].messages[2].tool_calls;
  expect(JSON.parse(sent.function.arguments)).toEqual(args);
});

describe('reasoning', () => {
  test.each([
    ['Mistral', { type: 'thinking', thinking: [{ type: 'text', text: '想一想' }] }],
    ['Databricks', { type: 'reasoning', summary: [{ type: 'summary_text', text: '想一想' }] }],
  ])('in a list of parts, as %s sends it, is parted from the answer', async (_, thought) => {
    const { chat, model } = await startEngine();
    const contents = [[thought], [{ type: 'text', text: 'It is ' }], 'so.'];
    model.script({ deltas: contents.map((content) => ({ content })), finish: 'stop' });
    await chat.turn('go');
    const said = (type) =>
      chat
        .all(type)
        .map(({ text }) => text)
        .join('');
    expect([said('reasoning'), said('text')]).toEqual(['想一想', 'It is so.']);
  });

  test('goes back to DeepSeek on every reply, also after a reload', async () => {
    const { chat, model, belay, openWindow } = await startEngine({
      files,
      settings: { provider: 'deepseek' },
      rules: { needsReasoning: true },
      apiKey: async () => 'key',
    });
    model.script({ reasoning: '先读文件', calls: [read('a')] }, { text: 'One.' }, { text: 'Two.' });
    await chat.turn('go');
    await belay.close();
    await (await openWindow()).conversations.send(chat.id, 'more');
    await expect.poll(() => model.requests).toHaveLength(3);
    const replies = model.requests[2].messages.filter(({ role }) => role === 'assistant');
    expect(replies.map((reply) => reply.reasoning_content)).toEqual(['先读文件', ' ']);
  });

  test('signatures go back as they came', async () => {
    const { chat, model } = await startEngine({ files });
    const details = [{ type: 'reasoning.encrypted', data: 'abc' }];
    const extra_content = { google: { thought_signature: 'xyz' } };
    const deltas = [
      { reasoning: 'Hm.', reasoning_details: details },
      whole({ id: 'x', extra_content }, 'a'),
    ];
    model.script({ deltas }, { text: 'Done.' });
    await chat.turn('go');
    const reply = model.requests[1].messages[2];
    expect(reply).toMatchObject({ reasoning_details: details, tool_calls: [{ extra_content }] });
    expect(reply).not.toHaveProperty('reasoning_content');
  });

  test.each([
    [
      '\n<think>a < b</think>\n\nSo <think> is a tag.',
      { reasoning: 'a < b', text: 'So <think> is a tag.' },
    ],
    ['<thing> is not', { reasoning: '', text: '<thing> is not' }],
    ['<think>cut off </th', { reasoning: 'cut off </th', text: '' }],
  ])('in think tags is parted from the answer, wherever %j is split', async (content, expected) => {
    await fc.assert(
      fc.property(fc.array(fc.integer({ min: 1, max: 9 })), (sizes) => {
        const parts = { reasoning: '', text: '' };
        const tags = new ThinkTags((type, text) => (parts[type] += text));
        const rest = Array.from(content);
        for (const size of [...sizes, Infinity]) tags.write(rest.splice(0, size).join(''));
        tags.end();
        expect(parts).toEqual(expected);
      }),
    );
  });
});

describe('Ollama', () => {
  test.each([
    ['is caught cutting the prompt', { prompt_tokens: 4096 }, ['prompt-cut']],
    ['is not blamed for a whole one', {}, []],
  ])('%s', async (_, usage, codes) => {
    const { chat, model } = await startEngine({ settings: { provider: 'ollama' } });
    model.script({ text: 'Hm.', usage });
    await chat.turn('a long log line\n'.repeat(2000));
    expect(chat.all('warning').map(({ problem }) => problem.code)).toEqual(codes);
  });
});

test.each([
  [{ provider: 'moonshot' }, 'moonshot', 'https://api.moonshot.ai/v1'],
  [{ baseUrl: 'https://api.deepseek.com/v1/' }, 'deepseek', 'https://api.deepseek.com/v1'],
  [{ baseUrl: 'http://gpu.test:11434/v1/chat/completions' }, 'ollama', 'http://gpu.test:11434/v1'],
  [{ baseUrl: 'https://gateway.test/v1' }, 'compatible', 'https://gateway.test/v1'],
])('%j means %s at %s', (config, provider, baseUrl) => {
  expect(connectionTarget(config)).toEqual({ provider, baseUrl });
});
