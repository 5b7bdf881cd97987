// What the language services know of classes, functions and the like.
import * as vscode from 'vscode';
import type { Chip, Lines } from '../../webview/protocol/chips.ts';
import { outlineWithin } from '../files/outline.ts';
import { best } from './arrange.ts';
import { labelOf } from './file-chips.ts';
import { linesOf, withLines } from './lines.ts';

const MAX_SYMBOLS = 15;
const OUTLINE_WAIT_MS = 2000;

/** Best first. A language service that is starting can take seconds. */
export async function findSymbols(query: string): Promise<Chip[]> {
  const found = await vscode.commands.executeCommand<vscode.SymbolInformation[] | undefined>(
    'vscode.executeWorkspaceSymbolProvider',
    query,
  );
  const matches = best(query, found ?? [], ({ name }) => [name], MAX_SYMBOLS);
  return matches.map(({ name, location: { uri, range } }) => {
    const lines = range && linesOf(range);
    const label = withLines(labelOf(uri), lines);
    return { source: { kind: 'symbol', uri: uri.toString(), lines }, name, label };
  });
}

function flattened(symbols: vscode.DocumentSymbol[] = []): vscode.DocumentSymbol[] {
  return symbols.flatMap((symbol) => [symbol, ...flattened(symbol.children)]);
}

/** Many services tell only where a symbol's name stands. The file's outline has the rest. */
export async function wholeSymbol(uri: vscode.Uri, lines: Lines): Promise<Lines> {
  if (lines.last > lines.first) return lines;
  const symbols = flattened(await outlineWithin(OUTLINE_WAIT_MS, uri));
  const symbol = symbols.find(
    ({ selectionRange }) => linesOf(selectionRange).first === lines.first,
  );
  return symbol ? linesOf(symbol.range) : lines;
}
