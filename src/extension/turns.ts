import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import type { Conversations } from '../engine/agent/conversations.ts';
import { type Event, type EventOf, isDelta, isInTurn } from '../engine/conversation/events.ts';
import { WaitingApprovals } from '../engine/conversation/waiting.ts';
import type { Log } from '../engine/ports.ts';
import type { OpenTurns } from '../webview/protocol/history.ts';
import type { WindowMemory } from './memory.ts';

export interface Waiting {
  /** Names this approval among those of all conversations. */
  id: string;
  conversation: string;
  approval: EventOf<'approval'>;
}

export function waitingId(conversation: string, seq: number): string {
  return `${conversation}.${seq}`;
}

interface Watch {
  approvals: WaitingApprovals;
  open: boolean;
  unfollow?: () => void;
}

/** Follows the conversations that are shown or have an open turn, to know what waits. */
export class Turns implements vscode.Disposable {
  readonly #conversations: Conversations;
  readonly #memory: WindowMemory;
  readonly #log: Log;
  readonly #isShown: (id: string) => boolean;
  readonly #watches = new Map<string, Watch>();
  readonly #changed = new vscode.EventEmitter<void>();
  /** Fires when `waiting()` has changed. */
  readonly onDidChange = this.#changed.event;
  readonly #openChanged = new vscode.EventEmitter<void>();
  /** Fires when `open()` has changed. */
  readonly onDidChangeOpen = this.#openChanged.event;
  #waiting: Waiting[] = [];
  #open: OpenTurns = {};

  constructor(
    conversations: Conversations,
    memory: WindowMemory,
    log: Log,
    isShown: (id: string) => boolean,
  ) {
    this.#conversations = conversations;
    this.#memory = memory;
    this.#log = log;
    this.#isShown = isShown;
  }

  waiting(): Waiting[] {
    return this.#waiting;
  }

  open(): OpenTurns {
    return this.#open;
  }

  /** Takes up the turns that were open when the window last closed. */
  async pickUp(): Promise<void> {
    const left = this.#memory.get('openTurns');
    await Promise.all(left.map((id) => this.watch(id).catch((error) => this.#log.error(error))));
  }

  async watch(id: string): Promise<void> {
    if (this.#watches.has(id)) return;
    const watch: Watch = { approvals: new WaitingApprovals(), open: false };
    this.#watches.set(id, watch);
    try {
      await this.#conversations.resume(id);
      const page = await this.#conversations.follow(id, (event) => {
        if (apply(watch, event)) this.#update(id);
      });
      if (this.#watches.get(id) !== watch) return page.unfollow();
      watch.unfollow = page.unfollow;
      for (const event of page.events) apply(watch, event);
      this.#update(id);
    } catch (error) {
      this.forget(id);
      throw error;
    }
  }

  /** Call when a panel no longer shows it. */
  leave(id: string): void {
    if (this.#watches.get(id)?.unfollow) this.#update(id);
  }

  forget(id: string): void {
    this.#watches.get(id)?.unfollow?.();
    this.#watches.delete(id);
    this.#update(id);
  }

  #update(id: string): void {
    const watch = this.#watches.get(id);
    if (watch && !watch.open && !this.#isShown(id)) return this.forget(id);
    this.#rememberOpen(id, watch?.open ?? false);
    this.#updateWaiting();
    this.#updateOpen();
  }

  #updateWaiting(): void {
    const waiting = [...this.#watches].flatMap(([conversation, { approvals }]) =>
      approvals
        .list()
        .map((approval) => ({ id: waitingId(conversation, approval.seq), conversation, approval })),
    );
    const ids = (list: Waiting[]): string => list.map((each) => each.id).join();
    if (ids(waiting) === ids(this.#waiting)) return;
    this.#waiting = waiting;
    this.#changed.fire();
  }

  #updateOpen(): void {
    const open: OpenTurns = {};
    for (const [id, watch] of this.#watches) {
      if (watch.open) open[id] = watch.approvals.list().length > 0 ? 'waiting' : 'working';
    }
    if (isDeepStrictEqual(open, this.#open)) return;
    this.#open = open;
    this.#openChanged.fire();
  }

  #rememberOpen(id: string, open: boolean): void {
    const known = this.#memory.get('openTurns');
    if (known.includes(id) === open) return;
    this.#memory.set('openTurns', open ? [...known, id] : known.filter((other) => other !== id));
  }

  dispose(): void {
    for (const watch of this.#watches.values()) watch.unfollow?.();
    this.#watches.clear();
    this.#changed.dispose();
    this.#openChanged.dispose();
  }
}

/** False for the many events that cannot change what is open or waits. */
function apply(watch: Watch, event: Event): boolean {
  if (isDelta(event)) return false;
  watch.approvals.apply(event);
  watch.open = isInTurn(event);
  return true;
}
