import type { ToolCallContent } from '@agentclientprotocol/sdk';
import type { Conversations } from '../../engine/agent/conversations.ts';
import { wholeTexts } from '../../engine/agent/whole-change.ts';
import type { FileChange } from '../../engine/conversation/events.ts';
import { visible } from '../../engine/conversation/visible.ts';
import { toLf } from '../../engine/sources/files/lines.ts';
import { codeContent } from './markdown.ts';

/** A diff holds the whole file twice, and a message has a limit. */
export const MAX_FILE_CHARACTERS = 2_000_000;

/** Undefined if the file is too large or on another machine, or its versions are gone. */
export async function editorDiff(
  conversations: Conversations,
  id: string,
  change: FileChange,
): Promise<ToolCallContent | undefined> {
  const texts =
    !change.host && (await wholeTexts(conversations, id, change).catch(() => undefined));
  if (!texts) return undefined;
  const { before, after } = texts;
  if (Math.max(before?.length ?? 0, after.length) > MAX_FILE_CHARACTERS) return undefined;
  const oldText = before === undefined ? null : toLf(before);
  return { type: 'diff', path: change.path, oldText, newText: toLf(after) };
}

export function startOfPatch({ patch }: FileChange): ToolCallContent {
  return codeContent(visible(toLf(patch)));
}
