// What an action works on: the selection, else the symbol around the cursor, else the file.
import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Belay } from '../../belay.ts';
import type { Attached } from '../../engine/conversation/user-message.ts';
import { linesOf } from '../context/lines.ts';
import { isFile } from '../files/documents.ts';
import { outlineWithin } from '../files/outline.ts';

/** A language service that is still starting may take much longer. */
const SYMBOLS_MS = 1_500;
const LINES_AROUND_A_PROBLEM = 15;

const { Module, Namespace, Package, Class, Interface, Struct, String: Heading } = vscode.SymbolKind;
const CONTAINERS = [Module, Namespace, Package, Class, Interface, Struct, Heading];

export interface Subject {
  document: vscode.TextDocument;
  /** Absent for the whole file. */
  range?: vscode.Range;
  attached: Attached;
}

/** A method rather than its class, but a function rather than a variable or callback in it. */
function enclosing(
  symbols: vscode.DocumentSymbol[] | undefined,
  at: vscode.Position,
): vscode.Range | undefined {
  const symbol = symbols?.find(
    ({ range }) => range.start.line <= at.line && at.line <= range.end.line,
  );
  if (!symbol || !CONTAINERS.includes(symbol.kind)) return symbol?.range;
  return enclosing(symbol.children, at) ?? symbol.range;
}

async function symbolAt(uri: vscode.Uri, at: vscode.Position): Promise<vscode.Range | undefined> {
  return enclosing(await outlineWithin(SYMBOLS_MS, uri), at);
}

async function attach(
  belay: Belay,
  document: vscode.TextDocument,
  range: vscode.Range | undefined,
): Promise<Subject> {
  const { fsPath } = document.uri;
  const lines = range && linesOf(range);
  const mentions = await belay.mentions();
  const attached = await (isFile(document)
    ? mentions.attach(fsPath, lines)
    : mentions.attachCopy(fsPath, basename(fsPath), Buffer.from(document.getText()), lines));
  return { document, range, attached };
}

export async function subjectIn(belay: Belay, editor: vscode.TextEditor): Promise<Subject> {
  const { document, selection } = editor;
  const range = selection.isEmpty ? await symbolAt(document.uri, selection.active) : selection;
  return attach(belay, document, range);
}

export function subjectAround(
  belay: Belay,
  document: vscode.TextDocument,
  problems: vscode.Diagnostic[],
): Promise<Subject> {
  const { start, end } = problems.map(({ range }) => range).reduce((a, b) => a.union(b));
  const first = Math.max(0, start.line - LINES_AROUND_A_PROBLEM);
  const range = new vscode.Range(first, 0, end.line + LINES_AROUND_A_PROBLEM + 1, 0);
  return attach(belay, document, document.validateRange(range));
}

export function problemsIn({ document, range }: Subject): vscode.Diagnostic[] {
  return vscode.languages
    .getDiagnostics(document.uri)
    .filter(({ severity }) => severity <= vscode.DiagnosticSeverity.Warning)
    .filter((problem) => !range || range.intersection(problem.range));
}

/** Whole lines are attached, so the model cannot see which words of one are selected. */
export function selectedWords({ document, range, attached }: Subject): string | undefined {
  if (!range?.isSingleLine || !('text' in attached)) return undefined;
  const words = document.getText(range).trim();
  const isPart = words !== document.lineAt(range.start).text.trim();
  // What the attachment lacks has been masked there.
  return isPart && attached.text.includes(words) ? words : undefined;
}
