// OpenAI's Responses API, for an account that may store nothing.
import { OPENAI_ERRORS } from './chat.ts';
import {
  AFTER_TEXT,
  demand,
  demandBearer,
  demandOnly,
  jsonOf,
  namedEvent,
  newId,
  pieces,
  tokensIn,
  TOOL_NAME,
} from './service.ts';

const FIELDS = [
  'model',
  'instructions',
  'input',
  'tools',
  'tool_choice',
  'max_output_tokens',
  'reasoning',
  'include',
  'store',
  'stream',
];
const ENCRYPTED = 'reasoning.encrypted_content';

function checkSettings(body, { efforts = ['none', 'low', 'medium', 'high'], unverified }) {
  const { effort, summary } = body.reasoning ?? {};
  demandOnly(FIELDS, body);
  demand(body.store === false, 'This organization may not store responses.');
  demand(!(body.max_output_tokens < 16), "Invalid 'max_output_tokens': expected a value >= 16.");
  demand(!effort || efforts.includes(effort), `Unsupported value of 'reasoning.effort'.`);
  demand(!summary || !unverified, 'You must be verified to generate reasoning summaries.');
  const refusesEncrypted = efforts.length === 0 && body.include?.includes(ENCRYPTED);
  demand(!refusesEncrypted, 'Encrypted content is not supported with this model.');
  demand(body.tools || !body.tool_choice, "'tool_choice' is only allowed with 'tools'.");
  for (const { name, strict, parameters } of body.tools ?? []) {
    demand(TOOL_NAME.test(name ?? ''), "Invalid 'tools.name'.");
    const isClosed = parameters.additionalProperties === false;
    demand(strict === false || isClosed, "Invalid schema: 'additionalProperties' must be false.");
  }
}

function checkReasoning(item, next, model, { sign }) {
  demand(item.encrypted_content, 'Items are not persisted when `store` is set to false.', 404);
  demand(Array.isArray(item.summary), "Missing required parameter: 'summary'.");
  const [id, signature] = item.encrypted_content.split('.');
  const unreadable = 'The encrypted content could not be verified.';
  demand(signature === sign(model, id), unreadable, 400, 'invalid_encrypted_content');
  const follows = next?.role === 'assistant' || /^(reasoning|function_call)$/.test(next?.type);
  const isPaired = follows && (!item.id || next.id);
  demand(isPaired, "An item of type 'reasoning' was provided without its required following item.");
}

function checkInput({ input, model }, account) {
  const ids = new Set();
  const unanswered = new Set();
  for (const [index, item] of input.entries()) {
    if (item.type === 'reasoning') {
      checkReasoning(item, input[index + 1], model, account);
    } else if (item.type === 'function_call') {
      demand(item.call_id && item.call_id.length <= 64, "Invalid 'call_id'.");
      demand(!ids.has(item.call_id), `Duplicate item found with id ${item.call_id}.`);
      demand(TOOL_NAME.test(item.name), "Invalid 'name'.");
      ids.add(item.call_id);
      unanswered.add(item.call_id);
    } else if (item.type === 'function_call_output') {
      demand(unanswered.delete(item.call_id), 'No tool call found for function call output.');
    } else {
      demand(['user', 'assistant'].includes(item.role), `Invalid item: '${item.type}'.`);
      const types = item.role === 'user' ? ['input_text', 'input_image'] : ['output_text'];
      const parts = typeof item.content === 'string' ? [] : item.content;
      for (const { type } of parts) demand(types.includes(type), `Invalid value: '${type}'.`);
    }
  }
  demand(unanswered.size === 0, 'No tool output found for function call.');
}

function* itemEvents(output_index, begun, deltas, whole) {
  yield { type: 'response.output_item.added', output_index, item: begun };
  for (const delta of deltas) yield { ...delta, output_index };
  yield { type: 'response.output_item.done', output_index, item: { ...begun, ...whole } };
}

