// Tells the model why an edit found no single place, in the file's real lines.
import { holdsMask } from '../../safety/secrets/masks.ts';
import { clip, countLines } from '../files/lines.ts';
import type { Match } from './match.ts';

const SHOWN_LINES = 20;
const SHOWN_MATCHES = 5;
export const COUNTED_MATCHES = 100;

export function ambiguous(text: string, matches: Match[]): string {
  const lines = text.split('\n');
  const places = matches.slice(0, SHOWN_MATCHES).map(({ start }) => {
    const index = countLines(text.slice(0, start + 1)) - 1;
    return quote(lines, index - 1, index + 2);
  });
  const count = matches.length > COUNTED_MATCHES ? `over ${COUNTED_MATCHES}` : matches.length;
  const advice = 'Add neighbouring lines to make it unique, or set "all".';
  return [`"old" is in the file ${count} times. ${advice}`, ...places].join('\n');
}

export function absent(text: string, old: string): string {
  const lines = text.split('\n');
  const size = Math.min(countLines(old), SHOWN_LINES);
  const start = nearest(lines, wordsOf(old.split('\n', size).join('\n')), size);
  if (start === undefined) return '"old" is not in the file, nor anything like it. Read the file.';
  const near = quote(lines, start - 2, start + size + 2);
  const masks = holdsMask(near) ? ' Give a secret as its whole mask.' : '';
  return `"old" is not in the file.${masks} The nearest text is:\n${near}`;
}

/** Where the run of `size` lines starts that has most in common with the words. */
function nearest(lines: string[], wanted: Set<string>, size: number): number | undefined {
  const scores = lines.map((line) => {
    const words = [...wordsOf(line)];
    return words.filter((word) => wanted.has(word)).length ** 2 / (words.length || 1);
  });
  let best = { start: 0, score: 0 };
  let score = 0;
  for (const [index, added] of scores.entries()) {
    score += added - (scores[index - size] ?? 0);
    if (score > best.score + 1e-6) best = { start: Math.max(0, index - size + 1), score };
  }
  return best.score > 0 ? best.start : undefined;
}

/** Chinese has no spaces, so each character beyond ASCII is a word. */
function wordsOf(text: string): Set<string> {
  return new Set(text.toLowerCase().match(/\w+|[\x80-\uffff]/g));
}

function quote(lines: string[], from: number, to: number): string {
  const start = Math.max(0, from);
  const shown = lines.slice(start, to).map((line) => clip(line));
  return [`[From line ${start + 1}]`, ...shown].join('\n');
}
