import { closeSync, openSync } from 'node:fs';
import { createInterface } from 'node:readline/promises';
import { ReadStream } from 'node:tty';
import type { Answer, EventOf, Proposal } from '../engine/conversation/events.ts';
import { describe } from '../engine/conversation/messages.ts';
import { visible } from '../engine/conversation/visible.ts';

/** The keyboard, which is still there when standard input is a pipe. */
const KEYBOARD = process.platform === 'win32' ? '\\\\.\\CONIN$' : '/dev/tty';
/** Keys typed before the question could be read are not an answer to it. */
const TYPE_AHEAD_MS = 50;

const YES: Answer = { approved: true };
const NO: Answer = { approved: false };

export function hasTerminal(): boolean {
  if (!process.stderr.isTTY) return false;
  try {
    closeSync(openSync(KEYBOARD, 'r'));
    return true;
  } catch {
    return false;
  }
}

function show(proposal: Proposal, patch?: string): string {
  switch (proposal.kind) {
    case 'command':
      return `Run in ${proposal.cwd}:\n${proposal.command.replace(/^/gm, '  ')}`;
    case 'read':
      return `Read ${proposal.path}`;
    case 'edit':
      return `Edit ${proposal.path}:\n${patch?.replaceAll('\r\n', '\n').trimEnd()}`;
  }
}

async function readLine(question: string, signal: AbortSignal): Promise<string> {
  const input = new ReadStream(openSync(KEYBOARD, 'r+'));
  input.setRawMode(true).resume();
  await new Promise((resolve) => setTimeout(resolve, TYPE_AHEAD_MS));
  const lines = createInterface({ input, output: process.stderr });
  lines.on('SIGINT', () => process.emit('SIGINT'));
  try {
    return (await lines.question(question, { signal })).trim();
  } finally {
    lines.close();
    input.destroy();
  }
}

/** `patch` is the whole diff of an edit. Ctrl+D rejects. */
export async function askOnTerminal(
  { rating, proposal }: EventOf<'approval'>,
  patch: string | undefined,
  signal: AbortSignal,
): Promise<Answer> {
  const offersAll = rating.level === 'low';
  const choices = ['y = yes', 'n = no', ...(offersAll ? ['a = all edits this turn'] : [])];
  console.error(visible(`\n${show(proposal, patch)}\n${describe(rating.reason)}`));
  const question = `${choices.join(', ')}, or say what to do instead: `;
  const line = await readLine(question, signal).catch(() => '');
  if (/^y(es)?$/i.test(line)) return YES;
  if (offersAll && /^a(ll)?$/i.test(line)) return { ...YES, applyEdits: 'turn' };
  return /^(no?)?$/i.test(line) ? NO : { ...NO, note: line };
}
