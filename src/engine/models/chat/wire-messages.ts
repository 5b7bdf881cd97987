import type { ChatCompletionMessageParam } from 'openai/resources/chat/completions';
import type { ToolCall } from '../../conversation/events.ts';
import type { AssistantMessage, ModelMessage } from '../../conversation/request.ts';
import type { Provider } from '../providers.ts';

/** What a server sent with a reply and wants to see again. */
export type Echo = {
  /** The reasoning came as `reasoning_content`. Gateways in front of DeepSeek need it back. */
  reasoningContent?: boolean;
  /** OpenRouter's signed reasoning. */
  reasoningDetails?: unknown[];
  /** Gemini's thought signatures, by the position of their call. */
  extraContent?: Record<number, unknown>;
};

function isJsonObject(json: string): boolean {
  try {
    return JSON.parse(json).constructor === Object;
  } catch {
    return false;
  }
}

/** Servers refuse a history that holds a malformed call, though their own model made it. */
function wellFormed(call: ToolCall): { name: string; arguments: string } {
  return {
    name: /^[A-Za-z_][\w-]{0,63}$/.test(call.name) ? call.name : 'unknown_tool',
    arguments: isJsonObject(call.arguments) ? call.arguments : '{}',
  };
}

function assistantMessage(
  message: AssistantMessage,
  model: string,
  provider: Provider,
): ChatCompletionMessageParam {
  // One model's signatures mean nothing to another.
  const echo: Echo = (message.model === model && message.echo) || {};
  const calls = message.calls.map((call, position) => ({
    id: call.id,
    type: 'function' as const,
    function: wellFormed(call),
    extra_content: echo.extraContent?.[position],
  }));
  const sendsReasoning = provider.needsReasoning || echo.reasoningContent;
  const reasoning = {
    reasoning_content: sendsReasoning ? message.reasoning.toWellFormed() : undefined,
    reasoning_details: echo.reasoningDetails,
  };
  return {
    role: 'assistant',
    content: message.text.toWellFormed(),
    tool_calls: calls.length > 0 ? calls : undefined,
    ...reasoning,
  };
}

export function toWire(
  message: ModelMessage,
  model: string,
  provider: Provider,
): ChatCompletionMessageParam {
  if (message.role === 'assistant') return assistantMessage(message, model, provider);
  // Half of a surrogate pair, as cutting a text can leave, is a 400 on most servers.
  const content = message.text.toWellFormed();
  if (message.role === 'tool') return { role: 'tool', tool_call_id: message.call, content };
  if (!message.images) return { role: 'user', content };
  const images = message.images.map(({ mimeType, base64 }) => ({
    type: 'image_url' as const,
    image_url: { url: `data:${mimeType};base64,${base64}` },
  }));
  return { role: 'user', content: [{ type: 'text', text: content }, ...images] };
}
