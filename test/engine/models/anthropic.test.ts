import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { regionOf } from '../../../src/engine/models/anthropic/bedrock.ts';
import { connectionTarget } from '../../../src/engine/models/providers.ts';
import { tempFolder } from '../../rigs/folders.ts';
import { AWS } from '../../rigs/services/bedrock.ts';
import { ask, READ, resultsOf, user } from '../../rigs/services/contract.ts';
import { KEY } from '../../rigs/services/service.ts';
import { serve, setVariables } from '../../rigs/services/services.ts';

const call = [READ.name, { path: 'a' }];
const ON_A_BUDGET = { thinkingTypes: ['enabled', 'disabled'] };
const problemOf = (asking) => asking.catch(({ problem }) => problem);

describe.each(['anthropic', 'bedrock'])('%s', (provider) => {
  test('each request reads from the cache all that the last one sent', async () => {
    const service = await serve(provider);
    const model = await service.open();
    const messages = [user('Hello')];
    let sent = 0;
    for (const calls of [1, 30, 1, 1, 2, 1]) {
      service.script({ reasoning: 'Hm.', calls: Array(calls).fill(call) });
      const { message, usage } = await ask(model, messages);
      expect(usage).toMatchObject({ cached: sent, written: usage.input - sent });
      sent = usage.input;
      messages.push(message, ...resultsOf(message));
    }
  });

  test('redacted, hidden and interleaved thinking goes back in its order', async () => {
    const service = await serve(provider);
    const model = await service.open();
    const blocks = [
      ['thinking', 'First.'],
      ['text', 'One.'],
      ['redacted'],
      ['call', call],
      ['thinking', ''],
      ['text', 'Two.'],
      ['thinking', 'Last.'],
      ['call', call],
    ];
    service.script({ blocks }, { text: 'Done.' });
    const { message } = await ask(model);
    expect(message).toMatchObject({ text: 'One.\n\nTwo.', reasoning: 'First.\n\nLast.' });
    await ask(model, [user('Hello'), message, ...resultsOf(message)]);
    expect([service.seen().signed, service.refusals]).toEqual([4, []]);
  });
});

test.each([{ properties: { 标题: { type: 'string' } } }, { anyOf: [{ required: ['a'] }] }])(
  'the schema %j, which is refused, is told in words',
  async (more) => {
    const service = await serve('anthropic');
    const inputSchema = { type: 'object', ...more };
    service.script({ text: 'Hi.' });
    await ask(await service.open(), undefined, { tools: [{ ...READ, inputSchema }] });
    expect(service.body().tools[0].description).toContain(JSON.stringify(inputSchema));
  },
);

test('a lone question does not pay for the cache', async () => {
  const service = await serve('anthropic');
  service.script({ text: 'A title' });
  const { usage } = await ask(await service.open(), undefined, { tools: [] });
  expect(usage.written).toBeUndefined();
});

test('a window that fills up during the reply is an overflow', async () => {
  const service = await serve('anthropic');
  service.script({ text: 'Half', ending: 'model_context_window_exceeded' });
  expect(await problemOf(ask(await service.open()))).toMatchObject({ code: 'overflow' });
});

test('a model with a lower output limit is asked again within it', async () => {
  const service = await serve('anthropic', { maxOutput: 8192 });
  const model = await service.open();
  service.script({ text: 'One.' }, { text: 'Two.' });
  await ask(model);
  await ask(model);
  expect(service.requests.map(({ body }) => body.max_tokens)).toEqual([32_000, 8192, 8192]);
});

