// What real model services refuse with a 400.

const TOOL_NAME = /^[A-Za-z_][A-Za-z0-9_-]{0,63}$/;

function schemaFault(schema) {
  if (schema.type === 'object' && !schema.properties) return 'an object has no properties';
  if (schema.type === 'array' && !schema.items) return 'an array has no items';
  const children = [...Object.values(schema.properties ?? {}), schema.items ?? []].flat();
  return children.map(schemaFault).find(Boolean);
}

function toolsFault(tools = []) {
  if (tools.length > 128) return 'More than 128 tools.';
  for (const { name, parameters } of tools.map((tool) => tool.function)) {
    if (!TOOL_NAME.test(name)) return `Bad tool name: ${name}`;
    const fault = parameters.type === 'object' ? schemaFault(parameters) : 'not an object';
    if (fault) return `Bad schema for ${name}: ${fault}`;
  }
}

function isJsonObject(text) {
  try {
    return Object.getPrototypeOf(JSON.parse(text)) === Object.prototype;
  } catch {
    return false;
  }
}

function messagesFault(messages, { needsReasoning }) {
  const ids = new Set();
  const unanswered = new Set();
  for (const message of messages) {
    if (message.content?.isWellFormed?.() === false) return 'Lone surrogate in a message.';
    if (message.role === 'tool') {
      if (!unanswered.delete(message.tool_call_id)) return 'A tool result has no call.';
      continue;
    }
    if (unanswered.size > 0) break;
    if (!message.content && !message.tool_calls?.length) return 'A message is empty.';
    if (needsReasoning && message.role === 'assistant' && !('reasoning_content' in message)) {
      return 'reasoning_content must be passed back.';
    }
    for (const call of message.tool_calls ?? []) {
      if (!call.id || ids.has(call.id)) return `Missing or repeated call id: ${call.id}`;
      if (!TOOL_NAME.test(call.function.name)) return `Bad tool name: ${call.function.name}`;
      if (!isJsonObject(call.function.arguments)) return 'Arguments are not a JSON object.';
      ids.add(call.id);
      unanswered.add(call.id);
    }
  }
  if (unanswered.size > 0) return `No result for ${[...unanswered]}.`;
  if (messages.at(-1).role === 'assistant') return 'The last message is the assistant’s.';
}

const quarterOf = (request) => JSON.stringify(request).length / 4;

export function faultIn(request, rules) {
  const { contextTokens, countTokens = quarterOf, hidesWindow } = rules;
  if (contextTokens && countTokens(request) > contextTokens) {
    if (hidesWindow) return 'The prompt is too long.';
    return `This model's maximum context length is ${contextTokens} tokens.`;
  }
  const speaksOfTools = request.tool_choice || request.messages.some(({ role }) => role === 'tool');
  if (speaksOfTools && !request.tools) return 'No tools are declared.';
  return toolsFault(request.tools) ?? messagesFault(request.messages, rules);
}
