import * as z from 'zod';
import { defineTool } from '../../tools/tool.ts';
import { isSavedOutput } from '../files/text-file.ts';
import { fitting, type Found, ripgrep, type Scan, scanAction } from './ripgrep.ts';

const SHOWN_MATCHES = 100;
const FLAGS = [
  '--with-filename',
  '--line-number',
  '--no-heading',
  '--crlf',
  '--engine=auto',
  '--max-columns=300',
  '--max-columns-preview',
];

export const searchFiles = defineTool({
  name: 'search_files',
  description: 'Search the contents of files, except ignored ones. Gives path:line:text.',
  parameters: z.strictObject({
    pattern: z.string().describe('Regular expression; (?i) ignores case'),
    path: z.string().optional().describe('File or folder; default: the workspace'),
    glob: z.string().optional().describe('Such as *.ts'),
  }),
  prepare: async (args, context) => scanAction(args, context, (scan) => search(args.pattern, scan)),
});

async function search(pattern: string, scan: Scan): Promise<string> {
  if (pattern === '') throw new Error('The pattern is empty. To find files, use list_files.');
  const flags = [...FLAGS, `--regexp=${pattern}`];
  if (scan.places.some(isSavedOutput)) flags.push('--text');
  const query = { flags, separator: '\n', maxRecords: 10_000 };
  const found = await ripgrep(scan, query);
  if (found.records.length > 0 || !/\p{Script=Han}/u.test(pattern)) return present(found);
  return present(await ripgrep(scan, { ...query, flags: [...flags, '--encoding=gbk'] }));
}

function present({ records, complete }: Found): string {
  if (records.length === 0) return 'No matches. Ignored and binary files are left out.';
  // Ripgrep finishes files in any order, but gives the lines of each in theirs.
  const byFile = Map.groupBy(records, (record) => record.split('\0', 1)[0]);
  const sorted = [...byFile.keys()].sort().flatMap((file) => byFile.get(file) ?? []);
  const lines = sorted.slice(0, SHOWN_MATCHES).map((record) => record.replace('\0', ':').trimEnd());
  const shown = fitting(lines);
  if (shown.length === records.length) return shown.join('\n');

  const count = complete
    ? `${records.length} matches in ${byFile.size} files`
    : 'over 10000 matches';
  return [...shown, `[${shown.length} of ${count}. Narrow the pattern, path or glob.]`].join('\n');
}
