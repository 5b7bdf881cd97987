// Anthropic's Messages API.
import { blocksOf, checkMessages, isThinking, signatureFor, useCache } from './anthropic-rules.ts';
import { WINDOW } from './contract.ts';
import { AFTER_TEXT, demand, demandBearer, jsonOf, namedEvent, newId, pieces } from './service.ts';

export const VERSION = '2026-10-21';

/** Each block as it ends up, as it begins, and its deltas. `sign` gives a thinking block's signature. */
const BLOCKS = {
  thinking(thinking, sign) {
    const signature = sign(thinking);
    const deltas = pieces(thinking).map((piece) => ({ type: 'thinking_delta', thinking: piece }));
    return [
      { type: 'thinking', thinking, signature },
      { type: 'thinking', thinking: '', signature: '' },
      [...deltas, { type: 'signature_delta', signature }],
    ];
  },
  redacted(_, sign) {
    const block = { type: 'redacted_thinking', data: sign() };
    return [block, block, []];
  },
  text: (text) => [
    { type: 'text', text },
    { type: 'text', text: '' },
    pieces(text).map((piece) => ({ type: 'text_delta', text: piece })),
  ],
  call([name, input]) {
    const begun = { type: 'tool_use', id: newId('toolu'), name, input: {} };
    const json = jsonOf(input) === '{}' ? [''] : pieces(jsonOf(input));
    const deltas = json.map((piece) => ({ type: 'input_json_delta', partial_json: piece }));
    return [{ ...begun, input }, begun, deltas];
  },
};

/** A reply's own `blocks`, as pairs of a kind and its content, can come in any order. */
function scriptedBlocks({ blocks, reasoning, text, calls = [] }) {
  const said = [reasoning && ['thinking', reasoning], text && ['text', text]].filter(Boolean);
  return blocks ?? [...said, [AFTER_TEXT], ...calls.map((call) => ['call', call])];
}

function stopReason({ ending, fault, truncated, calls }) {
  if (fault === 'filtered') return 'refusal';
  if (truncated) return 'max_tokens';
  return ending ?? (calls ? 'tool_use' : 'end_turn');
}

function* events(reply, { body }, account) {
  const { input, output = 10, cached, written = 0 } = reply.usage ?? useCache(body, account);
  const usage = {
    input_tokens: input - cached - written,
    cache_read_input_tokens: cached,
    cache_creation_input_tokens: written,
    output_tokens: 1,
  };
  yield { type: 'message_start', message: { role: 'assistant', content: [], usage } };
  yield { type: 'ping' };
  const before = blocksOf(body);
  const sign = (thinking) => signatureFor(thinking, before, account);
  let index = 0;
  for (const [kind, content] of scriptedBlocks(reply)) {
    if (kind === AFTER_TEXT) {
      yield kind;
      continue;
    }
    const [whole, begun, deltas] = BLOCKS[kind](content, sign);
    before.push({ ...whole, role: 'assistant' });
    yield { type: 'content_block_start', index, content_block: begun };
    for (const delta of deltas) yield { type: 'content_block_delta', index, delta };
    yield { type: 'content_block_stop', index: index++ };
  }
  const delta = { stop_reason: stopReason(reply) };
  yield { type: 'message_delta', delta, usage: { input_tokens: null, output_tokens: output } };
  yield { type: 'message_stop' };
}

function seenMessages({ role, content }) {
  const all = (type) => content.filter((block) => block.type === type);
  const results = all('tool_result').map((block) => ({
    role: 'tool',
    call: block.tool_use_id,
    text: block.content,
  }));
  const rest = {
    role,
    text: all('text').reduce((text, block) => text + block.text, ''),
    images: all('image').map(({ source }) => source.data),
    calls: all('tool_use').map(({ id, name, input }) => ({ id, name, input })),
  };
  return results.length < content.length ? [...results, rest] : results;
}

function errorBody({ code = 'invalid_request_error', message }) {
  return { type: 'error', error: { type: code, message } };
}

export const anthropic = {
  base: '',
  path: /^\/v1\/messages$/,
  authorize(request) {
    demandBearer(request);
    demand(request.headers['anthropic-version'] === VERSION, 'anthropic-version: not valid.');
  },
  check({ body }, account) {
    demand(body.model && body.stream, 'model: Field required');
    checkMessages(body, account);
  },
  events,
  frame: namedEvent,
  errorBody,
  faults: {
    'wrong-key': ['invalid x-api-key', 401, 'authentication_error'],
    forbidden: ['Your API key does not have permission.', 403, 'permission_error'],
    'no-balance': ['Your credit balance is too low to access the Anthropic API.', 400],
    'unknown-model': ['model: claude-gone', 404, 'not_found_error'],
    'bad-request': ['tools.0: Extra inputs are not permitted', 400],
    overflow: [`prompt is too long: 213462 tokens > ${WINDOW} maximum`, 400],
    'rate-limit': ['This request would exceed your rate limit.', 429, 'rate_limit_error'],
    'service-error': ['Overloaded', 529, 'overloaded_error'],
  },
  faultsInStream: {
    'rate-limit': errorBody({ code: 'rate_limit_error', message: 'Slow down.' }),
    'service-error': errorBody({ code: 'overloaded_error', message: 'Overloaded' }),
  },
  seen: (body) => ({
    system: body.system?.[0].text,
    tools: (body.tools ?? []).map(({ name }) => name),
    textOnly: body.tool_choice?.type === 'none',
    maxOutputTokens: body.max_tokens,
    messages: body.messages.flatMap(seenMessages),
    signed: blocksOf(body).filter(isThinking).length,
  }),
};
