import { extname } from 'node:path';
import * as vscode from 'vscode';
import { isInside } from '../../engine/safety/paths.ts';
import { absolutePath, follow } from '../../engine/sources/files/locate.ts';
import { ripgrep, type Scan } from '../../engine/sources/search/ripgrep.ts';
import { searchable } from '../../engine/sources/search/sieves.ts';
import type { ToolContext } from '../../engine/tools/tool.ts';
import { hasLanguageService } from '../files/diagnostics.ts';
import { editorUri, load } from '../files/documents.ts';
import { documentOf, type FileName } from './documents.ts';
import { type Hit, inOrder, LEFT_OUT, Listing } from './listing.ts';
import { ask, type Declaration, doubtAbout, outlineOf } from './service.ts';

const OUTLINE = { limit: 200, advice: 'Narrow with "query".', nested: true } as const;
const SEARCH = { limit: 50, advice: 'Narrow the query or path.' };
const MAX_FILES = 1_000;
const MAX_WOKEN = 6;
/** The rank of a name that does not hold the query. Lower is better. */
const UNLIKE = 2;

const { Class, Constructor, Function: Routine, Method } = vscode.SymbolKind;
const BODIES = [Constructor, Routine, Method];

/** A function's own variables would crowd out the rest. */
function isLocal({ symbol, parent }: Declaration): boolean {
  return !!parent && BODIES.includes(parent.kind) && ![Class, ...BODIES].includes(symbol.kind);
}

export async function symbolsOf(
  file: FileName,
  query: string,
  context: ToolContext,
): Promise<string> {
  const document = await documentOf(file, context);
  const doubt = await doubtAbout(document, context.signal);
  const outline = await outlineOf(document, context.signal);
  if (outline.length === 0 && doubt) throw new Error(`${doubt} Use read_file.`);
  const hits = outline
    .filter((each) => (query ? rank(each.symbol.name, query) < UNLIKE : !isLocal(each)))
    .map(({ symbol }) => ({ uri: document.uri, line: symbol.selectionRange.start.line }));
  const lines = await new Listing(context, [file.path]).of(hits, OUTLINE);
  return lines || `${file.label} declares no ${query ? 'such symbol' : 'symbols'}.`;
}

export async function searchSymbols(
  query: string,
  scan: Scan,
  context: ToolContext,
): Promise<string> {
  if (!query) throw new Error('Give a "query" to search for, or a file\'s "path" for its outline.');
  const listing = new Listing(context, []);
  const doubts = await wakeServices(query, scan, listing, context);
  const symbols = await ask<vscode.SymbolInformation>(scan.signal, 'WorkspaceSymbol', query);

  const hits: (Hit & { rank: number })[] = [];
  for (const { name, location } of symbols) {
    const { uri, range } = location;
    if (!(await listing.reads(uri))) continue;
    const { path } = follow(uri.fsPath, context.folders);
    if (!scan.places.some((place) => isInside(path, place.path))) continue;
    hits.push({ uri, line: range?.start.line ?? 0, rank: rank(name, query) });
  }
  // Services also match scattered letters, which helps only where nothing fits better.
  const alike = hits.filter((hit) => hit.rank < UNLIKE);
  const best = (alike.length > 0 ? alike : hits).sort((a, b) => a.rank - b.rank || inOrder(a, b));
  const lines = await listing.of(best, SEARCH);
  const none = `No language service knows such a symbol. ${LEFT_OUT} Try search_files.`;
  return [lines || none, ...doubts.map((doubt) => `[${doubt}]`)].join('\n');
}

function rank(name: string, query: string): number {
  if (name.replace(/\(.*/s, '') === query) return 0;
  return name.toLowerCase().includes(query.toLowerCase()) ? 1 : UNLIKE;
}

/**
 * A service starts, and loads a project, only once a file of it is open. This opens one that has
 * the query's text, for each folder and kind of file. It resolves to the doubts that remain.
 */
async function wakeServices(
  query: string,
  scan: Scan,
  listing: Listing,
  { folders, signal }: ToolContext,
): Promise<string[]> {
  const { records } = await ripgrep(scan, {
    flags: ['--files-with-matches', '--fixed-strings', '--ignore-case', `--regexp=${query}`],
    separator: '\0',
    maxRecords: MAX_FILES,
    sieve: searchable,
  });
  const uris: vscode.Uri[] = [];
  for (const label of records.sort()) {
    const uri = vscode.Uri.file(absolutePath(label, folders));
    if (await listing.reads(uri)) uris.push(uri);
  }
  const kindOf = (uri: vscode.Uri): string =>
    `${vscode.workspace.getWorkspaceFolder(uri)?.index}${extname(uri.path)}`;
  const kinds = [...Map.groupBy(uris, kindOf).values()].sort((a, b) => b.length - a.length);
  const doubts = kinds.slice(0, MAX_WOKEN).map(async ([uri]) => {
    const document = await load(editorUri(uri!.fsPath));
    if (!document || !(await doubtAbout(document, signal))) return [];
    const { languageId } = document;
    const why = hasLanguageService(languageId) ? 'may still be starting' : 'is not installed';
    return `The text is also in ${languageId} files, whose language service ${why}.`;
  });
  return [...new Set((await Promise.all(doubts)).flat())];
}
