// The tools that ask VS Code's language services.
import * as z from 'zod';
import { statOf } from '../../engine/sources/files/disk-view.ts';
import { filePath, locate } from '../../engine/sources/files/locate.ts';
import { type Scan, scanAction } from '../../engine/sources/search/ripgrep.ts';
import { defineTool, type Tool } from '../../engine/tools/tool.ts';
import type { FileName } from './documents.ts';
import { navigate, type Question } from './navigation.ts';
import { problemsOf, problemsUnder } from './problems.ts';
import { searchSymbols, symbolsOf } from './symbols.ts';

const COMMON = { category: 'code', risk: 'safe', undeclared: true } as const;

const fileOrFolder = z.string().optional().describe('Relative path of a file or folder');

/** Undefined if it is about folders. */
function fileOf({ places: [first] }: Scan): FileName | undefined {
  return first && !statOf(first.path)?.isDirectory() ? first : undefined;
}

const getDiagnostics = defineTool({
  ...COMMON,
  name: 'get_diagnostics',
  description:
    'Have the editor check a file for errors and warnings. ' +
    'For a folder, or without a path, it gives those that it already knows of.',
  keywords: 'problems lint type compile',
  parameters: z.strictObject({ path: fileOrFolder }),
  prepare: async (args, context) =>
    scanAction(args, context, (scan) => {
      const file = fileOf(scan);
      return file ? problemsOf(file, context) : problemsUnder(scan.places, context);
    }),
});

const findSymbols = defineTool({
  ...COMMON,
  name: 'find_symbols',
  description:
    "Give a file's outline, " +
    'or search the workspace for classes, functions and other symbols by name.',
  parameters: z.strictObject({
    path: fileOrFolder,
    query: z.string().max(200).optional().describe('A name, or a part of one'),
  }),
  prepare: async ({ path, query = '' }, context) =>
    scanAction({ path }, context, (scan) => {
      const file = fileOf(scan);
      const name = query.trim();
      return file ? symbolsOf(file, name, context) : searchSymbols(name, scan, context);
    }),
});

function navigationTool(name: string, provider: Question['provider'], description: string): Tool {
  return defineTool({
    ...COMMON,
    name,
    description,
    parameters: z.strictObject({
      path: filePath.describe('Relative path of a file in which the symbol occurs'),
      symbol: z.string().trim().min(1).max(200).describe('Its name'),
      line: z.int().min(0).optional().describe('Its line, if the name has several meanings there'),
    }),
    async prepare({ path, ...wanted }, context) {
      const file = locate(path, context);
      return {
        rating: file.read,
        proposal: { kind: 'read', path: file.path },
        run: async () => ({
          success: true,
          message: await navigate(file, { provider, ...wanted }, context),
        }),
      };
    },
  });
}

export const codeTools: Tool[] = [
  getDiagnostics,
  navigationTool(
    'find_definition',
    'Definition',
    'Go to where a function, class, type or variable is defined, also in a library.',
  ),
  navigationTool(
    'find_references',
    'Reference',
    'Find all uses and callers of a symbol. Unlike a search, it tells equal names apart.',
  ),
  findSymbols,
];
