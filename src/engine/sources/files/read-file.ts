import * as z from 'zod';
import type { Sighting, ToolResult } from '../../conversation/events.ts';
import { MaskedText } from '../../safety/secrets/masked-text.ts';
import { resultBytes } from '../../tools/tool.ts';
import { defineFileTool } from './file-tool.ts';
import { countLines, skipLines, toLf } from './lines.ts';
import { filePath } from './locate.ts';
import { openText, sightingOf } from './text-file.ts';

/** For the line that says how to go on. */
const NOTICE_BYTES = 500;

export const readFile = defineFileTool({
  name: 'read_file',
  category: 'files',
  risk: 'safe',
  description: 'Read a text file. A long one comes in pages.',
  parameters: z.strictObject({
    path: filePath,
    offset: z.int().min(0).optional().describe('First line, from 1'),
    limit: z.int().min(1).optional().describe('Number of lines'),
  }),
  purpose: 'read',
  async prepareFor(ref, { offset, limit = Infinity }, context) {
    return {
      rating: ref.read,
      parts: ref.readParts,
      proposal: { kind: 'read', path: ref.path, host: ref.host },
      async run() {
        const file = await openText(ref, 'allowed');
        if (!file) throw ref.missing('read');
        const seen = sightingOf(ref, file.text, context);
        // Masked whole, since a page may start in the middle of a secret.
        const { text } = new MaskedText(file.text, context.secrets);
        const bytes = resultBytes(context) - NOTICE_BYTES;
        return readPage(toLf(text), { first: offset || 1, limit, bytes }, seen);
      },
    };
  },
});

interface Wanted {
  first: number;
  limit: number;
  bytes: number;
}

/** Whether a result holds only a part of its file. */
export function isPage(message: string): boolean {
  return message.startsWith('[Lines ', message.lastIndexOf('\n') + 1);
}

function readPage(text: string, wanted: Wanted, seen: Sighting): ToolResult {
  const { first, bytes } = wanted;
  if (text === '') return { success: true, message: '[The file is empty.]', saw: seen };
  const total = countLines(text);
  if (first > total) throw new Error(`offset ${first} is past the end: the last line is ${total}.`);

  const page = pageFrom(text, wanted);
  const last = first + countLines(page) - 1;
  // The middle of an overlong line is cut from the result, so that line does not count as seen.
  const extendsSeen = first <= seen.lines + 1 && Buffer.byteLength(page) <= bytes;
  const lines = extendsSeen ? Math.max(seen.lines, last) : seen.lines;
  const saw = { ...seen, lines, whole: lines === total };
  if (first === 1 && last === total) return { success: true, message: page, saw };

  const next = last < total ? ` Go on with offset ${last + 1}.` : '';
  return { success: true, message: `${page}\n[Lines ${first}-${last} of ${total}.${next}]`, saw };
}

/** Whole lines, and at least one however long it is. */
function pageFrom(text: string, { first, limit, bytes }: Wanted): string {
  const start = skipLines(text, 0, first - 1);
  const wanted = text.slice(start, skipLines(text, start, limit));
  const { read } = new TextEncoder().encodeInto(wanted, Buffer.allocUnsafe(bytes));
  if (read === wanted.length) return wanted;
  return wanted.slice(0, wanted.lastIndexOf('\n', read - 1) + 1 || skipLines(wanted, 0, 1));
}
