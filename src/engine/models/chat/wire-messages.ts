import type { ChatCompletionMessageParam } from 'openai/resources/chat/completions';
import type { AssistantMessage, ModelMessage } from '../../conversation/request.ts';
import type { Provider } from '../providers.ts';
import { dataUrl, portableId, sendable, type Standing, wellFormed } from '../wire.ts';

/** OpenAI's limit, which is the lowest. */
const MAX_ID = 40;

export interface ReasoningDetail {
  type?: string;
  format?: string;
  text?: string | null;
  summary?: string | null;
  signature?: string | null;
}

/** What a server sent with a reply and wants to see again. */
export type Echo = {
  /** The reasoning came as `reasoning_content`. Gateways in front of DeepSeek need it back. */
  reasoningContent?: boolean;
  /** OpenRouter's signed reasoning. */
  reasoningDetails?: ReasoningDetail[];
  /** Gemini's thought signatures, by the position of their call. */
  extraContent?: Record<number, unknown>;
};

/** A model's own ids stay, since some mean something to it or to its gateway. */
function idFor(id: string, { own }: Standing): string {
  return own ? id : portableId(id, MAX_ID);
}

function assistantMessage(
  message: AssistantMessage,
  standing: Standing,
  provider: Provider,
): ChatCompletionMessageParam {
  // One model's signatures mean nothing to another.
  const echo: Echo = (standing.signed && message.echo) || {};
  const calls = message.calls.map((call, position) => ({
    id: idFor(call.id, standing),
    type: 'function' as const,
    function: wellFormed(call),
    extra_content:
      echo.extraContent?.[position] ?? (position === 0 ? provider.foreignSignature : undefined),
  }));
  const sendsReasoning =
    provider.needsReasoning || (standing.own && message.echo?.reasoningContent);
  const isBound = echo.reasoningDetails?.some(({ format }) => format?.startsWith('anthropic'));
  const reasoning = {
    // Moonshot takes an empty one for none.
    reasoning_content: sendsReasoning ? message.reasoning.toWellFormed() || ' ' : undefined,
    reasoning_details: isBound && !standing.inPlace ? undefined : echo.reasoningDetails,
  };
  return {
    role: 'assistant',
    content: calls.length > 0 ? message.text.toWellFormed() : sendable(message.text),
    tool_calls: calls.length > 0 ? calls : undefined,
    ...reasoning,
  };
}

export function toWire(
  message: ModelMessage,
  standing: Standing,
  provider: Provider,
): ChatCompletionMessageParam {
  if (message.role === 'assistant') return assistantMessage(message, standing, provider);
  const content = sendable(message.text);
  if (message.role === 'tool') {
    return { role: 'tool', tool_call_id: idFor(message.call, standing), content };
  }
  if (!message.images) return { role: 'user', content };
  const images = message.images.map((image) => ({
    type: 'image_url' as const,
    image_url: { url: dataUrl(image) },
  }));
  return { role: 'user', content: [{ type: 'text', text: content }, ...images] };
}
