// Switching models, what they cost, and the budget.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { whatIsFound } from '../../src/cli/found.ts';
import { Transcript } from '../../src/engine/conversation/transcript.ts';
import { addUsage, formatCost, NO_USAGE } from '../../src/engine/conversation/usage.ts';
import { placesToLook } from '../../src/engine/models/discover.ts';
import { command, read, startEngine, toolMessages } from '../rigs/engine.ts';
import { MODEL, startScriptedModel } from '../rigs/scripted-model.ts';

const files = { a: 'A', b: 'B', c: 'C', 'x.json': '{"a": {"b": 1}}' };
const using = (input, cached = 0) => ({
  usage: { prompt_tokens: input, prompt_tokens_details: { cached_tokens: cached } },
});

function stubEnv(name, value) {
  vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
}

async function withOther({ other: entry, ...settings } = {}) {
  const other = await startScriptedModel();
  onTestFinished(() => other.close());
  const models = { other: { baseUrl: other.url, model: MODEL, ...entry } };
  return { other, ...(await startEngine({ files, settings: { models, ...settings } })) };
}

describe('a switch', () => {
  const choice = { model: 'other' };

  test('holds for later messages of its conversation alone, in any window', async () => {
    const { chat, model, other, openWindow } = await withOther();
    other.script({ text: 'One.' }, { text: 'Two.' });
    await chat.turn('first', { choice });
    const window = await openWindow();
    await window.conversations.send(chat.id, 'second');
    await chat.next('done');
    model.script({ text: 'Three.' });
    await (await window.open()).turn('third');
    expect([other.requests.length, model.requests.length]).toEqual([2, 1]);
  });

  test('reaches the next request of a running turn', async () => {
    const { chat, model, other, conversations } = await withOther();
    const { promise: hold, resolve } = Promise.withResolvers();
    model.script({ text: 'Looking.', hold, calls: [read('a')] });
    other.script({ text: 'A.' });
    await chat.send('go');
    await chat.next('text');
    await conversations.choose(chat.id, choice);
    resolve();
    expect((await chat.next('done')).reason).toBe('finished');
    expect(toolMessages(other)).toEqual([expect.stringContaining('A')]);
    expect((await conversations.standing(chat.id)).choice).toEqual(choice);
  });

  test('between turns starts none, and comes with Continue or Retry', async () => {
    const { chat, other, conversations, open } = await withOther();
    const failed = await chat.turn('go', { choice: { model: 'misspelt' } });
    expect(failed.problem.code).toBe('unknown-model');
    await conversations.choose(chat.id, choice);
    expect(chat.events.at(-1).type).toBe('done');

    other.script({ text: 'Here.' }, { text: 'Again.' });
    await conversations.continue(chat.id, choice);
    expect((await chat.next('done')).reason).toBe('finished');
    const version = await (await conversations.history()).retry(chat.id, undefined, choice);
    expect((await (await open(version)).next('done')).reason).toBe('finished');
  });

  test("to one of VS Code's models is refused outside it, in plain words", async () => {
    const { chat } = await startEngine();
    const { problem } = await chat.turn('go', { choice: { model: 'copilot/x', editor: true } });
    expect(problem).toEqual({ code: 'editor-only', args: { model: 'copilot/x' } });
  });
});

test('the key of a model that is not in use is masked and withheld all the same', async () => {
  stubEnv('OTHER_PASS', 'plain-words-0123456');
  const { chat, model, belay } = await withOther({ other: { apiKey: '${OTHER_PASS}' } });
  model.script({ text: 'Fine.' });
  await chat.turn('it is plain-words-0123456');
  expect(JSON.stringify([model.requests, model.headers])).not.toContain('plain-words');
  expect(belay.config().secretVariables).toEqual(['OTHER_PASS']);
});

test('each reply has its cost, and currencies are not added up', async () => {
  const { chat, model, other } = await withOther({
    price: { input: 4, cached: 1, output: 100_000, currency: 'cny' },
    other: { price: { input: 1, output: 0 } },
  });
  model.script({ text: 'One.', ...using(1_000_000, 750_000) });
  other.script({ text: 'Two.', ...using(4200, 4000) });
  await chat.turn('first');
  await chat.turn('second', { choice: { model: 'other' } });
  const [first, second] = chat.all('reply');
  expect(first.usage).toMatchObject({ cost: 2.75, currency: 'CNY' });
  expect(formatCost(second.total, 'en')).toBe('¥2.75 + $0.0042');
  expect(formatCost(addUsage(second.total, second.total), 'en')).toBe('¥5.50 + $0.0084');
  expect(formatCost(NO_USAGE, 'en')).toBe('');
});

