import type { Actor, Sessions } from '../agent/sessions.ts';
import { ProblemError } from '../conversation/messages.ts';
import type { WaitingApprovals } from '../conversation/waiting.ts';
import type { Overview } from '../store/overview.ts';

export interface TurnLimits {
  /** A turn in which nothing happens for so long is closed. Default: 300 s. */
  silentMs: number;
  /** The same for one that waits for an approval or a form. Default: 1,800 s. */
  waitingMs: number;
}

interface SweepParts {
  sessions: Sessions;
  overview: Overview;
  limits: TurnLimits;
  /** Undefined for the user of an editor that has the same store. Their turns may wait for days. */
  actorOf(owner: string): Actor | undefined;
}

function overdue(
  quietMs: number,
  waiting: WaitingApprovals,
  limits: TurnLimits,
): Error | undefined {
  const waits = waiting.list().length > 0;
  const ms = waits ? limits.waitingMs : limits.silentMs;
  if (quietMs < ms) return undefined;
  const code = waits ? 'turn-unanswered' : 'turn-silent';
  return new ProblemError({ code, args: { seconds: ms / 1000 } });
}

/** Closes the overdue turns that run here, and those that a dead instance has left. */
export async function sweep({ sessions, overview, limits, actorOf }: SweepParts): Promise<void> {
  for (const session of sessions.list().filter(({ caller }) => caller.role)) {
    const error = overdue(session.quietMs, session.journal.progress.waiting, limits);
    if (error) session.fail(error);
  }

  const shortest = Math.min(limits.silentMs, limits.waitingMs);
  for (const { owner, id, quietMs } of await overview.leftOpen(shortest)) {
    const actor = actorOf(owner);
    const last = await actor?.store.lastEvent(id);
    if (!actor || !last) continue;
    const error = overdue(quietMs, await actor.store.waitingAt(id, last.seq), limits);
    if (error) await sessions.failIfLeft(actor, id, last.seq, error);
  }
}
