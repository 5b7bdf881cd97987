import * as vscode from 'vscode';
import { within } from './waiting.ts';

/** A file's top symbols. None if its language service fails, or takes longer than `ms`. */
export async function outlineWithin(ms: number, uri: vscode.Uri): Promise<vscode.DocumentSymbol[]> {
  const asked = vscode.commands.executeCommand<vscode.DocumentSymbol[] | undefined>(
    'vscode.executeDocumentSymbolProvider',
    uri,
  );
  return (await within(ms, asked).catch(() => undefined)) ?? [];
}
