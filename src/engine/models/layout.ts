// Responses and Anthropic mix reasoning, text and calls in one reply, and want that order back.
import type { ToolCall } from '../conversation/events.ts';
import type { AssistantMessage } from '../conversation/request.ts';

/** Text is given by its place in the reply, so that the log holds it once. */
export interface Span {
  from: number;
  to: number;
  phase?: 'commentary' | 'final_answer' | null;
}

/** As an echo stores it. A call is given by its position. */
export type Layout<Signed> = ({ signed: Signed } | Span | { call: number })[];

export type Part<Signed> =
  { signed: Signed } | { text: string; phase?: Span['phase'] } | { call: ToolCall };

/** A reply may have been joined to another since, or have lost its calls. */
function describes(layout: Layout<unknown>, { text, calls }: AssistantMessage): boolean {
  const end = layout.findLast((each) => 'to' in each)?.to ?? 0;
  return end === text.length && layout.filter((each) => 'call' in each).length === calls.length;
}

function plainLayout({ text, calls }: AssistantMessage): Layout<never> {
  return [{ from: 0, to: text.length }, ...calls.map((_, call) => ({ call }))];
}

/** A reply's parts in their order, with its signed reasoning if `signed`. Never none. */
export function partsOf<Signed>(
  message: AssistantMessage,
  stored: Layout<Signed> | undefined,
  signed: boolean,
): Part<Signed>[] {
  const layout = stored && describes(stored, message) ? stored : plainLayout(message);
  const parts = layout.flatMap((each): Part<Signed>[] => {
    if ('signed' in each) return signed ? [each] : [];
    if ('call' in each) return [{ call: message.calls[each.call]! }];
    const text = message.text.slice(each.from, each.to);
    return /\S/.test(text) ? [{ text, phase: each.phase }] : [];
  });
  // Reasoning that nothing follows, as when a reply is cut off, is refused.
  const said = parts.slice(0, parts.findLastIndex((part) => !('signed' in part)) + 1);
  return said.length > 0 ? said : [{ text: '' }];
}
