// An event has only the start of an edit, and the user must see all that they accept.
import type { FileChange } from '../conversation/events.ts';
import type { Conversations } from './conversations.ts';

/** `before` is absent for a new file. */
export async function wholeTexts(
  conversations: Conversations,
  id: string,
  { before, after }: FileChange,
): Promise<{ before?: string; after: string }> {
  return {
    before: before && (await conversations.attachment(id, before)),
    after: await conversations.attachment(id, after),
  };
}

export async function wholePatch(
  conversations: Conversations,
  id: string,
  change: FileChange,
): Promise<string> {
  const { before = '', after } = await wholeTexts(conversations, id, change);
  const { createPatch, OMIT_HEADERS } = await import('diff');
  const options = { context: 3, headerOptions: OMIT_HEADERS };
  return createPatch('', before, after, undefined, undefined, options);
}
