import { closeSync, openSync } from 'node:fs';
import type { Interface } from 'node:readline/promises';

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

let lastQuestion: Promise<unknown> = Promise.resolve();

/** One question at a time: two would share the keys, and a password could end up in a note. */
export function inTurn<Answer>(signal: AbortSignal, ask: () => Promise<Answer>): Promise<Answer> {
  const answer = lastQuestion.then(() => {
    signal.throwIfAborted();
    return ask();
  });
  lastQuestion = answer.catch(() => {});
  return answer;
}

/** `draft` is text to start from. Rejects on Ctrl+D, and when `signal` aborts. */
export function readLine(question: string, signal?: AbortSignal, draft = ''): Promise<string> {
  return withKeyboard(process.stderr, async (lines) => {
    const line = lines.question(question, { signal });
    lines.write(draft);
    return (await line).trim();
  });
}

/** Anything but a yes is a no. */
export async function confirm(question: string): Promise<boolean> {
  return /^y(es)?$/i.test(await readLine(`${question} y = yes, n = no: `).catch(() => ''));
}

/** Shows nothing of what is typed. */
export function readSecret(question: string, signal: AbortSignal): Promise<string> {
  return withKeyboard(undefined, (lines) => {
    process.stderr.write(question);
    return lines.question('', { signal }).finally(() => process.stderr.write('\n'));
  });
}

async function withKeyboard(
  output: NodeJS.WriteStream | undefined,
  read: (lines: Interface) => Promise<string>,
): Promise<string> {
  const { createInterface } = await import('node:readline/promises');
  const { ReadStream } = await import('node:tty');
  const input = new ReadStream(openSync(KEYBOARD, 'r+'));
  input.setRawMode(true).resume();
  await new Promise((resolve) => setTimeout(resolve, TYPE_AHEAD_MS));
  const lines = createInterface({ input, output, terminal: true });
  // Raw mode turns Ctrl+C into a mere key.
  lines.on('SIGINT', () => process.kill(process.pid, 'SIGINT'));
  try {
    return await read(lines);
  } finally {
    lines.close();
    input.destroy();
  }
}
