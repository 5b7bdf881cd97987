// A rating in words, for cards and for VS Code's own prompts.
import type { RiskLevel } from '../../engine/conversation/events.ts';
import { describe, type Message } from '../../engine/conversation/messages.ts';
import { visible } from '../../engine/conversation/visible.ts';

export const LEVEL_NAMES: Record<RiskLevel, string> = {
  safe: 'Safe',
  low: 'Low risk',
  medium: 'Medium risk',
  high: 'High risk',
  critical: 'Critical risk',
  refused: 'Refused',
};

/** Splits a reason at the piece of the command that it quotes, which may hold backticks itself. */
export function splitReason(reason: Message): [before: string, code?: string, after?: string] {
  const text = visible(describe(reason));
  const part = visible(String(reason.args?.part ?? ''));
  const at = text.indexOf(`\`${part}\``);
  return part && at >= 0 ? [text.slice(0, at), part, text.slice(at + part.length + 2)] : [text];
}
