import { describe, expect, test } from 'vitest';
import { listModels } from '../../../src/engine/models/open.ts';
import { connectionTarget } from '../../../src/engine/models/providers.ts';
import { ask } from '../../rigs/services/contract.ts';
import { Refusal } from '../../rigs/services/service.ts';
import { serve, setVariables } from '../../rigs/services/services.ts';

const FORMATS = ['compatible', 'openai', 'anthropic', 'bedrock'];

async function outcome(provider, reply, spec) {
  const service = await serve(provider);
  service.script(reply);
  return ask(await service.open(spec)).catch((error) => error);
}

describe.each(FORMATS)('%s', (provider) => {
  test('gives up on a stream that stalls', async () => {
    const reply = { text: 'Half', hold: new Promise(() => {}) };
    const { problem } = await outcome(provider, reply, { stallSeconds: 0.05 });
    expect(problem.code).toBe('stalled');
  });

  test('follows no redirect', async () => {
    const [service, elsewhere] = [await serve(provider), await serve(provider)];
    const location = new URL(elsewhere.url).origin;
    service.script({ refusal: new Refusal('Moved.', 307), location });
    await expect(ask(await service.open())).rejects.toThrow('does not answer like a model API');
    expect(elsewhere.headers).toEqual([]);
  });

  test.each([true, false])('sends nothing from the environment (with a key: %s)', async (keyed) => {
    const service = await serve(provider);
    const names = ['API_KEY', 'AUTH_TOKEN', 'ADMIN_KEY', 'ORG_ID', 'PROJECT_ID', 'WORKSPACE_ID'];
    for (const maker of ['OPENAI', 'ANTHROPIC']) {
      setVariables(Object.fromEntries(names.map((name) => [`${maker}_${name}`, 'private'])));
      setVariables({ [`${maker}_CUSTOM_HEADERS`]: 'X-Token: private\nAuthorization: private' });
    }
    setVariables({ AWS_BEARER_TOKEN_BEDROCK: 'private' });
    const api = { openai: 'responses', compatible: 'chat' }[provider] ?? provider;
    const gateway = { provider: 'compatible', api, apiKey: keyed ? 'own' : undefined };
    await ask(await service.open(gateway)).catch(() => {});
    expect(service.headers).toHaveLength(1);
    expect(JSON.stringify(service.headers)).not.toContain('private');
  });
});

test.each([
  ['Range of input length should be [1, 30720]', 30_720],
  ['Your request exceeded model token limit: 262144 (requested: 270000)', 262_144],
  ['input length and `max_tokens` exceed context limit: 190000 + 32000 > 200000', 200_000],
  ['Input tokens exceed the configured limit of 272000 tokens. context_length_exceeded', 272_000],
  ['The prompt (length 9000) is longer than the maximum model length of 8192.', 8192],
  ['request (5000 tokens) exceeds the available context size (4096 tokens)', 4096],
  ['However, the model is loaded with context length of only 4096 tokens.', 4096],
  ['The tokens to keep are greater than the context length (n_keep: 5000>= n_ctx: 4096)', 4096],
  ["This model's maximum prompt length is 131072 but the request contains 140000 tokens.", 131_072],
  ['prompt token count of 140000 exceeds the limit of 128000', 128_000],
  ['Input is too long for requested model.', undefined],
  ['Prompt exceeds max length', undefined],
  ['invalid params, context window exceeds limit', undefined],
  ['Please reduce the length of the messages or completion.', undefined],
])('%j is an overflow at %s', async (message, limit) => {
  const { problem } = await outcome('compatible', { refusal: new Refusal(message) });
  expect([problem.code, problem.args.limit]).toEqual(['overflow', limit]);
});

test.each([
  ['needs-responses', 'Function tools are not supported here. Please use /v1/responses instead.'],
  ['no-tools', '"auto" tool choice requires --enable-auto-tool-choice to be set'],
])('%s for %j', async (code, message) => {
  const { problem } = await outcome('compatible', { refusal: new Refusal(message) });
  expect(problem.code).toBe(code);
});

test('Responses tells an overflow and a wait within its stream', async () => {
  const overflow = await outcome('openai', { text: 'Half', fault: 'overflow' });
  const limited = await outcome('openai', { text: 'Half', fault: 'rate-limit' });
  expect([overflow.problem.code, limited.retry]).toEqual(['overflow', { afterMs: 1500 }]);
});

