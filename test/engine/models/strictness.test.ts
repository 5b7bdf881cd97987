// The contract proves something only if its services refuse what the real ones do.
import { describe, expect, test } from 'vitest';
import { ask, READ, resultsOf, user } from '../../rigs/services/contract.ts';
import { serve } from '../../rigs/services/services.ts';

/** Takes the request of a fourth round, which was accepted, and sends it again after `spoil`. */
async function answerTo(provider, spoil) {
  const service = await serve(provider);
  const model = await service.open({ reasoning: 'on' });
  const messages = [user('Hello')];
  for (let round = 0; round < 4; round++) {
    service.script({ reasoning: 'Hm.', text: 'Reading.', calls: [[READ.name, {}]] });
    const { message } = await ask(model, messages);
    messages.push(message, ...resultsOf(message));
  }
  const { url, body, headers: sent } = service.requests.at(-1);
  const { 'content-length': _, connection: __, ...headers } = sent;
  spoil(body, headers);
  service.script({ text: 'Taken.' });
  const request = { method: 'POST', headers, body: JSON.stringify(body) };
  return (await fetch(new URL(url, service.url), request)).text();
}

const mark = { cache_control: { type: 'ephemeral' } };
const block = (body, turn, index) => body.messages[turn].content[index];

const SPOILT = {
  anthropic: {
    'changed thinking': ['signature', (body) => (block(body, 1, 0).thinking += '!')],
    'a changed system prompt': ['signature', (body) => (body.system[0].text += '!')],
    'a changed tool': ['signature', (body) => (body.tools[0].description += '!')],
    'a changed result': ['signature', (body) => (block(body, 2, 0).content = 'A handle.')],
    'a gap in the thinking': ['signature', (body) => body.messages[3].content.shift()],
    'a fifth mark': [
      'maximum of 4',
      (body) => [body.tools[0], block(body, 0, 0)].forEach((each) => Object.assign(each, mark)),
    ],
    'a mark on thinking': ['cache_control', (body) => Object.assign(block(body, 1, 0), mark)],
    'a blank text': ['blank', (body) => (block(body, 0, 0).text = ' ')],
    'a text before a result': [
      'immediately after',
      (body) => body.messages[4].content.unshift({ type: 'text', text: 'First.' }),
    ],
    'an id with a colon': ['pattern', (body) => (block(body, 3, 2).id = 'read:0')],
    'a Chinese argument': [
      'Property keys',
      (body) => (body.tools[0].input_schema.properties.标题 = {}),
    ],
    'two user turns': ['alternate', (body) => body.messages.push(body.messages[0])],
    'no limit': ['max_tokens', (body) => delete body.max_tokens],
    'a temperature': ['temperature', (body) => (body.temperature = 0)],
    'half a character': ['surrogate', (body) => (block(body, 4, 0).content = '\ud83c')],
    'no version': ['anthropic-version', (_, headers) => delete headers['anthropic-version']],
  },
  bedrock: {
    'a body changed after signing': ['we calculated', (body) => body.max_tokens++],
    'another token': ['token', (_, headers) => (headers['x-amz-security-token'] = 'old')],
    'another region': [
      'valid region',
      (_, headers) => (headers.authorization = headers.authorization.replace('eu-', 'us-')),
    ],
  },
  openai: {
    storing: ['store', (body) => delete body.store],
    'changed reasoning': ['verified', (body) => (body.input[1].encrypted_content += '0')],
    'reasoning by id': ['not persisted', (body) => delete body.input[1].encrypted_content],
    'reasoning alone': ['following item', (body) => body.input.push(body.input[1])],
    'a call with no output': ['No tool output', (body) => body.input.pop()],
    'an output with no call': ['No tool call', (body) => body.input.splice(3, 1)],
    'a long id': ['call_id', (body) => (body.input[3].call_id = 'x'.repeat(65))],
    'a loose schema made strict': ['schema', (body) => delete body.tools[0].strict],
  },
  gemini: {
    'no signature': ['missing', (body) => delete body.messages[2].tool_calls[0].extra_content],
    'another model’s signature': ['Corrupted', (body) => (body.model = 'other')],
  },
  deepseek: {
    'no reasoning': ['passed back', (body) => delete body.messages[2].reasoning_content],
  },
  azure: {
    max_tokens: ['max_tokens', (body) => (body.max_tokens = 100)],
    'no api-key': ['denied', (_, headers) => delete headers['api-key']],
  },
  openrouter: {
    'a changed start': ['signature', (body) => (body.messages[1].content = 'A summary.')],
  },
};

describe.each(Object.entries(SPOILT))('%s', (provider, cases) => {
  test('takes the request as it was', async () => {
    expect(await answerTo(provider, () => {})).toMatch(/Taken\.|:event-type/);
  });

  test.each(Object.entries(cases))('refuses %s', async (_, [words, spoil]) => {
    expect(await answerTo(provider, spoil)).toMatch(new RegExp(`"(message|raw)":".*${words}`));
  });
});
