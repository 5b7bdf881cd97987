import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { loadConfig } from '../../../src/engine/config/load.ts';
import { chosenModel } from '../../../src/engine/models/chosen.ts';
import { keyInEnvironment, Models } from '../../../src/engine/models/models.ts';
import { targetFrom } from '../../../src/extension/setup/urls.ts';
import { tempFolder } from '../../rigs/folders.ts';

function load(user, project = {}, sources = {}) {
  return loadConfig({
    home: tempFolder({ 'config.json': JSON.stringify(user) }),
    folders: [tempFolder({ '.belay/config.json': JSON.stringify(project) })],
    log: console,
    ...sources,
  });
}

const price = { input: 2, output: 8 };
const waiting = ({ trust }) => trust.waiting.map(({ key }) => key);

describe('the chosen model', () => {
  const config = () =>
    load({
      provider: 'deepseek',
      model: 'flash',
      reasoning: 'off',
      price,
      models: {
        '深度 思考': { model: 'pro', reasoning: 'HIGH' },
        'gpt-5.4': { provider: 'openai' },
      },
    });

  test.each([
    [{}, { provider: 'deepseek', model: 'flash', reasoning: 'off', price }],
    [{ reasoning: 'low' }, { model: 'flash', reasoning: 'low' }],
    [{ model: 'listed' }, { provider: 'deepseek', model: 'listed', price: undefined }],
    [{ model: 'constructor' }, { provider: 'deepseek', model: 'constructor' }],
    [{ model: '深度 思考' }, { provider: 'deepseek', model: 'pro', reasoning: 'high' }],
    [{ model: 'gpt-5.4' }, { provider: 'openai', model: 'gpt-5.4', reasoning: undefined }],
    [
      { model: 'gpt-5.4', editor: true, reasoning: 'on' },
      { provider: 'vscode', reasoning: undefined },
    ],
  ])('for %j', (choice, expected) => {
    expect(chosenModel(config(), choice)).toMatchObject(expected);
  });

  test('is the first of `models` where there is no `model`', () => {
    const models = { first: { provider: 'ollama' }, second: {} };
    expect(chosenModel(load({ models })).name).toBe('first');
  });

  test("has the top level's price only if it is the default", () => {
    const config = load({ provider: 'qwen', price, models: { first: {}, second: {} } });
    const prices = ['first', 'second'].map((model) => chosenModel(config, { model }).price);
    expect(prices).toEqual([price, undefined]);
  });

  test('does not get the price or the format of the one that it replaces', () => {
    const user = { provider: 'qwen', model: 'a', api: 'responses', contextTokens: 9000, price };
    const over = (settings) => load(user, {}, { settings: () => settings });
    expect(over({ model: 'b' })).toMatchObject({ price: undefined, api: 'responses' });
    expect(over({ provider: 'qwen', model: 'a' })).toMatchObject({ price, contextTokens: 9000 });
    const elsewhere = { price: undefined, api: undefined, contextTokens: undefined };
    expect(over({ provider: 'ollama' })).toMatchObject(elsewhere);
  });
});

test.each([
  [{ models: { a: { apiKey: '${KEY}' } } }, 'models.a.apiKey: expected "provider" or "baseUrl"'],
  [{ models: { a: { provider: 'qwen', apiKey: 'sk-1' } } }, 'and not the key itself'],
  [{ models: { a: { contextWindow: 8000 } } }, 'contextWindow'],
  [{ price: { input: 1 } }, 'price.output'],
  [{ price: { ...price, currency: '¥' } }, 'such as USD or CNY'],
  [{ budget: { cost: 0 } }, 'budget.cost'],
])('%j is a mistake with a cause', (user, cause) => {
  expect(() => load(user)).toThrow(cause);
});

