import type {
  Base64ImageSource,
  ContentBlockParam,
  RedactedThinkingBlockParam,
  ThinkingBlockParam,
} from '@anthropic-ai/sdk/resources/messages';
import type { ModelMessage } from '../../conversation/request.ts';
import type { Image } from '../../conversation/user-message.ts';
import { type Layout, type Part, partsOf } from '../layout.ts';
import { portableId, sendable, type Standing, wellFormed } from '../wire.ts';

type Thinking = ThinkingBlockParam | RedactedThinkingBlockParam;

export type Echo = { blocks?: Layout<Thinking> };

export interface Turn {
  role: 'user' | 'assistant';
  content: ContentBlockParam[];
}

/** JSON can spell half of a surrogate pair. */
function wellFormedText(_key: string, value: unknown): unknown {
  return typeof value === 'string' ? value.toWellFormed() : value;
}

function toBlock(part: Part<Thinking>): ContentBlockParam {
  if ('signed' in part) return part.signed;
  if ('text' in part) return { type: 'text', text: sendable(part.text) };
  const { name, arguments: json } = wellFormed(part.call);
  const input = JSON.parse(json, wellFormedText);
  return { type: 'tool_use', id: portableId(part.call.id), name, input };
}

function imageBlock({ mimeType, base64 }: Image): ContentBlockParam {
  const mediaType = mimeType as Base64ImageSource['media_type'];
  return { type: 'image', source: { type: 'base64', media_type: mediaType, data: base64 } };
}

export function toTurn(message: ModelMessage, { signed, inPlace }: Standing): Turn {
  if (message.role === 'assistant') {
    const { blocks }: Echo = message.echo ?? {};
    return { role: 'assistant', content: partsOf(message, blocks, signed && inPlace).map(toBlock) };
  }
  const text = sendable(message.text);
  if (message.role === 'tool') {
    const id = portableId(message.call);
    return { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content: text }] };
  }
  const images = (message.images ?? []).map(imageBlock);
  return { role: 'user', content: [...images, { type: 'text', text }] };
}

/** The user speaks first, and all results of one reply must be in the turn after it. */
export function alternating(turns: Turn[]): Turn[] {
  const joined: Turn[] = [];
  if (turns[0]?.role !== 'user') {
    joined.push({ role: 'user', content: [{ type: 'text', text: sendable('') }] });
  }
  for (const { role, content } of turns) {
    const last = joined.at(-1);
    if (last?.role === role) last.content.push(...content);
    else joined.push({ role, content: [...content] });
  }
  return joined;
}

/** Whether the model is amid calls that it began without thinking, or whose thinking is void. */
export function loopLacksThinking(turns: Turn[]): boolean {
  const question = turns.findLastIndex(
    ({ role, content }) => role === 'user' && content[0]?.type !== 'tool_result',
  );
  const opening = turns[question + 1]?.content[0];
  return opening !== undefined && !opening.type.endsWith('thinking');
}