test.each([
  ['openrouter', { written: 200, cost: 0.0123 }, { written: 200, cost: 0.0123 }],
  ['openai', { written: 200 }, { written: 200 }],
  ['gemini', { output: 10, total_tokens: 1500 }, { output: 500 }],
  ['deepseek', { prompt_cache_hit_tokens: 640 }, { cached: 640 }],
])('from %s, the usage %j means %j', async (provider, reported, meant) => {
  const { usage } = await outcome(provider, { text: 'Hi.', usage: { input: 1000, ...reported } });
  expect(usage).toMatchObject(meant);
});

describe('the window', () => {
  const listed = (field) => ({
    data: [
      { id: 'other', [field]: 1 },
      { id: 'm', [field]: 32_768 },
    ],
  });

  test.each([
    ['anthropic', '/v1/models/m', { id: 'm', max_input_tokens: 32_768 }],
    ['openrouter', '/v1/models', listed('context_length')],
    ['vllm', '/v1/models', listed('max_model_len')],
    ['lmstudio', '/api/v0/models', listed('loaded_context_length')],
    ['ollama', '/api/ps', { models: [{ name: 'm:latest', context_length: 32_768 }] }],
    ['llamacpp', '/props', { default_generation_settings: { n_ctx: 32_768 } }],
  ])('is learnt from %s at %s, once it has begun to answer', async (provider, path, page) => {
    const service = await serve(provider, { pages: { [path]: page } });
    const model = await service.open({ model: 'm' });
    expect([model.contextTokens, service.headers]).toEqual([undefined, []]);
    service.script({ text: 'Hi.' });
    await ask(model);
    await expect.poll(() => model.contextTokens, { interval: 5 }).toBe(32_768);
    expect((await service.open({ model: 'm' })).contextTokens).toBe(32_768);
    expect((await service.open({ model: 'm', contextTokens: 8000 })).contextTokens).toBe(8000);
  });
});

test.each([
  ['anthropic', '/v1/models?limit=1000', 'claude-x', 'claude-x'],
  ['gemini', '/v1/models', 'models/gemini-x', 'gemini-x'],
])('%s lists its models', async (provider, path, id, name) => {
  const { spec } = await serve(provider, { pages: { [path]: { data: [{ id }] } } });
  expect(await listModels(spec)).toEqual([name]);
  await expect(listModels({ ...spec, apiKey: 'wrong' })).rejects.toThrow('did not accept');
});

test('Azure gets a token from Entra as a bearer token', async () => {
  const service = await serve('azure');
  await ask(await service.open({ apiKey: 'eyJ.a.b' })).catch(() => {});
  expect(service.headers).toMatchObject([{ authorization: 'Bearer eyJ.a.b' }]);
});

test('an Anthropic URL may end in /v1', async () => {
  const service = await serve('anthropic');
  service.script({ text: 'Hi.' });
  const target = connectionTarget({ provider: 'anthropic', baseUrl: `${service.url}/v1/messages` });
  expect(await ask(await service.open(target))).toMatchObject({ text: 'Hi.' });
});

test.each([
  ['https://api.openai.com/v1/responses', 'openai'],
  ['https://team.openai.azure.com/openai/v1/', 'azure'],
  ['https://bedrock-runtime.us-east-1.amazonaws.com', 'bedrock'],
  ['https://bedrock-runtime.us-east-1.amazonaws.com/openai/v1', 'compatible'],
  ['https://ws1.cn-beijing.maas.aliyuncs.com/compatible-mode/v1', 'qwen'],
  ['http://gpu.test:1234/v1', 'lmstudio'],
  ['http://gateway.test:8080/v1', 'compatible'],
])('%s is %s', (baseUrl, provider) => {
  expect(connectionTarget({ baseUrl }).provider).toBe(provider);
});

test('Qwen’s limit of tokens a minute is waited out, though its code speaks of a quota', async () => {
  const link = 'https://help.aliyun.com/zh/model-studio/error-code#token-limit';
  const refusal = new Refusal(`Allocated quota exceeded. See: ${link}`, 429, 'insufficient_quota');
  expect((await outcome('qwen', { refusal })).problem.code).toBe('rate-limit');
});

test('a refusal that only names a thinking model costs the reasoning setting nothing', async () => {
  const service = await serve('compatible');
  const model = await service.open({ reasoning: 'high' });
  const refusal = new Refusal('kimi-k2-thinking takes no images.');
  service.script({ refusal }, { refusal }, { text: 'Hi.' });
  await expect(ask(model)).rejects.toThrow();
  const { warning } = await ask(model);
  expect([service.body().reasoning_effort, warning]).toEqual(['high', undefined]);
});
