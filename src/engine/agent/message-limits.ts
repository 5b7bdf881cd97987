import { ProblemError } from '../conversation/messages.ts';
import type { Attached } from '../conversation/user-message.ts';

export const MAX_MESSAGE_CHARACTERS = 1_000_000;
export const MAX_ATTACHED = 100;
const MAX_ATTACHED_CHARACTERS = 1_000_000;
const MAX_IMAGE_MEGABYTES = 20;

/** Throws if a message is past a limit. */
export function checkSize(text: string, attached: Attached[]): void {
  if (text.length > MAX_MESSAGE_CHARACTERS) {
    throw new ProblemError({ code: 'too-long', args: { limit: MAX_MESSAGE_CHARACTERS } });
  }
  if (attached.length > MAX_ATTACHED) {
    throw new ProblemError({ code: 'too-many-attached', args: { limit: MAX_ATTACHED } });
  }
  let characters = 0;
  let imageBytes = 0;
  for (const each of attached) {
    characters += each.label.length;
    if ('image' in each) imageBytes += Buffer.byteLength(each.image.base64, 'base64');
    else characters += each.text.length;
  }
  if (characters > MAX_ATTACHED_CHARACTERS) {
    throw new ProblemError({ code: 'attached-too-long', args: { limit: MAX_ATTACHED_CHARACTERS } });
  }
  if (imageBytes > MAX_IMAGE_MEGABYTES * 1e6) {
    throw new ProblemError({ code: 'images-too-large', args: { limit: MAX_IMAGE_MEGABYTES } });
  }
}
