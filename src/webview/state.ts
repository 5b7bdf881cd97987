// All that the panel knows. Each part under state/ is changed by the host and by the user.
import { frameHandlers } from './frame.ts';
import type { Handlers, ToPanel } from './protocol.ts';
import { composer, composerHandlers, type ComposerState } from './state/composer.ts';
import { conversationHandlers, type ConversationState, shown } from './state/conversation.ts';
import { historyHandlers, type HistoryState, listed } from './state/history.ts';

export type State = ComposerState & ConversationState & HistoryState;

export const handlers: Handlers<ToPanel> = {
  ...composerHandlers,
  ...conversationHandlers,
  ...historyHandlers,
  ...frameHandlers,
};

export function subscribe(onChange: (state: State) => void): void {
  const stores = [composer, shown, listed];
  for (const store of stores) {
    store.onChange = () => onChange({ ...composer.state, ...shown.state, ...listed.state });
  }
}
