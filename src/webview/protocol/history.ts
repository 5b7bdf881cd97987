// The messages about the list of conversations.
import type { ConversationSummary } from '../../engine/conversation/events.ts';
import type { Nothing } from './nothing.ts';

export type TurnState = 'working' | 'waiting';

/** By conversation. Those that are idle are left out. */
export type OpenTurns = Record<string, TurnState>;

export interface Entry extends ConversationSummary {
  /** Where a search has found it. */
  snippet?: { before: string; match: string; after: string };
  /** Given when all workspaces are listed. */
  folder?: { name: string; path: string };
  /** It belongs to another workspace, and can only be read in this one. */
  elsewhere: boolean;
}

export interface HistoryList {
  query: string;
  entries: Entry[];
  hasMore: boolean;
}

export interface ToHistory {
  showHistory: { keepSearch: boolean };
  /** The answer to `listConversations`. */
  history: { request: number; list: HistoryList };
  /** Sent whenever conversations or their turns have changed. */
  overview: { recent: ConversationSummary[]; openTurns: OpenTurns };
}

export interface FromHistory {
  /** The newest `limit` that have every word of `query`, in this workspace or in `all`. */
  listConversations: { request: number; query: string; all: boolean; limit: number };
  openConversation: { conversation: string };
  openInTab: { conversation: string };
  renameConversation: { conversation: string; title: string };
  forkConversation: { conversation: string };
  exportConversation: { conversation: string };
  /** The host asks the user to confirm. */
  deleteConversation: { conversation: string };
  openWalkthrough: Nothing;
}
