// An event has only the start of an edit, and the user must see all that they accept.
import type { FileChange } from '../conversation/events.ts';
import { MaskedText } from '../safety/secrets/masked-text.ts';
import type { Secrets } from '../safety/secrets/secrets.ts';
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

/** With `secrets`, for a reader on another machine, those that the file held already are masked. */
export async function wholePatch(
  conversations: Conversations,
  id: string,
  change: FileChange,
  secrets?: Secrets,
): Promise<string> {
  const { before = '', after } = await wholeTexts(conversations, id, change);
  const { createPatch, OMIT_HEADERS } = await import('diff');
  const options = { context: 3, headerOptions: OMIT_HEADERS };
  const patch = createPatch('', before, after, undefined, undefined, options);
  return secrets ? new MaskedText(before, secrets).conceal(patch) : patch;
}
