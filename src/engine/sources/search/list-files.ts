import * as z from 'zod';
import { defineTool } from '../../tools/tool.ts';
import { fitting, ripgrep, type Scan, scanAction } from './ripgrep.ts';
import { listable } from './sieves.ts';

const SHOWN_FILES = 300;
const SHOWN_FOLDERS = 20;
export const LISTING = {
  flags: ['--files'],
  separator: '\0',
  maxRecords: 500_000,
  sieve: listable,
};

export const listFiles = defineTool({
  name: 'list_files',
  category: 'files',
  risk: 'safe',
  description: 'List the files under a folder, except ignored ones.',
  parameters: z.strictObject({
    path: z.string().optional().describe('Relative path; default "."'),
    glob: z.string().optional().describe('Only files whose name fits this'),
  }),
  prepare: async (args, context) => scanAction(args, context, list),
});

export async function list(scan: Scan): Promise<string> {
  const { records: files, complete } = await ripgrep(scan, LISTING);
  if (files.length === 0) return 'No files. Ignored files and links are left out.';
  const shown = fitting(shallowest(files), scan).sort();
  if (shown.length === files.length) return shown.join('\n');

  const count = `${complete ? '' : 'more than '}${files.length}`;
  const root = scan.places.length === 1 ? (scan.places[0]?.label ?? '.') : '.';
  const note = `[${shown.length} of ${count} files. Narrow with path or glob. The rest are in:]`;
  return [...shown, note, ...foldersOfRest(files, shown, root)].join('\n');
}

/** The top of a tree says more about it than the whole of its first folder. */
function shallowest(files: string[]): string[] {
  const levels: string[][] = [];
  for (const file of files) (levels[depthOf(file)] ??= []).push(file);
  const picked: string[] = [];
  for (const level of levels.filter(Boolean)) {
    if (picked.length === SHOWN_FILES) break;
    picked.push(...firstInOrder(level, SHOWN_FILES - picked.length));
  }
  return picked;
}

/** To sort all of a large level would take a fifth of the time that ripgrep needs to list it. */
function firstInOrder(files: string[], count: number): string[] {
  let kept: string[] = [];
  let last: string | undefined;
  for (const file of files) {
    if (last !== undefined && file > last) continue;
    if (kept.push(file) < 2 * count) continue;
    kept = kept.sort().slice(0, count);
    last = kept.at(-1);
  }
  return kept.sort().slice(0, count);
}

function depthOf(file: string): number {
  let depth = 0;
  for (let at = file.indexOf('/'); at >= 0; at = file.indexOf('/', at + 1)) depth++;
  return depth;
}

function foldersOfRest(files: string[], shown: string[], root: string): string[] {
  const start = root === '.' ? 0 : root.length + 1;
  const counts = new Map<string, number>();
  function count(file: string, step: number): void {
    const folder = file.slice(0, file.indexOf('/', start) + 1) || `${root}/`;
    counts.set(folder, (counts.get(folder) ?? 0) + step);
  }
  for (const file of files) count(file, 1);
  for (const file of shown) count(file, -1);
  const largest = [...counts]
    .filter(([, left]) => left > 0)
    .sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1));
  const lines = largest.slice(0, SHOWN_FOLDERS).map(([folder, left]) => `${folder} (${left})`);
  const more = largest.length - lines.length;
  return more > 0 ? [...lines, `and ${more} more folders`] : lines;
}
