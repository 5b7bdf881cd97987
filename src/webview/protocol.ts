// Every message between the extension and the panel. Each is `{ type, ...payload }`.
import type { FromComposer, ToComposer } from './protocol/composer.ts';
import type { FromConversation, ToConversation } from './protocol/conversation.ts';
import type { FromHistory, ToHistory } from './protocol/history.ts';
import type { Nothing } from './protocol/nothing.ts';

export interface ToFrame {
  /** The page is in an editor tab, which the host knows by this after a reload. */
  tab: { key: string };
}

export interface ToPanel extends ToFrame, ToComposer, ToConversation, ToHistory {}

export interface ToHost extends FromComposer, FromConversation, FromHistory {
  /** Sent on every load. The host answers with what the composer holds, and then with `show`. */
  ready: Nothing;
  focused: Nothing;
}

export type MessageOf<Messages> = {
  [Type in keyof Messages]: { type: Type } & Messages[Type];
}[keyof Messages];

export type Handlers<Messages> = {
  [Type in keyof Messages]: (message: Messages[Type]) => unknown;
};

export function dispatch<Messages>(
  handlers: Handlers<Messages>,
  message: MessageOf<Messages>,
): unknown {
  return handlers[message.type](message);
}
