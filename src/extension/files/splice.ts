import { splitLines } from '../../engine/sources/files/lines.ts';

/** Lines `start` up to `oldEnd` make way for `text`, which reaches up to `newEnd`. From 0. */
export interface Splice {
  start: number;
  oldEnd: number;
  newEnd: number;
  text: string;
}

/** The one run of whole lines that holds every difference. */
export function spliceBetween(before: string, after: string): Splice {
  const old = splitLines(before);
  const next = splitLines(after);
  let start = 0;
  while (start < old.length && old[start] === next[start]) start++;
  let oldEnd = old.length;
  let newEnd = next.length;
  while (oldEnd > start && newEnd > start && old[oldEnd - 1] === next[newEnd - 1]) {
    oldEnd--;
    newEnd--;
  }
  return { start, oldEnd, newEnd, text: next.slice(start, newEnd).join('') };
}
