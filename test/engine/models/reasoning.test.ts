import { describe, expect, test } from 'vitest';
import { REASONING } from '../../../src/engine/conversation/model-choice.ts';
import { ask, READ, resultsOf, user } from '../../rigs/services/contract.ts';
import { serve, SERVICES } from '../../rigs/services/services.ts';

const step = { reasoning: 'Hm.', calls: [[READ.name, {}]] };

async function askWith(provider, reasoning, rules) {
  const service = await serve(provider, rules);
  service.script({ text: 'One.' }, { text: 'Two.' });
  const model = await service.open({ reasoning });
  return { service, model, ...(await ask(model)) };
}

describe('the setting', () => {
  test.each([
    ['deepseek', 'off', { thinking: { type: 'disabled' } }],
    ['deepseek', 'high', { thinking: { type: 'enabled' }, reasoning_effort: 'high' }],
    ['moonshot', 'on', { thinking: { type: 'enabled' } }],
    ['qwen', 'off', { enable_thinking: false }],
    ['qwen', 'low', { enable_thinking: true, thinking_budget: 2048 }],
    ['ollama', 'off', { reasoning_effort: 'none' }],
    ['gemini', 'on', { reasoning_effort: 'medium' }],
    ['vllm', 'off', { chat_template_kwargs: { enable_thinking: false } }],
    ['llamacpp', 'on', { chat_template_kwargs: { enable_thinking: true } }],
    ['openrouter', 'low', { reasoning: { effort: 'low' } }],
    ['openai', 'high', { reasoning: { effort: 'high', summary: 'auto' } }],
    ['anthropic', 'off', { thinking: { type: 'disabled' } }],
    ['bedrock', 'low', { thinking: { type: 'adaptive' }, output_config: { effort: 'low' } }],
  ])('for %s, %s is %j', async (provider, reasoning, fields) => {
    const { service } = await askWith(provider, reasoning);
    expect(service.body()).toMatchObject(fields);
  });

  test.each(Object.keys(SERVICES))('%s takes each value, and unset is silent', async (provider) => {
    const service = await serve(provider);
    for (const reasoning of [...REASONING, undefined]) {
      service.script({ text: 'Hi.' });
      await ask(await service.open({ reasoning }));
    }
    expect(service.refusals).toEqual([]);
    expect(Object.keys(service.body()).join()).not.toMatch(/reasoning|thinking|output_config/);
  });

  test.each([
    ['gemini', 'off', { efforts: ['minimal'] }, { reasoning_effort: 'minimal' }],
    ['openai', 'low', { unverified: true }, { reasoning: { effort: 'low' } }],
    ['anthropic', 'low', { thinkingTypes: ['enabled'] }, { thinking: { budget_tokens: 2048 } }],
  ])('%s, %s, for a model with %j becomes %j', async (provider, reasoning, rules, fields) => {
    const { service, model, warning } = await askWith(provider, reasoning, rules);
    await ask(model);
    expect(service.body()).toMatchObject(fields);
    expect([warning, service.refusals.length]).toEqual([undefined, 1]);
  });

  test.each([
    ['compatible', 'high', { efforts: [] }],
    ['openai', 'on', { efforts: [] }],
    ['bedrock', 'off', { thinkingTypes: ['adaptive'] }],
  ])('%s, %s, for a model with %j is left out, with a warning', async (...given) => {
    expect(await askWith(...given)).toMatchObject({
      text: 'One.',
      warning: { code: 'reasoning-refused' },
    });
  });
});

describe('signed reasoning', () => {
  test.each([
    ['openai', 1],
    ['gemini', 1],
    ['anthropic', 0],
    ['openrouter', 0],
  ])('that has moved comes back to %s %i times', async (provider, times) => {
    const service = await serve(provider);
    const model = await service.open();
    service.script(step, { text: 'Done.' });
    const { message } = await ask(model);
    await ask(model, [user('A summary.'), { ...message, moved: true }, ...resultsOf(message)]);
    expect([service.seen().signed, service.refusals]).toEqual([times, []]);
  });

  test.each(['openai', 'gemini', 'anthropic', 'bedrock', 'openrouter'])(
    'of another account is refused by %s once, and from then on left out',
    async (provider) => {
      const [before, after] = [await serve(provider), await serve(provider)];
      const messages = [user('Hello')];
      for (const service of [before, after, after, after]) {
        service.script(step);
        const { message } = await ask(await service.open(), messages);
        messages.push(message, ...resultsOf(message));
      }
      expect([after.seen().signed, after.refusals.length]).toEqual([2, 1]);
    },
  );

  test('stays out when its reply has been joined to another', async () => {
    const service = await serve('anthropic');
    const model = await service.open();
    service.script({ reasoning: 'Hm.', text: 'Two.' }, { text: 'Three.' });
    const { message } = await ask(model);
    await ask(model, [user('Hello'), { ...message, text: 'One.\n\nTwo.' }, user('More')]);
    expect(service.seen()).toMatchObject({
      signed: 0,
      messages: [{}, { text: 'One.\n\nTwo.' }, {}],
    });
  });
});

test('Responses gets each message back with its phase', async () => {
  const service = await serve('openai');
  const model = await service.open();
  service.script({ preamble: 'Looking.', text: 'Found.' }, { text: 'More.' });
  const { message } = await ask(model);
  expect(message.text).toBe('Looking.\n\nFound.');
  await ask(model, [user('Hello'), message, user('More')]);
  expect(service.body().input.slice(1, 3)).toEqual([
    { role: 'assistant', content: 'Looking.', phase: 'commentary' },
    { role: 'assistant', content: 'Found.', phase: 'final_answer' },
  ]);
});
