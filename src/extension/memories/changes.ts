// Edits and forgets memories, with what VS Code asks on the way.
import * as vscode from 'vscode';
import { visible } from '../../engine/conversation/visible.ts';
import { MAX_TEXT } from '../../engine/memory/text.ts';
import type { Memory, MemoryBook } from '../../engine/memory/types.ts';
import { clip, formatNumber } from '../../webview/text/format.ts';
import { inform } from '../notices.ts';

/** A system's dialog does not scroll. */
const MAX_QUOTED = 3;
const MAX_QUOTE = 160;

/** A few of them, for a dialog. */
export function quote(memories: Memory[]): string {
  const lines = memories
    .slice(0, MAX_QUOTED)
    .map(({ text }) => `• ${visible(clip(text.replace(/\s+/g, ' '), MAX_QUOTE))}`);
  const rest = memories.length - lines.length;
  if (rest > 0) lines.push(vscode.l10n.t('and {0} more', formatNumber(rest)));
  return lines.join('\n');
}

export async function edit(book: MemoryBook, { id, text }: Memory): Promise<void> {
  const edited = await vscode.window.showInputBox({
    title: vscode.l10n.t('Edit Memory'),
    value: text,
    valueSelection: [text.length, text.length],
    prompt: vscode.l10n.t('The model is given this text as a note.'),
    ignoreFocusOut: true,
    validateInput: (value) =>
      value.trim() && value.length <= MAX_TEXT
        ? undefined
        : vscode.l10n.t('A memory has 1 to {0} characters.', MAX_TEXT),
  });
  if (edited === undefined || edited === text || (await book.edit(id, edited))) return;
  throw new Error(vscode.l10n.t('That memory has been forgotten meanwhile.'));
}

async function askAndForget(book: MemoryBook, memories: Memory[], question: string): Promise<void> {
  const options = { modal: true, detail: quote(memories) };
  if (await vscode.window.showWarningMessage(question, options, vscode.l10n.t('Forget'))) {
    await book.forget(memories.map(({ id }) => id));
  }
}

export async function forget(book: MemoryBook, memories: Memory[]): Promise<void> {
  if (memories.length === 0) return;
  const question =
    memories.length === 1
      ? vscode.l10n.t('Forget this memory for good?')
      : vscode.l10n.t('Forget these {0} memories for good?', formatNumber(memories.length));
  await askAndForget(book, memories, question);
}

export async function forgetAll(book: MemoryBook): Promise<void> {
  const memories = await book.list({ all: true });
  if (memories.length === 0) return inform(vscode.l10n.t('There is nothing to forget.'));
  const question = vscode.l10n.t('Forget all that Belay has learned, in every workspace?');
  await askAndForget(book, memories, question);
}
