// Another workspace's conversation never enters a panel. Its paths, its open turn and all that was
// allowed in it are about other files than this window's.
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Conversations } from '../../engine/agent/conversations.ts';
import type { Attached } from '../../engine/conversation/user-message.ts';
import type { ListEntry } from '../../engine/store/listing.ts';
import { plainText } from '../plain-text.ts';
import { markdownOf } from './export.ts';
import { fileNameFor } from './file-name.ts';
import { transcriptUri } from './transcript-uri.ts';

export function folderName(workspace: string): string {
  return basename(workspace) || workspace || vscode.l10n.t('No folder');
}

function whereItGoesOn(workspace: string): string {
  if (!workspace) {
    return vscode.l10n.t('This conversation goes on only in a window with no folder.');
  }
  return existsSync(workspace)
    ? vscode.l10n.t('This conversation can continue only in {0}.', plainText(workspace))
    : vscode.l10n.t('This conversation belongs to {0}, which is gone.', plainText(workspace));
}

/** Shows it read-only. Resolves to its text if the user wants to take that up here. */
export async function readElsewhere(
  conversations: Conversations,
  entry: ListEntry,
): Promise<Attached | undefined> {
  const { id, title, workspace } = entry;
  await vscode.commands.executeCommand('markdown.showPreview', transcriptUri(entry));
  const open = vscode.l10n.t('Open That Folder');
  const attach = vscode.l10n.t('Attach to a New Conversation');
  const choices = existsSync(workspace) ? [open, attach] : [attach];
  const choice = await vscode.window.showInformationMessage(whereItGoesOn(workspace), ...choices);
  if (choice === open) {
    const folder = vscode.Uri.file(workspace);
    await vscode.commands.executeCommand('vscode.openFolder', folder, { forceNewWindow: true });
  }
  if (choice !== attach) return undefined;
  return { label: fileNameFor(title), text: await markdownOf(conversations, id) };
}
