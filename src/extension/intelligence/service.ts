// VS Code gives the same empty answer for "none", "still starting" and "no such service".
import * as vscode from 'vscode';
import { hasLanguageService } from '../files/diagnostics.ts';
import { comesTrue, within } from '../files/waiting.ts';
import { hasLoaded, isTypeScript } from './typescript.ts';

export const START_MS = 5_000;
const ANSWER_MS = 20_000;

/** Why an empty answer about a file proves nothing. Undefined if its service is known to be up. */
export async function doubtAbout(
  document: vscode.TextDocument,
  signal: AbortSignal,
): Promise<string | undefined> {
  const hasOutline = async (): Promise<boolean> => (await outlineOf(document, signal)).length > 0;
  let isUp: boolean;
  if (isTypeScript(document)) isUp = await hasLoaded(document, signal);
  else if (!hasLanguageService(document.languageId)) isUp = await hasOutline();
  else isUp = await comesTrue(START_MS, hasOutline, signal);
  return isUp ? undefined : silenceOf(document);
}

export function silenceOf({ languageId }: vscode.TextDocument): string {
  if (!hasLanguageService(languageId)) return `VS Code has no language service for ${languageId}.`;
  const silence = `The language service for ${languageId} has not answered for this file.`;
  return `${silence} It may still be starting.`;
}

/** Runs one of VS Code's `execute…Provider` commands. */
export async function ask<Item>(
  signal: AbortSignal,
  provider: string,
  ...args: unknown[]
): Promise<Item[]> {
  const command = `vscode.execute${provider}Provider`;
  const asked = vscode.commands.executeCommand<Item[] | undefined>(command, ...args);
  const answer = await within(
    ANSWER_MS,
    asked.then((items) => items ?? []),
    signal,
  );
  if (answer) return answer;
  throw new Error('The language service is busy. Try again later, or use search_files.');
}

export interface Declaration {
  symbol: vscode.DocumentSymbol;
  parent: vscode.DocumentSymbol | undefined;
}

/** All that a file declares, from the top down. */
export async function outlineOf(
  { uri }: vscode.TextDocument,
  signal: AbortSignal,
): Promise<Declaration[]> {
  const flatten = (
    symbol: vscode.DocumentSymbol,
    parent?: vscode.DocumentSymbol,
  ): Declaration[] => [
    { symbol, parent },
    ...(symbol.children ?? []).flatMap((child) => flatten(child, symbol)),
  ];
  const tops = await ask<vscode.DocumentSymbol>(signal, 'DocumentSymbol', uri);
  return tops
    .flatMap((top) => flatten(top))
    .sort((a, b) => a.symbol.selectionRange.start.compareTo(b.symbol.selectionRange.start));
}
