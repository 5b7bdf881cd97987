import { commonest, splitLines, toLf } from '../files/lines.ts';
import { applyHunks, hunksBetween } from './hunks.ts';

function endingsOf(text: string): string[] {
  return text.match(/\r\n?|\n/g) ?? [];
}

export function usualEnding(text: string): string {
  return text.includes('\r') ? (commonest(endingsOf(text)) ?? '\n') : '\n';
}

/**
 * Gives `text` the line endings of `original`. A line that both have keeps its own, a changed line
 * takes that of the line it replaces, and an added one the usual ending.
 */
export function withEndingsOf(
  original: string,
  text: string,
  usual = usualEnding(original),
): string {
  const plain = toLf(text);
  const endings = endingsOf(original);
  if (endings.every((ending) => ending === usual)) return plain.replaceAll('\n', usual);

  const hunks = hunksBetween(splitLines(toLf(original)), splitLines(plain));
  for (const hunk of hunks) {
    const replaced = endings.slice(hunk.start, hunk.end);
    hunk.lines = hunk.lines.map((line, index) => line.replace('\n', replaced[index] ?? usual));
  }
  return applyHunks(splitLines(original), hunks);
}
