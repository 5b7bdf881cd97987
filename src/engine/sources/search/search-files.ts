import * as z from 'zod';
import { defineTool, type ToolContext } from '../../tools/tool.ts';
import { type Search, searchInGbkToo, seeksChinese } from './gbk.ts';
import { maskHits } from './masked-hits.ts';
import { fileOf, fitting, type Found, ripgrep, type Scan, scanAction } from './ripgrep.ts';
import { searchable } from './sieves.ts';

const SHOWN_MATCHES = 100;
const COUNTED_MATCHES = 10_000;
const FLAGS = [
  '--with-filename',
  '--line-number',
  '--no-heading',
  '--crlf',
  '--engine=auto',
  '--max-columns=300',
  '--max-columns-preview',
  // Such a name would break its record in two, and the second half could pass for another file.
  '--glob=!*\n*',
];

export const searchFiles = defineTool({
  name: 'search_files',
  category: 'files',
  risk: 'safe',
  description: 'Search the contents of files, except ignored ones. Gives path:line:text.',
  parameters: z.strictObject({
    pattern: z.string().describe('Text to find, as a regular expression; (?i) ignores case'),
    path: z.string().optional().describe('Relative path; default "."'),
    glob: z.string().optional().describe('Only in files whose name fits this'),
  }),
  prepare: async (args, context) =>
    scanAction(args, context, (scan) => search(args.pattern, scan, context)),
});

async function search(pattern: string, scan: Scan, context: ToolContext): Promise<string> {
  if (pattern === '') throw new Error('The pattern is empty. To find files, use list_files.');
  const run: Search = (flags, files) =>
    ripgrep(scan, {
      flags: [...FLAGS, `--regexp=${pattern}`, ...flags],
      files,
      separator: '\n',
      maxRecords: COUNTED_MATCHES,
      sieve: searchable,
    });
  const found = seeksChinese(pattern) ? searchInGbkToo(pattern, run, context.folders) : run([]);
  return present(await found, scan, context);
}

async function present(found: Found, scan: Scan, context: ToolContext): Promise<string> {
  const { glob } = scan;
  // Ripgrep finishes files in any order, but gives the lines of each in theirs.
  const byFile = Map.groupBy(found.records, fileOf);
  if (byFile.size === 0 && glob) return `No matches in files named ${glob}. Try without "glob".`;
  if (byFile.size === 0) return 'No matches. Ignored, binary and private files are left out.';
  const records = [...byFile.keys()].sort().flatMap((file) => byFile.get(file) ?? []);
  const hits = await maskHits(records.slice(0, SHOWN_MATCHES), context);
  const lines = hits.map((hit) => hit.replace('\0', ':').trimEnd());
  const shown = fitting(lines, scan);
  if (shown.length === records.length) return shown.join('\n');

  const count = found.complete
    ? `${records.length} matches in ${byFile.size} files`
    : `over ${COUNTED_MATCHES} matches`;
  return [...shown, `[${shown.length} of ${count}. Narrow the pattern, path or glob.]`].join('\n');
}
