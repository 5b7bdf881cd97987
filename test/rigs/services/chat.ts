// Chat completions, with the rules that single services add.
import { faultIn } from '../request-rules.ts';
import { WINDOW } from './contract.ts';
import {
  AFTER_TEXT,
  demand,
  demandBearer,
  demandOnly,
  jsonOf,
  KEY,
  newId,
  pieces,
  tokensIn,
} from './service.ts';

const FIELDS = ['model', 'messages', 'tools', 'tool_choice', 'stream', 'stream_options'];
const SKIP = 'skip_thought_signature_validator';

const callsIn = ({ messages }) => messages.flatMap((message) => message.tool_calls ?? []);
const signatureOf = (call) => call.extra_content?.google?.thought_signature;

function seenMessage({ role, content, tool_calls: calls, tool_call_id: call }) {
  const parts = typeof content === 'string' ? [{ text: content }] : content;
  return {
    role,
    call,
    text: parts.map((part) => part.text ?? '').join(''),
    images: parts.flatMap((part) => part.image_url?.url.split(',')[1] ?? []),
    calls: calls?.map(({ id, function: { name, arguments: json } }) => ({
      id,
      name,
      input: JSON.parse(json),
    })),
  };
}

function* deltas({ text, reasoning, calls = [] }, signing) {
  for (const piece of pieces(reasoning)) yield { [signing.field ?? 'reasoning_content']: piece };
  if (reasoning && signing.reasoning) yield* signing.reasoning(reasoning);
  for (const content of pieces(text)) yield { content };
  yield AFTER_TEXT;
  for (const [index, [name, input, id = newId('call')]] of calls.entries()) {
    const signed = index === 0 && signing.call?.(name);
    yield { tool_calls: [{ index, id, type: 'function', function: { name }, ...signed }] };
    for (const piece of pieces(jsonOf(input))) {
      yield { tool_calls: [{ index, function: { arguments: piece } }] };
    }
  }
}

function finishReason({ fault, truncated, calls }) {
  if (fault === 'filtered') return 'content_filter';
  if (truncated) return 'length';
  return calls ? 'tool_calls' : 'stop';
}

/** What OpenAI and Azure say in both of their APIs. */
export const OPENAI_ERRORS = {
  errorBody: ({ message, code }) => ({ error: { message, type: 'invalid_request_error', code } }),
  faults: {
    'wrong-key': ['Incorrect API key provided.', 401, 'invalid_api_key'],
    forbidden: ['Country, region, or territory not supported', 403],
    'no-balance': ['You exceeded your current quota.', 429, 'insufficient_quota'],
    'unknown-model': ['The model `x` does not exist.', 404, 'model_not_found'],
    'bad-request': ["Invalid value for 'tools'.", 400],
    overflow: [`This model's maximum context length is ${WINDOW} tokens.`, 400],
    'rate-limit': ['Rate limit reached.', 429, 'rate_limit_exceeded'],
    'service-error': ['The server had an error.', 500],
  },
};

/** `fields` are those that the service takes beyond the common ones. */
function chatFormat({ fields, check, signing = () => ({}), ...overrides }) {
  return {
    ...OPENAI_ERRORS,
    base: '/v1',
    path: /^\/v1\/chat\/completions$/,
    authorize: demandBearer,
    check({ body }, account) {
      demandOnly([...FIELDS, ...fields], body);
      const fault = faultIn(body, account.rules);
      demand(!fault, fault);
      const { efforts } = account.rules;
      const effort = body.reasoning_effort;
      demand(!effort || !efforts || efforts.includes(effort), `Unsupported reasoning_effort.`);
      check?.(body, account);
    },
    *events(reply, { body }, account) {
      // Azure begins so.
      yield { choices: [] };
      for (const delta of deltas(reply, signing(body, account))) {
        yield delta === AFTER_TEXT ? delta : { choices: [{ index: 0, delta }] };
      }
      yield { choices: [{ index: 0, delta: {}, finish_reason: finishReason(reply) }] };
      const { input = tokensIn(body), output = 10, cached, written, ...rest } = reply.usage ?? {};
      const details = { cached_tokens: cached, cache_write_tokens: written };
      const usage = { prompt_tokens: input, completion_tokens: output, ...rest };
      yield { choices: [], usage: { ...usage, prompt_tokens_details: details } };
      yield '[DONE]';
    },
    frame: (event) => `data: ${jsonOf(event)}\n\n`,
    faultsInStream: {
      'rate-limit': { error: { code: 429, message: 'Slow down.' } },
      'service-error': { error: { code: 502, message: 'The provider went away.' } },
    },
    seen: (body) => ({
      system: body.messages[0].content,
      tools: (body.tools ?? []).map((tool) => tool.function.name),
      textOnly: body.tool_choice === 'none',
      maxOutputTokens: body.max_tokens ?? body.max_completion_tokens,
      messages: body.messages.slice(1).map(seenMessage),
      signed:
        callsIn(body).filter((call) => (signatureOf(call) ?? SKIP) !== SKIP).length +
        body.messages.filter((message) => message.reasoning_details).length,
    }),
    ...overrides,
  };
}

