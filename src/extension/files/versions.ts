// Addresses for a file's earlier text, which a conversation keeps as an attachment.
import * as vscode from 'vscode';

export const VERSION_SCHEME = 'belay-version';

/** Without an attachment, it is the empty text before a new file. */
export function versionUri(conversation: string, path: string, attachment = ''): vscode.Uri {
  const query = `${conversation}/${attachment}`;
  return vscode.Uri.file(path).with({ scheme: VERSION_SCHEME, query });
}

export function parseVersion(uri: vscode.Uri): { conversation: string; attachment: string } {
  const [conversation = '', attachment = ''] = uri.query.split('/');
  return { conversation, attachment };
}
