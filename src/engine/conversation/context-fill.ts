import type { Event } from './events.ts';
import { tokensOf } from './usage.ts';

/** How full the model's context is, in tokens. A service may tell neither. */
export interface ContextFill {
  /** The last request with its reply, or the estimate of a compaction since. */
  used?: number;
  size?: number;
}

export function fillAfter(fill: ContextFill, event: Event): ContextFill {
  if (event.type === 'round') return { ...fill, size: event.contextTokens };
  if (event.type === 'compaction') return { ...fill, used: event.after };
  if (event.type !== 'reply' || event.own) return fill;
  return event.fill ?? { ...fill, used: event.usage && tokensOf(event.usage) };
}
