import type {
  ResponseInputItem,
  ResponseReasoningItem,
} from 'openai/resources/responses/responses';
import type { ModelMessage } from '../../conversation/request.ts';
import { type Layout, type Part, partsOf } from '../layout.ts';
import { dataUrl, portableId, sendable, type Standing, wellFormed } from '../wire.ts';

/** No item is sent with its id, by which the service would look for what it has not stored. */
type Reasoning = Pick<ResponseReasoningItem, 'type' | 'summary' | 'encrypted_content'>;

export type Echo = { items?: Layout<Reasoning> };

function toItem(part: Part<Reasoning>): ResponseInputItem {
  if ('signed' in part) return part.signed as ResponseReasoningItem;
  if ('text' in part) return { role: 'assistant', content: sendable(part.text), phase: part.phase };
  return { type: 'function_call', call_id: portableId(part.call.id), ...wellFormed(part.call) };
}

export function toItems(message: ModelMessage, { signed }: Standing): ResponseInputItem[] {
  if (message.role === 'assistant') {
    const { items }: Echo = message.echo ?? {};
    return partsOf(message, items, signed).map(toItem);
  }
  const text = sendable(message.text);
  if (message.role === 'tool') {
    return [{ type: 'function_call_output', call_id: portableId(message.call), output: text }];
  }
  const images = (message.images ?? []).map((image) => ({
    type: 'input_image' as const,
    image_url: dataUrl(image),
    detail: 'auto' as const,
  }));
  return [{ role: 'user', content: [{ type: 'input_text', text }, ...images] }];
}
