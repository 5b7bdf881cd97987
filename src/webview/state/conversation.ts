// The conversation that is shown above the composer.
import type { Entry } from '../../engine/conversation/fields.ts';
import type { Problem } from '../../engine/conversation/messages.ts';
import { Transcript } from '../../engine/conversation/transcript.ts';
import { post } from '../host.ts';
import { forgetKept } from '../kept.ts';
import type { Handlers } from '../protocol.ts';
import type { Standing, ToConversation, UndoNote } from '../protocol/conversation.ts';
import { closeHistory } from './history.ts';
import { Store } from './store.ts';

/** What rows need to know beyond their own events. Replaced when it changes. */
export interface Facts extends Standing {
  /** What had been entered on waiting forms when the conversation was shown. */
  entries: Record<number, Entry[]>;
  /** By the ids of the files. */
  undoNotes: Record<string, UndoNote>;
}

export const NO_FACTS: Facts = {
  guidance: [],
  plan: [],
  running: [],
  versions: 1,
  untrusted: true,
  thumbs: {},
  forgotten: [],
  entries: {},
  undoNotes: {},
};

export interface ConversationState {
  conversation?: string;
  facts: Facts;
  /** How the last undo has gone, for a screen reader. */
  lastUndo?: UndoNote[];
  transcript: Transcript;
  /** The transcript last grew at its start. */
  prepended: boolean;
  problem?: Problem;
  /** Each step up asks for the end of the conversation. */
  endRequests: number;
}

export const shown = new Store<ConversationState>({
  transcript: new Transcript({ events: [], hasEarlier: false }),
  facts: NO_FACTS,
  prepended: false,
  endRequests: 0,
});
/** The page that is on its way, so that scrolling asks for each once. */
let askedBefore: number | undefined;

export const conversationHandlers: Handlers<ToConversation> = {
  show({ conversation, entries, ...page }) {
    askedBefore = undefined;
    const fresh = { transcript: new Transcript(page), prepended: false };
    closeHistory();
    if (conversation === shown.state.conversation) return shown.update(fresh);
    forgetKept();
    // A fault of start-up arrives before the first conversation, and still holds.
    const problem = shown.state.conversation ? undefined : shown.state.problem;
    const facts = { ...NO_FACTS, entries };
    shown.update({ ...fresh, conversation, problem, facts, lastUndo: undefined });
  },
  standing({ conversation, change }) {
    if (conversation !== shown.state.conversation) return;
    shown.update({ facts: { ...shown.state.facts, ...change } });
  },
  undid({ conversation, notes }) {
    if (conversation !== shown.state.conversation) return;
    const { facts } = shown.state;
    const undoNotes = { ...facts.undoNotes, ...notes };
    shown.update({ facts: { ...facts, undoNotes }, lastUndo: Object.values(notes) });
  },
  events({ conversation, events }) {
    if (conversation !== shown.state.conversation) return;
    shown.state.transcript.append(events);
    const lastUndo = shown.state.transcript.activity === 'idle' ? shown.state.lastUndo : undefined;
    shown.update({ prepended: false, lastUndo });
  },
  earlier({ conversation, ...page }) {
    if (conversation !== shown.state.conversation) return;
    shown.state.transcript.prepend(page);
    shown.update({ prepended: true });
  },
  problem({ problem }) {
    askedBefore = undefined;
    shown.update({ problem });
  },
};

/** The user has sent a message. */
export function expectAnswer(): void {
  shown.update({ problem: undefined, endRequests: shown.state.endRequests + 1 });
}

export function loadEarlier(): void {
  const before = shown.state.transcript.earlier;
  if (before === undefined || before === askedBefore) return;
  askedBefore = before;
  post({ type: 'loadEarlier', before });
}

export function dismissProblem(): void {
  shown.update({ problem: undefined });
}
