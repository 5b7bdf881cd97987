import { fstatSync } from 'node:fs';
import { MAX_MESSAGE_CHARACTERS } from '../engine/agent/conversations.ts';
import { UsageError } from './exit.ts';

/** Node's `spawn` hands a child a socket that its parent may never write to or close. */
const SILENT_SOCKET_MS = 1_000;

/** What was piped or redirected into the command, if anything. */
export async function pipedInput(): Promise<string> {
  const stats = fstatSync(0);
  if (stats.isCharacterDevice()) return '';

  const { stdin } = process;
  const giveUp = stats.isSocket()
    ? setTimeout(() => stdin.push(null), SILENT_SOCKET_MS)
    : undefined;
  let text = '';
  for await (const piece of stdin.setEncoding('utf8')) {
    clearTimeout(giveUp);
    text += piece;
    if (text.length > MAX_MESSAGE_CHARACTERS) {
      throw new UsageError(
        'The piped input is over 1,000,000 characters. Name its file in the prompt.',
      );
    }
  }
  clearTimeout(giveUp);
  return text.trim();
}
