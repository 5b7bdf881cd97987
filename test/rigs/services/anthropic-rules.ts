// What Anthropic's Messages API refuses, and what it caches.
import { demand, demandOnly, tokensIn, TOOL_NAME } from './service.ts';

const FIELDS = [
  'model',
  'stream',
  'max_tokens',
  'system',
  'messages',
  'tools',
  'tool_choice',
  'thinking',
  'output_config',
];
const LOOK_BACK = 20;

export const isThinking = (block) => ['thinking', 'redacted_thinking'].includes(block?.type);
const ofType = (type, message) => (message?.content ?? []).filter((block) => block.type === type);
const unmarked = (block) => ({ ...block, cache_control: undefined });

/** In the order in which the service reads them. */
export function blocksOf({ tools = [], system = [], messages }) {
  const said = messages.flatMap(({ role, content }) => content.map((each) => ({ ...each, role })));
  return [...tools, ...system, ...said];
}

/** It binds what the block says, all that is before it, and which thinking came last. */
export function signatureFor(thinking, before, { sign }, link = linkTo(before)) {
  const prefix = before.filter((block) => !isThinking(block)).map(unmarked);
  const canonical = prefix.map((block) => Object.entries(block).sort());
  return `${link}.${sign(thinking ?? null, canonical, link)}`;
}

function linkTo(before) {
  const last = before.findLast(isThinking);
  return last ? (last.signature ?? last.data).slice(-8) : 'first';
}

function checkSignatures(blocks, account) {
  for (const [index, block] of blocks.entries()) {
    if (!isThinking(block)) continue;
    const before = blocks.slice(0, index);
    const given = block.signature ?? block.data ?? '';
    // The oldest thinking may be left out, but none between others.
    const link = before.some(isThinking) ? linkTo(before) : given.split('.')[0];
    demand(
      given === signatureFor(block.thinking, before, account, link),
      'Invalid `signature` in `thinking` block. The block is bound to a different conversation.',
    );
  }
}

function checkThinking({ thinking, output_config: config, max_tokens, messages }, rules) {
  const { thinkingTypes = ['adaptive', 'disabled'] } = rules;
  const type = thinking?.type;
  demand(!type || thinkingTypes.includes(type), `"thinking.type.${type}" is not supported.`);
  demand(!config || !thinkingTypes.includes('enabled'), 'The effort parameter is not supported.');
  if (type !== 'enabled') return;
  demand(thinking.budget_tokens >= 1024, 'thinking.enabled.budget_tokens: at least 1024.');
  demand(max_tokens > thinking.budget_tokens, '`max_tokens` must be greater than the budget.');
  const asked = messages.findLastIndex((m) => m.role === 'user' && !ofType('tool_result', m)[0]);
  const opening = messages[asked + 1]?.content[0];
  demand(!opening || isThinking(opening), 'A final `assistant` turn must start with thinking.');
}

function checkBlock(block) {
  if (block.type === 'text') demand(/\S/.test(block.text), 'Text blocks must not be blank.');
  if (block.type === 'image') {
    demand(/^image\/(png|jpeg|gif|webp)$/.test(block.source.media_type), 'Bad image media_type.');
  }
  if (block.type === 'tool_use') {
    demand(/^[\w-]+$/.test(block.id), 'tool_use.id: String should match pattern.');
    demand(TOOL_NAME.test(block.name), 'tool_use.name: String should match pattern.');
    const isObject = block.input instanceof Object && !Array.isArray(block.input);
    demand(isObject, 'tool_use.input: Input should be an object.');
  }
  demand(!(isThinking(block) && block.cache_control), 'Thinking blocks cannot have cache_control.');
}

function checkTurns(messages) {
  demand(messages[0]?.role === 'user', 'The first message must use the "user" role.');
  demand(messages.at(-1).role === 'user', 'The conversation must end with a user message.');
  for (const [index, message] of messages.entries()) {
    const { role, content } = message;
    demand(role !== messages[index - 1]?.role, 'Roles must alternate.');
    demand(content.length > 0, 'All messages must have non-empty content.');
    demand(!isThinking(content.at(-1)), 'The final block in a message cannot be `thinking`.');
    const called = ofType('tool_use', messages[index - 1]).map(({ id }) => id);
    const leading = content.slice(0, called.length).map((block) => block.tool_use_id);
    const answered = called.every((id) => leading.includes(id));
    demand(answered, '`tool_use` ids were found without `tool_result` blocks immediately after.');
    demand(ofType('tool_result', message).length === called.length, 'Unexpected `tool_use_id`.');
  }
}

export function checkMessages(body, account) {
  const { maxOutput = 128_000 } = account.rules;
  demandOnly(FIELDS, body);
  demand(Number.isInteger(body.max_tokens), 'max_tokens: Field required');
  demand(
    body.max_tokens <= maxOutput,
    `max_tokens: ${body.max_tokens} > ${maxOutput}, which is the maximum allowed number of output tokens`,
  );
  demand(body.tools || !body.tool_choice, '`tool_choice` may only be given with `tools`.');
  for (const { name, input_schema: schema } of body.tools ?? []) {
    demand(TOOL_NAME.test(name) && schema?.type === 'object', `tools: ${name} is not valid.`);
    const keys = Object.keys(schema.properties ?? {});
    demand(
      keys.every((key) => /^[\w.-]{1,64}$/.test(key)),
      'Property keys should match pattern.',
    );
    demand(
      !(schema.oneOf ?? schema.anyOf ?? schema.allOf),
      'No oneOf, allOf, or anyOf at the top level.',
    );
  }
  const blocks = blocksOf(body);
  blocks.forEach(checkBlock);
  const ids = blocks.filter(({ type }) => type === 'tool_use').map(({ id }) => id);
  demand(new Set(ids).size === ids.length, '`tool_use` ids must be unique.');
  const marks = blocks.filter((block) => block.cache_control).length;
  demand(marks <= 4, `A maximum of 4 blocks with cache_control may be provided. Found ${marks}.`);
  checkTurns(body.messages);
  checkThinking(body, account.rules);
  checkSignatures(blocks, account);
}

/** Reads the longest cached prefix that ends at or shortly before a mark, and writes one at each mark. */
export function useCache(body, { cache }) {
  const blocks = blocksOf(body);
  const prefix = (end) => blocks.slice(0, end).map(unmarked);
  const marks = blocks.flatMap((block, index) => (block.cache_control ? index + 1 : []));
  const tried = marks.flatMap((end) => Array.from({ length: LOOK_BACK }, (_, back) => end - back));
  const hit = Math.max(0, ...tried.filter((n) => n > 0 && cache.has(JSON.stringify(prefix(n)))));
  for (const end of marks) cache.add(JSON.stringify(prefix(end)));
  const cached = tokensIn(prefix(hit));
  return {
    input: tokensIn(prefix()),
    cached,
    written: tokensIn(prefix(marks.at(-1) ?? 0)) - cached,
  };
}
