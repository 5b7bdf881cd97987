// Messages that have left the composer and are not stored yet. A reload must not lose them.
import type { Conversations } from '../../engine/agent/conversations.ts';
import { messageWithKey } from '../../engine/agent/session.ts';
import { joined } from '../../webview/draft/recall.ts';
import type { Outgoing, WindowMemory } from '../memory.ts';

export function holdOutgoing(memory: WindowMemory, message: Outgoing): void {
  memory.set('outbox', { ...memory.get('outbox'), [message.key]: message });
}

export function releaseOutgoing(memory: WindowMemory, { key }: Outgoing): void {
  const { [key]: _, ...others } = memory.get('outbox');
  memory.set('outbox', others);
}

/** Puts those that the last window never stored back into their composers, in their order. */
export async function recoverOutgoing(
  memory: WindowMemory,
  conversations: Pick<Conversations, 'events'>,
): Promise<void> {
  for (const message of Object.values(memory.get('outbox')).toReversed()) {
    const { key, conversation, text, chips } = message;
    const stored = await conversations.events(conversation, ['user']);
    if (!messageWithKey(stored, key)) {
      const [tab] = memory.tabsWith(conversation);
      const panel = tab ? memory.ofTab(tab) : memory;
      panel.set('draft', joined(text, panel.get('draft')));
      panel.set('chips', [...chips, ...panel.get('chips')]);
    }
    releaseOutgoing(memory, message);
  }
}
