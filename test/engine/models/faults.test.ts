import { once } from 'node:events';
import { createServer } from 'node:net';
import { describe, expect, test, vi } from 'vitest';
import { patienceFor } from '../../../src/engine/models/client-options.ts';
import { lastMessage, never, startEngine } from '../../rigs/engine.ts';
import { failure, MODEL } from '../../rigs/scripted-model.ts';

const noWait = { 'retry-after-ms': '1' };
const problemOf = async (chat) => (await chat.turn('go')).problem;

describe('each lasting fault has its own message', () => {
  test.each([
    ['no-balance', failure(402, 'Insufficient Balance')],
    [
      'no-balance',
      { status: 429, body: { error: { message: 'Quota.', code: 'insufficient_quota' } } },
    ],
    ['unknown-model', failure(400, 'Model Not Exist')],
    ['unknown-model', failure(404, 'Not found the model kimi-x or Permission denied')],
    ['unknown-model', failure(404, 'No endpoints found for maker/retired.')],
    ['no-tools', failure(404, 'No endpoints found that support tool use.')],
    ['no-tools', failure(400, 'gemma3:1b does not support tools')],
    ['no-key', { status: 400, body: [{ error: { message: 'API key not valid.' } }] }],
    ['not-an-api', { status: 200, body: { error: 'Unexpected endpoint or method.' } }],
    ['filtered', { text: 'Half an ans', finish: 'content_filter' }],
    ['filtered', { raw: 'data: {"error":{"code":"data_inspection_failed","message":"No."}}\n\n' }],
    ['bad-request', failure(400, 'Unknown field: stream_options')],
    ['not-an-api', { status: 200, body: '<html>Welcome</html>' }],
    ['not-an-api', { status: 302, body: '', headers: { location: '/elsewhere' } }],
    ['no-balance', { raw: 'data: {"error":{"code":402,"message":"No credit"}}\n\n' }],
    ['rate-limit', failure(429, 'Come back tomorrow', { 'retry-after': '86400' })],
  ])('%s for %j', async (code, reply) => {
    const { chat, model } = await startEngine();
    model.script(reply);
    expect(await problemOf(chat)).toMatchObject({ code });
    expect(model.requests).toHaveLength(1);
  });

  test.each([
    ['no-model', { settings: { model: undefined } }],
    ['unknown-model', { settings: { model: 'gone' } }],
    ['no-key', { settings: { provider: 'deepseek' } }],
    ['no-key', { rules: { apiKey: 'right' } }],
    ['wrong-key', { rules: { apiKey: 'right' }, apiKey: async () => 'wrong' }],
    ['bad-key', { apiKey: async () => 'sk-密钥' }],
    ['bad-config', { settings: { maxRounds: 'many' } }],
  ])('%s for %j', async (code, options) => {
    const { chat } = await startEngine(options);
    expect(await problemOf(chat)).toMatchObject({ code });
  });

  test('a key that the service quotes stays out of the log', async () => {
    const { chat, model } = await startEngine({ apiKey: async () => 'sk-0123' });
    model.script(failure(401, 'The key sk-0123 is wrong.'));
    expect((await problemOf(chat)).detail).toBe('401 The key [key] is wrong.');
  });

  test('a limit on provisioned throughput is no sign that the model cannot see', async () => {
    const { chat, model } = await startEngine();
    model.script(failure(429, 'The provisioned throughput is used.', noWait), { text: 'A dot.' });
    const image = { mimeType: 'image/png', base64: 'AAAA' };
    await chat.turn('Look.', { attached: [{ label: 'dot', image }] });
    expect(JSON.stringify(lastMessage(model))).toContain('image_url');
  });

  test('the message is kept, and Retry sends the same request', async () => {
    const { chat, model } = await startEngine();
    model.script(failure(402, 'Insufficient Balance'), { text: 'Hello.' });
    await chat.turn('my long question');
    await chat.continue();
    expect(await chat.next('done')).toMatchObject({ reason: 'finished' });
    expect(model.requests[1]).toEqual(model.requests[0]);
    expect(lastMessage(model).content).toBe('my long question');
  });

  test('a message after an unanswered one joins it, so that roles alternate', async () => {
    const { chat, model } = await startEngine();
    model.script(failure(402, 'Insufficient Balance'), { text: 'Hello.' });
    await chat.turn('one');
    await chat.turn('two');
    expect(model.requests[1].messages.slice(1)).toEqual([{ role: 'user', content: 'one\n\ntwo' }]);
  });
});