test('the fill is that of the last request, and drops with a compaction', async () => {
  const { chat, model } = await startEngine({ files, settings: { contextTokens: 100_000 } });
  model.script({ calls: [read('a')], ...using(1000) }, { text: 'A.', ...using(3000) });
  await chat.turn('go');
  const transcript = new Transcript({ events: chat.events, hasEarlier: false });
  expect(transcript.fill).toEqual({ used: 3010, size: 100_000 });
  transcript.append([{ type: 'compaction', before: 3010, after: 900, seq: 99, at: 0 }]);
  expect(transcript.fill).toEqual({ used: 900, size: 100_000 });
});

describe('a budget', () => {
  const step = (path) => ({ calls: [read(path)], ...using(590) });

  test.each([
    { budget: { tokens: 1000 } },
    { budget: { cost: 1 }, price: { input: 1000, output: 1000, currency: 'CNY' } },
  ])('pauses before a request, and going on grants one more: %j', async (settings) => {
    const { chat, model, openWindow } = await startEngine({ files, settings });
    model.script(step('a'), step('b'), step('c'), step('x.json'), { text: 'All read.' });
    expect((await chat.turn('go')).reason).toBe('budget');
    expect([model.requests.length, chat.all('result').length]).toEqual([2, 2]);

    await (await openWindow()).conversations.continue(chat.id);
    expect((await chat.next('done')).reason).toBe('budget');
    expect(model.requests).toHaveLength(4);
    expect((await chat.turn('and sum up')).reason).toBe('finished');
    expect(chat.all('warning')).toEqual([]);
  });

  test('counts earlier turns, and holds in JSON mode', async () => {
    const settings = { budget: { tokens: 500 } };
    const { chat, model, folder } = await startEngine({ files, settings });
    model.script({ text: 'Hi.', ...using(590) });
    expect((await chat.turn('hello')).reason).toBe('finished');
    const json = { file: `${folder}/x.json`, path: ['a'] };
    expect((await chat.turn('make it 2', { json })).reason).toBe('budget');
    expect(model.requests).toHaveLength(1);
  });

  test.each([
    [{ cost: 1 }, {}, 'no-price'],
    [{ tokens: 9 }, { usage: { prompt_tokens: 0, completion_tokens: 0 } }, 'no-usage'],
  ])('%j says once in a turn that it cannot count', async (budget, usage, code) => {
    const { chat, model } = await startEngine({ settings: { budget } });
    model.script({ calls: [command('pwd')], ...usage }, { text: 'Here.', ...usage });
    await chat.turn('go');
    expect(chat.all('warning').map(({ problem }) => problem.code)).toEqual([code]);
  });
});

describe('the first run', () => {
  async function serve(answer) {
    const server = createServer(answer).listen(0, '127.0.0.1');
    await once(server, 'listening');
    onTestFinished(() => server.close().closeAllConnections());
    return `http://127.0.0.1:${server.address().port}/v1`;
  }

  test('would look on this machine alone', () => {
    stubEnv('BELAY_LOCAL_SERVERS', undefined);
    const hosts = placesToLook().map(({ baseUrl }) => new URL(baseUrl).hostname);
    expect([...new Set(hosts)]).toEqual(['localhost']);
  });

  test('finds servers that list models, and names keys without showing or sending them', async () => {
    const model = await startScriptedModel();
    onTestFinished(() => model.close());
    const page = await serve((_, response) => response.end('<html>'));
    const silent = await serve(() => {});
    stubEnv('BELAY_LOCAL_SERVERS', `${silent}, ${page},${model.url}`);
    stubEnv('OPENAI_API_KEY', 'sk-never-shown');
    const found = await whatIsFound();
    expect(found.filter((text) => text.includes('answers here'))).toEqual([
      expect.stringContaining(`"baseUrl":"${model.url}","model":"${MODEL}"`),
    ]);
    expect(found.join()).toContain('"apiKey":"${OPENAI_API_KEY}"');
    expect(JSON.stringify([found, model.headers])).not.toContain('never-shown');
  });
});
