import { homedir } from 'node:os';
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { Conversations } from '../../engine/agent/conversations.ts';
import { t } from '../../webview/text/language.ts';
import { inform } from '../notices.ts';
import { fileNameFor } from './file-name.ts';

export async function markdownOf(conversations: Conversations, id: string): Promise<string> {
  return (await conversations.history()).markdown(id, t);
}

/** Saves it as Markdown where the user says, and opens that file. */
export async function exportConversation(conversations: Conversations, id: string): Promise<void> {
  const entry = await conversations.get(id);
  if (!entry) return inform(vscode.l10n.t('This conversation has nothing to export yet.'));
  const file = await vscode.window.showSaveDialog({
    title: vscode.l10n.t('Export as Markdown'),
    // Not in the workspace, where it could be committed.
    defaultUri: vscode.Uri.file(join(homedir(), fileNameFor(entry.title))),
  });
  if (!file) return;
  await vscode.workspace.fs.writeFile(file, Buffer.from(await markdownOf(conversations, id)));
  await vscode.commands.executeCommand('vscode.open', file);
}