describe('a passing fault is retried in view', () => {
  test.each([
    ['rate-limit', failure(429, 'Slow down', noWait)],
    ['service-error', { status: 502, body: '<html>Bad gateway</html>', headers: noWait }],
    ['cut-stream', { text: 'Half an ans', cut: true }],
    ['cut-stream', { raw: 'data: {"choices":[{"delta":{"content":"Half"}}]}\n\n' }],
    ['stalled', { text: 'Half an ans', hold: never }],
    ['cut-stream', { text: 'Half an ans', finish: 'insufficient_system_resource' }],
    ['cut-stream', { text: 'Half an ans', finish: 'error' }],
    ['stalled', { wait: never }],
    ['empty-reply', {}],
  ])('%s for %j', async (code, reply) => {
    const settings = { stallSeconds: code === 'stalled' ? 1 : undefined };
    const { chat, model } = await startEngine({ settings });
    model.script(reply, { text: 'Whole.' }, { text: 'Again.' });
    expect(await chat.turn('go')).toMatchObject({ reason: 'finished' });
    expect(chat.all('retry')).toMatchObject([{ problem: { code }, attempt: 1 }]);
    await chat.turn('more');
    expect(model.requests[2].messages[2].content).toBe('Whole.');
  });

  test('an empty reply is paid for, and the model hears of it', async () => {
    const { chat, model } = await startEngine({ settings: { price: { input: 1e6, output: 0 } } });
    const usage = { prompt_tokens: 7, completion_tokens: 3 };
    model.script({ usage }, { text: 'Whole.', usage });
    await chat.turn('go');
    expect(lastMessage(model).content).toMatch(/^go\s+<note>Your reply arrived empty/);
    expect(chat.all('reply')[0].total).toMatchObject({ input: 14, output: 6, cost: 14 });
  });

  test('but not for ever', async () => {
    const { chat, model } = await startEngine();
    model.script(...Array(9).fill(failure(503, 'Overloaded', noWait)));
    expect(await problemOf(chat)).toMatchObject({ code: 'service-error' });
    expect(model.requests).toHaveLength(4);
  });

  test('an unreachable URL names the cause, and Stop ends the wait', async () => {
    const server = createServer();
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const baseUrl = `http://127.0.0.1:${server.address().port}/v1`;
    await once(server.close(), 'close');
    const { chat } = await startEngine({ settings: { baseUrl } });
    await chat.send('go');
    const { problem } = await chat.next('retry');
    expect(problem).toMatchObject({
      code: 'unreachable',
      detail: expect.stringContaining('ECONNREFUSED'),
    });
    await chat.stop();
    expect(await chat.next('done')).toMatchObject({ reason: 'stopped' });
  });
});

describe('a slow local model', () => {
  test('has more than 300 s to begin', () => {
    const patience = patienceFor({ provider: 'compatible', baseUrl: 'http://127.0.0.1:8000/v1' });
    expect(patience.beginMs).toBe(1_800_000);
  });

  test('is not given up after the 5 s that Node allows an idle pooled socket', async () => {
    const { chat, model } = await startEngine();
    const late = () => ({
      text: 'Late.',
      wait: new Promise((resolve) => setTimeout(resolve, 5500)),
    });
    model.script({ text: 'Soon.' }, late);
    await chat.turn('one');
    expect(await chat.turn('two')).toMatchObject({ reason: 'finished' });
    expect(chat.all('retry')).toEqual([]);
  });
});

describe('set-up', () => {
  test('lists the service’s models, and tests the key', async () => {
    const { belay, model } = await startEngine({ rules: { apiKey: 'right' } });
    const connection = {
      provider: 'compatible',
      baseUrl: model.url,
      apiKey: 'right',
      model: MODEL,
    };
    expect(await belay.models.list(connection)).toEqual([MODEL]);
    await belay.models.test(connection);
    await expect(belay.models.test({ ...connection, apiKey: 'wrong' })).rejects.toThrow(
      'did not accept',
    );
    await expect(belay.models.list({ ...connection, baseUrl: `${model.url}/x` })).rejects.toThrow(
      'ends in /v1',
    );
  });

  test('nothing meant for OpenAI goes to another service', async ({ onTestFinished }) => {
    for (const name of ['API_KEY', 'ADMIN_KEY', 'ORG_ID', 'PROJECT_ID']) {
      vi.stubEnv(`OPENAI_${name}`, 'private');
    }
    vi.stubEnv('OPENAI_CUSTOM_HEADERS', 'X-Token: private\nAuthorization: private');
    onTestFinished(() => vi.unstubAllEnvs());
    const { chat, model } = await startEngine();
    model.script({ text: 'Hello.' });
    expect(await chat.turn('go')).toMatchObject({ reason: 'finished' });
    expect(JSON.stringify(model.headers)).not.toContain('private');
  });
});
