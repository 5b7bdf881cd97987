// Line by line comparison of texts with LF endings.
import { diffArrays } from 'diff';
import { sum } from '../../sum.ts';
import { clip, joinPieces, splitLines, toLf } from '../files/lines.ts';
import type { FileChange } from '../../conversation/events.ts';
import { holdsMask } from '../../safety/secrets/masks.ts';

/** Past this, all that lies between the first and the last difference is one hunk. */
const DIFF_MS = 500;
const PATCH_LENGTH = 4000;
const CONTEXT_LINES = 3;

/** `lines` take the place of the old lines from `start` up to `end`. */
export interface Hunk {
  start: number;
  end: number;
  lines: string[];
}

export function hunksBetween(old: string[], next: string[]): Hunk[] {
  const shorter = Math.min(old.length, next.length);
  let head = 0;
  while (head < shorter && old[head] === next[head]) head++;
  let tail = 0;
  while (head + tail < shorter && old.at(-1 - tail) === next.at(-1 - tail)) tail++;

  const end = old.length - tail;
  const lines = next.slice(head, next.length - tail);
  const parts = diffArrays(old.slice(head, end), lines, { timeout: DIFF_MS });
  if (!parts) return [{ start: head, end, lines }];

  const hunks: Hunk[] = [];
  let at = head;
  for (const { added, removed, value } of parts) {
    if ((added || removed) && hunks.at(-1)?.end !== at) {
      hunks.push({ start: at, end: at, lines: [] });
    }
    if (!added) at += value.length;
    const hunk = hunks.at(-1);
    if (hunk && added) hunk.lines = value;
    if (hunk && removed) hunk.end = at;
  }
  return hunks;
}

export function applyHunks(old: string[], hunks: Hunk[]): string {
  const pieces: string[] = [];
  let at = 0;
  for (const hunk of hunks) {
    pieces.push(old.slice(at, hunk.start).join(''), joinPieces(hunk.lines));
    at = hunk.end;
  }
  return joinPieces([...pieces, old.slice(at).join('')]);
}

/**
 * Both sets of changes to `base`, or undefined when they touch each other. What both have done is
 * done once. With `splitLines` as `split`, line endings count and are kept.
 */
export function merge(
  base: string,
  ours: string,
  theirs: string,
  split = linesOf,
): string | undefined {
  const old = split(base);
  const both = [ours, theirs].flatMap((text) => hunksBetween(old, split(text)));
  const hunks = [...new Map(both.map((hunk) => [JSON.stringify(hunk), hunk])).values()];
  hunks.sort((a, b) => a.start - b.start);
  const touching = hunks.some((hunk, index) => hunk.start <= (hunks[index - 1]?.end ?? -1));
  return touching ? undefined : applyHunks(old, hunks);
}

/** `show` gets each line before it is clipped. */
export function patchBetween(
  before: string,
  after: string,
  show = (line: string): string => line,
): Pick<FileChange, 'patch' | 'abridged' | 'added' | 'removed'> {
  const old = linesOf(before);
  const hunks = hunksBetween(old, linesOf(after));
  let patch = '';
  let abridged = false;
  for (const line of patchLines(old, hunks)) {
    if (patch.length > PATCH_LENGTH) {
      patch += '…\n';
      abridged = true;
      break;
    }
    const whole = show(line.replace(/\n$/, ''));
    const shown = clip(whole);
    patch += `${shown}\n`;
    abridged ||= /^[+-]/.test(line) && shown !== whole;
    abridged ||= line.startsWith('+') && holdsMask(whole);
  }
  const counts = { added: sum(hunks, addedBy), removed: sum(hunks, removedBy) };
  return { patch, ...(abridged && { abridged }), ...counts };
}

/** Lazy, since only the start of a large patch is kept. */
function* patchLines(old: string[], hunks: Hunk[]): Generator<string> {
  let shift = 0;
  for (const group of neighbours(hunks)) {
    const start = Math.max(0, (group[0]?.start ?? 0) - CONTEXT_LINES);
    const end = Math.min(old.length, (group.at(-1)?.end ?? 0) + CONTEXT_LINES);
    const growth = sum(group, addedBy) - sum(group, removedBy);
    yield `@@ -${range(start, end - start)} +${range(start + shift, end - start + growth)} @@`;
    shift += growth;
    let at = start;
    for (const hunk of group) {
      yield* signed(' ', old.slice(at, hunk.start));
      yield* signed('-', old.slice(hunk.start, hunk.end));
      yield* signed('+', hunk.lines);
      at = hunk.end;
    }
    yield* signed(' ', old.slice(at, end));
  }
}

function neighbours(hunks: Hunk[]): Hunk[][] {
  const groups: Hunk[][] = [];
  let end = -Infinity;
  for (const hunk of hunks) {
    if (hunk.start - end > 2 * CONTEXT_LINES) groups.push([]);
    groups.at(-1)?.push(hunk);
    end = hunk.end;
  }
  return groups;
}

function* signed(sign: string, lines: string[]): Generator<string> {
  for (const line of lines) {
    yield sign + line;
    if (!line.endsWith('\n')) yield '\\ No newline at end of file';
  }
}

const range = (start: number, count: number): string => `${count ? start + 1 : start},${count}`;
const linesOf = (text: string): string[] => splitLines(toLf(text));
const addedBy = (hunk: Hunk): number => hunk.lines.length;
const removedBy = (hunk: Hunk): number => hunk.end - hunk.start;
