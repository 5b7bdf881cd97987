import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { fromCharacter, headOf } from '../../store/excerpts.ts';

const PAGE_BYTES = 16_000;
const NEWLINE = 10;

/** Both count from 1, and the column counts bytes. */
export interface Position {
  line: number;
  column: number;
}

/** The part of an output that is asked for. */
export interface Wanted {
  from: Position;
  /** Lines or matches. */
  limit?: number;
  /** The bytes that the answer may have. */
  room: number;
}

/** Up to `size` bytes, whose ends may cut a character. */
export function bytesAt(path: string, start: number, size: number): Promise<Buffer> {
  return buffer(createReadStream(path, { start, end: start + size - 1 }));
}

export async function page(
  path: string,
  { from, limit = Infinity, room }: Wanted,
  signal: AbortSignal,
): Promise<string> {
  const size = Math.min(room, PAGE_BYTES);
  const { start, end, lines } = await findLine(path, from.line, signal);
  if (from.line > lines) {
    throw new Error(`offset ${from.line} is past the end: the last line is ${lines}.`);
  }
  if (start + from.column > end) {
    throw new Error(`column ${from.column} is past the end of line ${from.line}.`);
  }

  const raw = await bytesAt(path, start + from.column - 1, 2 * size);
  const bytes = fromCharacter(raw);
  const shown = headOf(bytes, size)
    .toString()
    .split(/(?<=\n)/)
    .slice(0, limit);
  const text = shown.join('');
  const last = from.line + shown.length - 1;
  const range = `Lines ${from.line}-${last} of ${lines}.`;
  if (Buffer.byteLength(text) === bytes.length) return `${text.replace(/\n$/, '')}\n[${range}]`;
  if (text.endsWith('\n')) return `${text}[${range} Go on with offset ${last + 1}.]`;

  const lineBegan = shown.length === 1 ? from.column + raw.length - bytes.length : 1;
  const column = lineBegan + Buffer.byteLength(shown.at(-1) ?? '');
  return `${text}\n[${range} The line goes on at offset ${last}, column ${column}.]`;
}

/** The bytes where a line starts and ends, and the number of all lines. */
async function findLine(path: string, wanted: number, signal: AbortSignal) {
  const found = { start: 0, end: 0, lines: 0 };
  let read = 0;
  let lineStart = 0;
  const endLine = (end: number): void => {
    if (++found.lines === wanted) Object.assign(found, { start: lineStart, end });
    lineStart = end;
  };
  for await (const chunk of createReadStream(path, { signal, highWaterMark: 1 << 18 })) {
    const bytes = chunk as Buffer;
    for (let at = bytes.indexOf(NEWLINE); at >= 0; at = bytes.indexOf(NEWLINE, at + 1)) {
      endLine(read + at + 1);
    }
    read += bytes.length;
  }
  if (read > lineStart) endLine(read);
  return found;
}
