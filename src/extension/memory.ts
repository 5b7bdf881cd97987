import type { Memento } from 'vscode';
import type { Entry } from '../engine/conversation/fields.ts';
import type { Target } from '../engine/conversation/hosts.ts';
import type { ModelChoice } from '../engine/conversation/model-choice.ts';
import type { Mode } from '../engine/conversation/user-message.ts';
import type { Chip } from '../webview/protocol/chips.ts';

/** A message on its way from the composer to the store. */
export interface Outgoing {
  /** It is stored with the message, and so tells whether that has arrived. */
  key: string;
  conversation: string;
  text: string;
  chips: Chip[];
}

interface Remembered {
  /** The conversation in the panel. */
  shown: string | undefined;
  draft: string;
  chips: Chip[];
  /** Until one is picked, that of the conversation holds. */
  mode: Mode | undefined;
  /** The hosts that are picked in its composer. */
  targets: Target[];
  /** By their keys, oldest first. */
  outbox: Record<string, Outgoing>;
  /** Conversations whose turn has not ended, to be picked up after a reload. */
  openTurns: string[];
  /** Picked models, oldest first, each with what the config said at the time. */
  picks: { conversation: string; choice: ModelChoice; instead: string }[];
  /** What has been entered on waiting forms, by their `waitingId`. */
  forms: Record<string, { entries: Entry[]; expires: number }>;
}

const INITIAL: Remembered = {
  shown: undefined,
  draft: '',
  chips: [],
  mode: undefined,
  targets: [],
  outbox: {},
  openTurns: [],
  picks: [],
  forms: {},
};

type Name = keyof Remembered;

/** All panels share these. Of the others, each has its own. */
const OF_WINDOW: Name[] = ['outbox', 'openTurns', 'picks', 'forms'];
const OF_PANEL = (Object.keys(INITIAL) as Name[]).filter((key) => !OF_WINDOW.includes(key));
const TAB_SHOWN = /^tab\.(.+)\.shown$/;

/** What a window remembers across a reload: of itself and its sidebar, or of one of its tabs. */
export class WindowMemory {
  readonly #state: Memento;
  readonly #prefix: string;

  constructor(state: Memento, prefix = '') {
    this.#state = state;
    this.#prefix = prefix;
  }

  get<Key extends keyof Remembered>(key: Key): Remembered[Key] {
    return this.#state.get(this.#stored(key), INITIAL[key]);
  }

  set<Key extends keyof Remembered>(key: Key, value: Remembered[Key]): void {
    void this.#state.update(this.#stored(key), value);
  }

  hasDraft(): boolean {
    return this.get('draft') !== '' || this.get('chips').length > 0;
  }

  ofTab(key: string): WindowMemory {
    return new WindowMemory(this.#state, `tab.${key}.`);
  }

  /** The keys of the tabs that were left on this conversation. */
  tabsWith(conversation: string): string[] {
    const keys = this.#state.keys().flatMap((name) => TAB_SHOWN.exec(name)?.[1] ?? []);
    return keys.filter((key) => this.ofTab(key).get('shown') === conversation);
  }

  /** Hands all that it has of a panel to another. */
  moveTo(other: WindowMemory): void {
    for (const key of OF_PANEL) other.set(key, this.get(key));
    this.forgetPanel();
  }

  forgetPanel(): void {
    for (const key of OF_PANEL) void this.#state.update(this.#stored(key), undefined);
  }

  #stored(key: Name): string {
    return OF_WINDOW.includes(key) ? key : this.#prefix + key;
  }
}
