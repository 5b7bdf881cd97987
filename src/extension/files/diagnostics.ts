// Finds the errors and warnings that an edit brought about.
import * as vscode from 'vscode';
import type { FileWrite } from '../../engine/ports.ts';
import { isCredential } from '../../engine/safety/credential-files.ts';
import { forwardSlashes } from '../../engine/sources/files/disk-view.ts';
import { hiddenTest } from '../../engine/sources/files/hidden.ts';
import { spliceBetween } from './splice.ts';

/** A service that finds nothing new says nothing, so a clean edit waits this long. */
const WITH_SERVICE_MS = 1_500;
const WITHOUT_SERVICE_MS = 100;
/** Syntax errors, type errors and a linter's findings arrive one after the other. */
export const QUIET_MS = 300;

export interface Found {
  uri: vscode.Uri;
  diagnostic: vscode.Diagnostic;
}

export function problemsNow(): Found[] {
  return vscode.languages
    .getDiagnostics()
    .filter(([uri]) => uri.scheme === 'file')
    .flatMap(([uri, diagnostics]) => diagnostics.map((diagnostic) => ({ uri, diagnostic })))
    .filter(({ diagnostic }) => diagnostic.severity <= vscode.DiagnosticSeverity.Warning);
}

export interface Edit {
  document: vscode.TextDocument;
  change: FileWrite;
  baseline: Found[];
  /** Whether the file had a tab, so that `baseline` has its old problems. */
  wasOpen: boolean;
}

/** The lines that the edits of one file have changed. */
interface Span {
  start: number;
  end: number;
  wasOpen: boolean;
}

function spanOf(edits: Edit[]): Span {
  const { change, wasOpen } = edits[0]!;
  const { start, newEnd } = spliceBetween(change.before ?? '', edits.at(-1)!.change.after);
  return { start, end: Math.max(newEnd, start + 1), wasOpen };
}

/** Since the first of `edits`. */
export async function newProblems(edits: Edit[]): Promise<string[]> {
  const byFile = Map.groupBy(edits, ({ document }) => document.uri.toString());
  const spans = new Map([...byFile].map(([uri, own]) => [uri, spanOf(own)]));
  const touchesEdit = ({ uri, diagnostic: { range } }: Found): boolean => {
    const span = spans.get(uri.toString());
    return span !== undefined && range.end.line >= span.start && range.start.line < span.end;
  };
  const counts = (found: Found): boolean => {
    const span = spans.get(found.uri.toString());
    return span ? span.wasOpen || touchesEdit(found) : !isPrivate(found.uri);
  };
  const news = (): Found[] => {
    // Of two alike, the one outside the edit is the old one.
    const all = problemsNow().sort((a, b) => Number(touchesEdit(a)) - Number(touchesEdit(b)));
    return without(all, edits[0]!.baseline).filter(counts);
  };

  const hasService = edits.some(({ document }) => hasLanguageService(document.languageId));
  await settle(hasService ? WITH_SERVICE_MS : WITHOUT_SERVICE_MS, () => news().length > 0);
  return news()
    .sort((a, b) => a.diagnostic.severity - b.diagnostic.severity)
    .map(describe);
}

/** A problem may quote its file. */
function isPrivate({ fsPath }: vscode.Uri): boolean {
  const path = forwardSlashes(fsPath);
  return isCredential(path) || hiddenTest()(path);
}

/** Lines move with an edit, so problems are told apart by file and wording. */
function without(problems: Found[], old: Found[]): Found[] {
  const key = ({ uri, diagnostic }: Found): string => `${uri.path}\n${diagnostic.message}`;
  const unmatched = Map.groupBy(old, key);
  return problems.filter((found) => !unmatched.get(key(found))?.pop());
}

export function hasLanguageService(language: string): boolean {
  return vscode.extensions.all.some(({ packageJSON: { main, activationEvents, contributes } }) => {
    const languages: { id: string }[] = contributes?.languages ?? [];
    const declares = languages.some(({ id }) => id === language);
    return main && (declares || activationEvents?.includes(`onLanguage:${language}`));
  });
}

/** Waits for `limit`, or less once there is news and the services have gone quiet. */
async function settle(limit: number, hasNews: () => boolean): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  const deadline = setTimeout(resolve, limit);
  const quiet = setTimeout(() => hasNews() && resolve(), QUIET_MS);
  const listener = vscode.languages.onDidChangeDiagnostics(() => quiet.refresh());
  await promise;
  listener.dispose();
  clearTimeout(deadline);
  clearTimeout(quiet);
}

function describe({ uri, diagnostic }: Found): string {
  const place = `${vscode.workspace.asRelativePath(uri)}:${diagnostic.range.start.line + 1}`;
  return `${place}: ${wordsOf(diagnostic)}`;
}

export function wordsOf({ severity, message, source }: vscode.Diagnostic): string {
  const kind = severity === vscode.DiagnosticSeverity.Error ? 'error' : 'warning';
  return `${kind}: ${message}${source ? ` (${source})` : ''}`;
}
