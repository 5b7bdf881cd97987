// Whether a request needs compacting. The work itself loads on use.
import { type Exchange } from '../conversation/exchanges.ts';
import type { Model } from '../models/model.ts';
import type { Journal } from '../store/journal.ts';
import type { Outputs } from '../store/outputs.ts';
import { sum } from '../sum.ts';
import { fillOf } from './size.ts';
import { roomIn, windowOf } from './window.ts';

/** What it takes to compact a conversation. */
export interface Compactable {
  journal: Journal;
  model: Model;
  signal: AbortSignal;
  /** Where the text goes that handles stand in for. */
  outputs: Outputs;
  /** The setting `maxHistoryMessages`. */
  maxMessages?: number;
  /** A system prompt to take the place of the prefix, with no tool declared. */
  withoutTools?: string;
}

/** `refused`: the request was too large, whatever the estimate says. */
export type Cause = 'full' | 'refused' | 'many' | 'asked';

export function messagesIn({ reply, results, said }: Exchange): number {
  return (reply ? 1 : 0) + results.length + (said.length > 0 ? 1 : 0);
}

function causeIn({ journal, model, maxMessages }: Compactable): Cause | undefined {
  const { request, progress } = journal;
  const window = windowOf(model, progress);
  if (window && fillOf(request, model.name).tokens > roomIn(window)) return 'full';
  return maxMessages && sum(request.exchanges, messagesIn) > maxMessages ? 'many' : undefined;
}

/** Compacts if there is cause, and says whether the request has changed. */
export async function makeRoom(parts: Compactable, cause = causeIn(parts)): Promise<boolean> {
  return cause !== undefined && (await import('./compact.ts')).compact(parts, cause);
}
