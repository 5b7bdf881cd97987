import type { Event, EventOf } from './events.ts';

/** The approvals that nobody has answered yet. */
export class WaitingApprovals {
  readonly #byCall = new Map<string, EventOf<'approval'>>();

  apply(event: Event): void {
    if (event.type === 'approval') this.#byCall.set(event.call, event);
    else if (event.type === 'done') this.#byCall.clear();
    else if (event.type === 'answer' || event.type === 'start' || event.type === 'result') {
      this.#byCall.delete(event.call);
    }
  }

  of(call: string): EventOf<'approval'> | undefined {
    return this.#byCall.get(call);
  }

  list(): EventOf<'approval'>[] {
    return [...this.#byCall.values()];
  }
}