const deltasOf = (kind, text) =>
  pieces(text).map((delta) => ({ type: `response.${kind}.delta`, delta }));

function* events(reply, { body }, { sign }) {
  let index = 0;
  yield { type: 'response.created', response: { status: 'in_progress', error: null } };
  if (reply.reasoning) {
    const id = newId('rs');
    const summary = [{ type: 'summary_text', text: reply.reasoning }];
    const encrypted = body.include?.includes(ENCRYPTED) ? `${id}.${sign(body.model, id)}` : null;
    const deltas = [
      { type: 'response.reasoning_summary_part.added' },
      ...deltasOf('reasoning_summary_text', reply.reasoning),
    ];
    // Only the finished item holds what can be sent back.
    const begun = { type: 'reasoning', id, summary: [], encrypted_content: encrypted && id };
    yield* itemEvents(index++, begun, deltas, { summary, encrypted_content: encrypted });
  }
  for (const [phase, text] of Object.entries({
    commentary: reply.preamble,
    final_answer: reply.text,
  })) {
    if (!text) continue;
    const begun = { type: 'message', id: newId('msg'), role: 'assistant', content: [], phase };
    const content = [{ type: 'output_text', text }];
    yield* itemEvents(index++, begun, deltasOf('output_text', text), { content });
  }
  yield AFTER_TEXT;
  for (const [name, input] of reply.calls ?? []) {
    const json = jsonOf(input);
    const begun = { type: 'function_call', id: newId('fc'), call_id: newId('call'), name };
    yield* itemEvents(index++, begun, deltasOf('function_call_arguments', json), {
      arguments: json,
    });
  }
  yield lastEvent(reply, body);
}

function lastEvent({ usage = {}, fault, truncated }, body) {
  const { input = tokensIn(body), output = 10, cached = 0, written = 0 } = usage;
  const reason = fault === 'filtered' ? 'content_filter' : truncated && 'max_output_tokens';
  return {
    type: reason ? 'response.incomplete' : 'response.completed',
    response: {
      incomplete_details: reason ? { reason } : null,
      usage: {
        input_tokens: input,
        output_tokens: output,
        input_tokens_details: { cached_tokens: cached, cache_write_tokens: written },
      },
    },
  };
}

function seenMessages(input) {
  const messages = [];
  for (const { type, role, content, call_id: id, name, arguments: json, output } of input) {
    if (type === 'function_call') {
      if (messages.at(-1).role !== 'assistant') messages.push({ role: 'assistant', text: '' });
      (messages.at(-1).calls ??= []).push({ id, name, input: JSON.parse(json) });
    } else if (type === 'function_call_output') {
      messages.push({ role: 'tool', call: id, text: output });
    } else if (role) {
      const parts = typeof content === 'string' ? [{ text: content }] : content;
      const images = parts.flatMap((part) => part.image_url?.split(',')[1] ?? []);
      messages.push({ role, text: parts.map((part) => part.text ?? '').join(''), images });
    }
  }
  return messages;
}

const failed = (code, message) => ({
  type: 'response.failed',
  response: { error: { code, message } },
});

export const responses = {
  ...OPENAI_ERRORS,
  base: '/v1',
  path: /^\/v1\/responses$/,
  authorize: demandBearer,
  check({ body }, account) {
    checkSettings(body, account.rules);
    checkInput(body, account);
  },
  events,
  frame: namedEvent,
  faultsInStream: {
    'rate-limit': failed('rate_limit_exceeded', 'Please try again in 1.5s.'),
    'service-error': { type: 'error', code: 'server_error', message: 'An error occurred.' },
    overflow: failed('context_length_exceeded', 'Your input exceeds the context window.'),
  },
  seen: (body) => ({
    system: body.instructions,
    tools: (body.tools ?? []).map(({ name }) => name),
    textOnly: body.tool_choice === 'none',
    maxOutputTokens: body.max_output_tokens,
    messages: seenMessages(body.input),
    signed: body.input.filter(({ type }) => type === 'reasoning').length,
  }),
};
