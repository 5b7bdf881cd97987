// All that the panel knows, and the two things that change it: the host and the user.
import type { ConversationSummary } from '../engine/conversation/events.ts';
import type { Target } from '../engine/conversation/hosts.ts';
import type { Problem } from '../engine/conversation/messages.ts';
import { Transcript } from '../engine/conversation/transcript.ts';
import { post } from './host.ts';
import { forgetKept } from './kept.ts';
import type { Completion, Handlers, Machine, ToPanel } from './protocol.ts';

export type HistoryList = Pick<ToPanel['history'], 'conversations' | 'hasMore'>;

export interface State {
  conversation?: string;
  transcript: Transcript;
  /** The transcript last grew at its start. */
  prepended: boolean;
  draft: string;
  completions: Completion[];
  targets: Target[];
  machine?: Machine;
  model?: string;
  /** While set, it is shown in place of the conversation. */
  history?: HistoryList;
  problem?: Problem;
  /** Counters: each step up asks for the composer's focus, or for the end of the conversation. */
  focusRequests: number;
  endRequests: number;
}

let state: State = {
  transcript: new Transcript({ events: [], hasEarlier: false }),
  prepended: false,
  draft: '',
  completions: [],
  targets: [],
  focusRequests: 0,
  endRequests: 0,
};
let listener: (state: State) => void;
/** The pages that are on their way, so that scrolling asks for each once. */
let askedBefore: number | undefined;
let askedAfter: ConversationSummary | undefined;
let askedWord: string | undefined;

export function subscribe(onChange: (state: State) => void): void {
  listener = onChange;
}

function update(change: Partial<State>): void {
  state = { ...state, ...change };
  listener(state);
}

export const handlers: Handlers<ToPanel> = {
  show({ conversation, draft, ...page }) {
    askedBefore = undefined;
    const shown = { transcript: new Transcript(page), prepended: false, history: undefined };
    // Of the conversation that is already here, the host's draft may be a keystroke behind.
    if (conversation === state.conversation) return update(shown);
    forgetKept();
    // A fault of start-up arrives before the first conversation, and still holds.
    const problem = state.conversation ? undefined : state.problem;
    update({ ...shown, conversation, draft, problem });
  },
  events({ conversation, events }) {
    if (conversation !== state.conversation) return;
    state.transcript.append(events);
    update({ prepended: false });
  },
  earlier({ conversation, ...page }) {
    if (conversation !== state.conversation) return;
    state.transcript.prepend(page);
    update({ prepended: true });
  },
  history({ conversations, hasMore, append }) {
    if (append && !state.history) return;
    const shown = (append && state.history?.conversations) || [];
    update({ history: { conversations: [...shown, ...conversations], hasMore } });
  },
  model({ model }) {
    update({ model });
  },
  completions({ word, items }) {
    if (word === askedWord) update({ completions: items });
  },
  machine({ machine }) {
    update({ machine });
  },
  targets({ targets }) {
    update({ targets });
  },
  problem({ problem, unsent }) {
    askedBefore = undefined;
    update({ problem });
    if (unsent) setDraft([unsent, state.draft].filter(Boolean).join('\n\n'));
  },
  focus: focusComposer,
};

export function focusComposer(): void {
  update({ history: undefined, focusRequests: state.focusRequests + 1 });
}

export function setDraft(text: string): void {
  update({ draft: text });
  post({ type: 'draft', text });
}

/** While the word grows, its list stays until the next has come, so that it does not flicker. */
export function askForCompletions(word: string | undefined): void {
  if (word?.[0] !== askedWord?.[0]) state.completions = [];
  askedWord = word;
  if (word) post({ type: 'complete', word });
}

export function sendDraft(): void {
  const text = state.draft;
  if (!text.trim()) return;
  setDraft('');
  post({ type: 'send', text });
  update({ problem: undefined, endRequests: state.endRequests + 1 });
}

export function loadEarlier(): void {
  const before = state.transcript.earlier;
  if (before === undefined || before === askedBefore) return;
  askedBefore = before;
  post({ type: 'loadEarlier', before });
}

export function loadMoreHistory(): void {
  const after = state.history?.conversations.at(-1);
  if (!state.history?.hasMore || after === askedAfter) return;
  askedAfter = after;
  post({ type: 'listConversations', after });
}

export function dismissProblem(): void {
  update({ problem: undefined });
}
