import { closeSync, openSync } from 'node:fs';
import { createInterface } from 'node:readline/promises';
import { ReadStream } from 'node:tty';

/** The keyboard, which is still there when standard input is a pipe. */
const KEYBOARD = process.platform === 'win32' ? '\\\\.\\CONIN$' : '/dev/tty';
/** Keys typed before the question could be read are not an answer to it. */
const TYPE_AHEAD_MS = 50;

export function hasTerminal(): boolean {
  if (!process.stderr.isTTY) return false;
  try {
    closeSync(openSync(KEYBOARD, 'r'));
    return true;
  } catch {
    return false;
  }
}

/** `draft` is text to start from. Rejects on Ctrl+D, and when `signal` aborts. */
export async function readLine(
  question: string,
  signal?: AbortSignal,
  draft = '',
): Promise<string> {
  const input = new ReadStream(openSync(KEYBOARD, 'r+'));
  input.setRawMode(true).resume();
  await new Promise((resolve) => setTimeout(resolve, TYPE_AHEAD_MS));
  const lines = createInterface({ input, output: process.stderr });
  // Raw mode turns Ctrl+C into a mere key.
  lines.on('SIGINT', () => process.kill(process.pid, 'SIGINT'));
  try {
    const line = lines.question(question, { signal });
    lines.write(draft);
    return (await line).trim();
  } finally {
    lines.close();
    input.destroy();
  }
}
