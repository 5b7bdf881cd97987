// What a sub-agent does is kept in its parent's log, for the card and the audit trail alone.
import type { Event, EventBody, ToolCall } from './events.ts';

export const DELEGATE = 'delegate';

/** How much of a result is kept, in characters. Only the sub-agent needed the whole. */
const KEPT_CHARACTERS = 1000;

type Of<Type extends EventBody['type']> = Extract<EventBody, { type: Type }>;

/** An event of the sub-agent's own log, or what is left of it. Its ids are the sub-agent's. */
export type Step =
  | { type: 'begin' }
  | { type: 'calls'; calls: ToolCall[] }
  | Of<'rated' | 'approval' | 'answer' | 'start' | 'host' | 'paused' | 'result'>;

/** What the sub-agent of a `delegate` call has done. The parent's model never sees it. */
export interface Nested {
  call: string;
  step: Step;
}

/** For another log, which has its own numbers. */
export function bodyOf({ seq: _seq, at: _at, ...body }: Event): EventBody {
  return body;
}

/** The start, and the last line, which says how a command has ended. */
function shortened(text: string): string {
  if (text.length <= KEPT_CHARACTERS) return text;
  const lastLine = text.slice(text.lastIndexOf('\n') + 1).slice(-KEPT_CHARACTERS / 5);
  return `${text.slice(0, KEPT_CHARACTERS)}\n…\n${lastLine}`.toWellFormed();
}

/** Undefined for all that streams, and all that is not of a call. */
export function stepOf(event: EventBody): Step | undefined {
  switch (event.type) {
    case 'reply':
      return event.calls.length > 0 ? { type: 'calls', calls: event.calls } : undefined;
    case 'rated':
    case 'approval':
    case 'answer':
    case 'start':
      return event;
    case 'host':
      if (event.state === 'running') return undefined;
      return { ...event, output: event.output && shortened(event.output) };
    case 'paused':
      return { ...event, message: '' };
    case 'result':
      return { ...event, message: shortened(event.message), images: undefined, saw: undefined };
    default:
      return undefined;
  }
}

/** From the arguments of a `delegate` call. */
export function taskOf(call: ToolCall): string {
  try {
    return String((JSON.parse(call.arguments) as { task: unknown }).task);
  } catch {
    return call.arguments;
  }
}