/** Takes the fields of every service. */
export const compatible = chatFormat({
  fields: [
    'max_tokens',
    'reasoning_effort',
    'thinking',
    'enable_thinking',
    'thinking_budget',
    'chat_template_kwargs',
  ],
});

/** With Moonshot's rule, to which an empty reasoning is none. */
export const deepseek = chatFormat({
  fields: ['max_tokens', 'thinking', 'reasoning_effort'],
  check({ messages, tools }) {
    const lacking = messages.some((m) => m.role === 'assistant' && !m.reasoning_content);
    demand(!tools || !lacking, 'The `reasoning_content` must be passed back to the API.');
  },
});

export const azure = chatFormat({
  fields: ['max_completion_tokens', 'reasoning_effort'],
  authorize({ headers }) {
    demand(headers['api-key'] === KEY && !headers.authorization, 'Access denied.', 401);
  },
  check(body) {
    for (const call of callsIn(body)) {
      demandOnly(['id', 'type', 'function'], call);
      demand(call.id.length <= 40, "Invalid 'tool_calls.id': string too long.");
    }
    for (const message of body.messages) {
      demand(!message.reasoning_details, "Unknown parameter: 'reasoning_details'.");
    }
  },
});

export const gemini = chatFormat({
  fields: ['max_tokens', 'reasoning_effort'],
  errorBody: ({ status, message }) => [{ error: { code: status, message } }],
  faults: {
    ...OPENAI_ERRORS.faults,
    'wrong-key': ['API key not valid. Please pass a valid API key.', 400],
    'no-balance': ['Payment is required.', 402],
    overflow: [
      `The input token count (250000) exceeds the maximum number of tokens allowed (${WINDOW}).`,
      400,
    ],
  },
  signing: ({ model }, { sign }) => ({
    field: 'reasoning',
    call: (name) => ({ extra_content: { google: { thought_signature: sign(model, name) } } }),
  }),
  check({ model, messages }, { sign }) {
    for (const call of messages.flatMap((message) => message.tool_calls?.[0] ?? [])) {
      const signature = signatureOf(call);
      demand(signature, 'Function call is missing a thought_signature in functionCall parts.');
      const right = sign(model, call.function.name);
      demand([SKIP, right].includes(signature), 'Corrupted thought signature.');
    }
  },
});

const withoutDetails = (messages) => messages.map((m) => ({ ...m, reasoning_details: undefined }));

/** In front of Claude, whose signatures bind all that came before. */
export const openrouter = chatFormat({
  fields: ['max_tokens', 'reasoning'],
  signing: ({ messages }, { sign }) => ({
    field: 'reasoning',
    // A block comes in pieces, and its signature last.
    reasoning(whole) {
      const block = { type: 'reasoning.text', format: 'anthropic-claude-v1', index: 0 };
      const signature = sign(withoutDetails(messages), whole);
      const parts = [...pieces(whole).map((text) => ({ text, signature: '' })), { signature }];
      return parts.map((part) => ({ reasoning_details: [{ ...block, ...part }] }));
    },
  }),
  // What the provider behind it has said is only quoted.
  errorBody: ({ message, status, code }) => ({
    error: {
      message: 'Provider returned error',
      code: status,
      metadata: { raw: JSON.stringify({ error: { message, code } }) },
    },
  }),
  check({ messages }, { sign }) {
    for (const [index, { reasoning_details: details = [] }] of messages.entries()) {
      const before = withoutDetails(messages.slice(0, index));
      const valid = details.every(({ text, signature }) => signature === sign(before, text));
      demand(valid, 'Invalid `signature` in `thinking` block.');
    }
  },
});
