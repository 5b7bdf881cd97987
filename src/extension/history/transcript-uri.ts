// The address of a conversation as a read-only Markdown page.
import * as vscode from 'vscode';
import type { ConversationSummary } from '../../engine/conversation/events.ts';
import { fileNameFor } from './file-name.ts';

export const TRANSCRIPT_SCHEME = 'belay-transcript';

/** It changes with the conversation, since VS Code caches the text at an address. */
export function transcriptUri({ id, title, updatedAt }: ConversationSummary): vscode.Uri {
  const path = `/${id}/${updatedAt}/${fileNameFor(title)}`;
  return vscode.Uri.from({ scheme: TRANSCRIPT_SCHEME, path });
}

export function conversationIn(uri: vscode.Uri): string {
  return uri.path.split('/')[1] ?? '';
}
