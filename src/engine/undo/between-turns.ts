import { setTimeout as sleep } from 'node:timers/promises';
import { type Aside, isInTurn } from '../conversation/events.ts';
import { ProblemError } from '../conversation/messages.ts';
import type { Lease } from '../store/lease.ts';
import type { Store } from '../store/store.ts';

/** A turn that has just ended holds its lease a moment longer. */
const ATTEMPTS = 20;
const RETRY_MS = 25;

/** `work` can add one event to the log. Its signal aborts if the lease is lost. */
type Work<Result> = (note: (event: Aside) => Promise<void>, lost: AbortSignal) => Promise<Result>;

/** Holds the conversation's lease, so that no window starts a turn or another undo meanwhile. */
export async function betweenTurns<Result>(
  store: Store,
  id: string,
  work: Work<Result>,
): Promise<Result> {
  const lease = await leaseOf(store, id);
  const lost = new AbortController();
  const renew = (): unknown => store.renewLease(lease).catch((error) => lost.abort(error));
  const timer = setInterval(renew, store.leaseMs / 4);
  try {
    const last = await store.lastEvent(id);
    if (last && isInTurn(last)) throw new ProblemError({ code: 'busy' });
    const seq = (last?.seq ?? 0) + 1;
    const note = (event: Aside): Promise<void> =>
      store.append(lease, [{ ...event, seq, at: Date.now() }]);
    return await work(note, lost.signal);
  } finally {
    clearInterval(timer);
    await store.releaseLease(lease);
  }
}

async function leaseOf(store: Store, id: string): Promise<Lease> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const lease = await store.takeLease(id);
    if (lease) return lease;
    if (!(await store.get(id))) throw new ProblemError({ code: 'lease-lost' });
    await sleep(RETRY_MS);
  }
  throw new ProblemError({ code: 'busy' });
}
