import * as vscode from 'vscode';
import { isInside } from '../../engine/safety/paths.ts';
import { follow } from '../../engine/sources/files/locate.ts';
import type { ToolContext } from '../../engine/tools/tool.ts';
import {
  type Found,
  hasLanguageService,
  problemsNow,
  QUIET_MS,
  wordsOf,
} from '../files/diagnostics.ts';
import { hasTab } from '../files/documents.ts';
import { comesTrue } from '../files/waiting.ts';
import { documentOf, type FileName, withTab } from './documents.ts';
import { type Hit, inOrder, LEFT_OUT, Listing } from './listing.ts';
import { doubtAbout, silenceOf, START_MS } from './service.ts';
import { errorsIn, isTypeScript, SOURCES, validates } from './typescript.ts';

const FORM = { limit: 50, advice: 'Errors come first. Fix these, or give a narrower path.' };
/** For a linter, or a service that has spoken of the file before, to have its say. */
const UPDATE_MS = 1_000;
const UNPROVEN = 'So it may have problems. Run the compiler or linter to be sure.';
const ONLY_OPEN = "Most services check only open files: give a file's path to have it checked.";

/** What the Problems view holds now. */
export async function problemsUnder(folders: FileName[], context: ToolContext): Promise<string> {
  const listing = new Listing(context, []);
  const found: Found[] = [];
  for (const [, problems] of Map.groupBy(problemsNow(), ({ uri }) => uri.path)) {
    const { uri } = problems[0]!;
    const { path } = follow(uri.fsPath, context.folders);
    const isWanted = folders.some((folder) => isInside(path, folder.path));
    if (isWanted && (await listing.reads(uri))) found.push(...problems);
  }
  const lines = await listing.of(hitsOf(found), FORM);
  return `${lines || 'No errors or warnings are known so far.'}\n[${ONLY_OPEN} ${LEFT_OUT}]`;
}

export async function problemsOf(file: FileName, context: ToolContext): Promise<string> {
  const document = await documentOf(file, context);
  const { found, checked } = await check(document, context.signal);
  const lines = await new Listing(context, [file.path]).of(hitsOf(found), FORM);
  if (checked) return lines || `No errors or warnings in ${file.label}.`;
  const doubt = silenceOf(document);
  return lines ? `${lines}\n[There may be more. ${doubt}]` : `Not checked. ${doubt} ${UNPROVEN}`;
}

interface Verdict {
  found: Found[];
  /** A service is known to have looked at the file. */
  checked: boolean;
}

/** Waits `ms` at most, until something has been published about the file and no more comes. */
type Settle = (ms: number) => Promise<unknown>;

async function check(document: vscode.TextDocument, signal: AbortSignal): Promise<Verdict> {
  const { uri } = document;
  let heardAt = Infinity;
  const listener = vscode.languages.onDidChangeDiagnostics(({ uris }) => {
    if (uris.some((each) => isSame(each, uri))) heardAt = Date.now();
  });
  const settle: Settle = (ms) => {
    const since = Date.now();
    return comesTrue(ms, () => Date.now() - Math.max(heardAt, since) >= QUIET_MS, signal);
  };
  const isWatched = hasTab(uri) && isListed(uri);
  return withTab(uri, () =>
    isTypeScript(document) && validates(document)
      ? askTypeScript(document, settle, signal)
      : listen(document, isWatched ? UPDATE_MS : START_MS, settle, signal),
  ).finally(() => listener.dispose());
}

async function askTypeScript(
  document: vscode.TextDocument,
  settle: Settle,
  signal: AbortSignal,
): Promise<Verdict> {
  const { uri } = document;
  const [errors] = await Promise.all([errorsIn(document, signal), settle(UPDATE_MS)]);
  if (!errors) return { found: published(uri), checked: false };
  const linted = published(uri).filter(({ diagnostic }) => !SOURCES.includes(diagnostic.source));
  return {
    found: [...errors.map((diagnostic) => ({ uri, diagnostic })), ...linted],
    checked: true,
  };
}

async function listen(
  document: vscode.TextDocument,
  ms: number,
  settle: Settle,
  signal: AbortSignal,
): Promise<Verdict> {
  const { uri, languageId } = document;
  // An empty list may be a spelling checker's, so the language's own service must be up as well.
  const isUp = hasLanguageService(languageId) && !(await doubtAbout(document, signal));
  await settle(isUp ? ms : UPDATE_MS);
  return { found: published(uri), checked: isUp && isListed(uri) };
}

function isSame(a: vscode.Uri, b: vscode.Uri): boolean {
  return a.toString() === b.toString();
}

function published(uri: vscode.Uri): Found[] {
  return problemsNow().filter((found) => isSame(found.uri, uri));
}

/** A service that finds nothing leaves an empty list. */
function isListed(uri: vscode.Uri): boolean {
  return vscode.languages.getDiagnostics().some(([each]) => isSame(each, uri));
}

function hitsOf(found: Found[]): Hit[] {
  return found
    .map(({ uri, diagnostic }) => ({
      uri,
      line: diagnostic.range.start.line,
      words: wordsOf(diagnostic),
      severity: diagnostic.severity,
    }))
    .sort((a, b) => a.severity - b.severity || inOrder(a, b));
}