describe('a project', () => {
  test('needs trust for its models and prices, and its variables are not heeded before', () => {
    const project = { models: { a: { provider: 'qwen', apiKey: '${PATH}' } }, price, api: 'chat' };
    const config = load({}, { ...project, model: 'a' });
    expect(waiting(config)).toEqual(['api', 'models', 'price', 'model']);
    expect([config.models, config.price, config.secretVariables]).toEqual([{}, undefined, []]);
  });

  test("replaces a user's model whole, so that the key stays behind", () => {
    const user = { models: { a: { provider: 'qwen', apiKey: '${MINE}' } } };
    const project = { models: { a: { baseUrl: 'https://other.test' } } };
    const config = load(user, project, { trustProject: true });
    expect(config.models.a).toEqual(project.models.a);
    expect(config.secretVariables).toEqual(['MINE']);
  });

  test.each([
    [{ budget: { tokens: 50, cost: 1 } }, [], { tokens: 50, cost: 1 }],
    [{ budget: {} }, [], { tokens: 100, cost: 2 }],
    [{ budget: { tokens: 101 } }, ['budget'], { tokens: 100, cost: 2 }],
    [{ budget: { tokens: 1, cost: 3 } }, ['budget'], { tokens: 100, cost: 2 }],
    [{ model: 'unpriced' }, ['model'], { tokens: 100, cost: 2 }],
  ])('can lower a budget, and no more: %j', (project, keys, budget) => {
    const config = load({ model: 'a', price, budget: { tokens: 100, cost: 2 } }, project);
    expect([waiting(config), config.budget, config.price]).toEqual([keys, budget, price]);
  });

  test("may name a model, but not move to another of the user's services", () => {
    const settings = () => ({ models: { cloud: { provider: 'qwen' } } });
    const user = { provider: 'ollama', model: 'a' };
    expect(load(user, { model: 'b' }, { settings }).model).toBe('b');
    expect(load(user, { model: 'cloud' }, { settings }).model).toBe('a');
  });

  test.each([
    { provider: 'qwen', model: 'local', models: { local: { provider: 'ollama' } } },
    { provider: 'qwen', models: { local: { provider: 'ollama' } } },
    { provider: 'vscode', model: 'ollama/qwen3' },
  ])('cannot lead away from the service of the default model: %j', (user) => {
    const config = load(user, { model: 'copilot/b' });
    expect([waiting(config), config.model]).toEqual([['model'], user.model]);
  });
});

test("no model gets another service's key", async () => {
  onTestFinished(() => vi.unstubAllEnvs());
  vi.stubEnv('BELAY_API_KEY', 'of-the-default');
  vi.stubEnv('OWN', 'its-own');
  const config = load({
    baseUrl: 'https://a.test/v1',
    models: {
      same: {},
      samePlace: { baseUrl: 'https://a.test/other' },
      otherAccount: { baseUrl: 'https://a.test/v1', apiKey: '${OWN}' },
      otherPort: { baseUrl: 'https://a.test:8443/v1' },
      stored: { baseUrl: 'https://b.test' },
      own: { baseUrl: 'https://c.test', apiKey: '${OWN}' },
    },
  });
  const models = new Models({
    apiKey: async (url) => (url === 'https://b.test' ? 'kept' : undefined),
  });
  const keys = Object.keys(config.models).map((model) =>
    models.keyFor(config, chosenModel(config, { model })),
  );
  const expected = ['of-the-default', 'of-the-default', 'its-own', undefined, 'kept', 'its-own'];
  expect(await Promise.all(keys)).toEqual(expected);
});

test('beside BELAY_BASE_URL, BELAY_API_KEY is for that service alone', () => {
  onTestFinished(() => vi.unstubAllEnvs());
  vi.stubEnv('BELAY_API_KEY', 'of-a');
  vi.stubEnv('BELAY_BASE_URL', 'https://a.test/v1');
  const keyAt = (baseUrl) => keyInEnvironment({ baseUrl }, { baseUrl });
  expect(['https://a.test/v2', 'https://b.test'].map(keyAt)).toEqual(['of-a', undefined]);
});

test.each([
  ['azure', ' My-Team ', 'https://my-team.openai.azure.com/openai/v1'],
  ['azure', 'https://a.openai.azure.com/', 'https://a.openai.azure.com/openai/v1'],
  [
    'azure',
    'https://a.cognitiveservices.azure.com/openai/deployments/x/chat/completions?api-version=1',
    'https://a.cognitiveservices.azure.com/openai/v1',
  ],
  ['azure', 'https://gateway.test/azure', 'https://gateway.test/azure'],
  ['bedrock', 'us-gov-west-1', 'https://bedrock-runtime.us-gov-west-1.amazonaws.com'],
  ['bedrock', 'virginia', undefined],
  ['compatible', 'us-east-1', undefined],
])('the set-up of %s takes %j for %s', (provider, typed, url) => {
  expect(targetFrom(provider, typed)?.baseUrl).toBe(url);
});