describe('thinking on a budget', () => {
  test.each([
    [undefined, 16_000],
    [4000, 2000],
    [500, undefined],
  ])('within %s output tokens gets %s', async (maxOutputTokens, budget) => {
    const service = await serve('anthropic', ON_A_BUDGET);
    service.script({ text: 'Hi.' });
    const { warning } = await ask(await service.open({ reasoning: 'high', maxOutputTokens }));
    expect([service.body().thinking?.budget_tokens, warning]).toEqual([budget, undefined]);
  });

  test('pauses for the rest of a tool loop whose thinking was dropped', async () => {
    const service = await serve('anthropic', ON_A_BUDGET);
    const model = await service.open({ reasoning: 'on' });
    service.script({ reasoning: 'Hm.', calls: [call] }, { text: 'Done.' }, { text: 'More.' });
    const { message } = await ask(model);
    const loop = [user('A summary.'), { ...message, moved: true }, ...resultsOf(message)];
    const { message: last } = await ask(model, loop);
    expect(service.body().thinking).toBeUndefined();
    await ask(model, [...loop, last, user('Go on.')]);
    expect(service.body().thinking.type).toBe('enabled');
    expect(service.refusals).toEqual(['"thinking.type.adaptive" is not supported.']);
  });
});

describe('Bedrock', () => {
  const NO_CREDENTIALS = { AWS_ACCESS_KEY_ID: '', AWS_SECRET_ACCESS_KEY: '' };

  async function outcome(variables, spec) {
    const service = await serve('bedrock');
    setVariables(variables);
    service.script({ text: 'Hi.' });
    return problemOf(service.open(spec).then(ask));
  }

  test('takes an API key, and then needs no region', async () => {
    const variables = { ...NO_CREDENTIALS, AWS_REGION: '' };
    expect(await outcome(variables, { apiKey: KEY })).toMatchObject({ text: 'Hi.' });
  });

  test('takes a profile from the credentials file', async () => {
    const { AWS_REGION: _, ...secrets } = AWS;
    const lines = Object.entries(secrets).map(([name, value]) => `${name.toLowerCase()}=${value}`);
    const folder = tempFolder({ credentials: ['[work]', ...lines].join('\r\n') });
    const file = { AWS_SHARED_CREDENTIALS_FILE: join(folder, 'credentials'), AWS_PROFILE: 'work' };
    expect(await outcome({ ...NO_CREDENTIALS, ...file })).toMatchObject({ text: 'Hi.' });
  });

  test('takes a model by its ARN', async () => {
    const model = 'arn:aws:bedrock:eu-west-3:123456789012:application-inference-profile/abc';
    expect(await outcome({}, { model })).toMatchObject({ text: 'Hi.' });
  });

  test.each([
    ['wrong-key', {}, { apiKey: 'wrong' }],
    ['aws-credentials', NO_CREDENTIALS],
    ['aws-credentials', { AWS_SESSION_TOKEN: 'expired' }],
    ['aws-credentials', { AWS_SECRET_ACCESS_KEY: 'wrong' }],
    ['no-aws-region', { AWS_REGION: '' }],
  ])('says %s for %j, and quotes no token', async (code, variables, spec) => {
    const problem = await outcome(variables, spec);
    expect(problem.code).toBe(code);
    expect(JSON.stringify(problem)).not.toContain(AWS.AWS_SESSION_TOKEN);
  });

  test.each([
    ['https://bedrock-runtime.ap-northeast-1.amazonaws.com', 'ap-northeast-1'],
    ['https://bedrock-runtime-fips.us-gov-west-1.amazonaws.com', 'us-gov-west-1'],
    ['https://vpce-1a.bedrock-runtime.us-east-2.vpce.amazonaws.com', 'us-east-2'],
    ['https://gateway.test', AWS.AWS_REGION],
  ])('at %s is in %s', (url, region) => {
    setVariables(AWS);
    expect(regionOf(url)).toBe(region);
  });

  test('has a URL only if AWS_REGION is set', () => {
    expect(connectionTarget({ provider: 'bedrock' })).toBeUndefined();
    setVariables(AWS);
    const { baseUrl } = connectionTarget({ provider: 'bedrock' });
    expect(baseUrl).toBe('https://bedrock-runtime.eu-west-3.amazonaws.com');
  });
});
