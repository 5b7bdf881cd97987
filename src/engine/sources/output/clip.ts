import type { Word } from './words.ts';

const WIDTH = 240;
const START = 60;

/** Shortens a long line to its start and the stretch whose words are rarest. */
export function clip(text: string, wordsOf: (text: string) => Word[]): string {
  const line = text.trim();
  if (line.length <= WIDTH) return detached(line);
  const stretch = WIDTH - START;
  const from = rarestStretch(wordsOf(line), stretch);
  if (from <= START) return detached(`${line.slice(0, WIDTH)}…`);
  const more = from + stretch < line.length ? '…' : '';
  return detached(`${line.slice(0, START)}…${line.slice(from, from + stretch)}${more}`);
}

/** Where it starts, with its words in the middle. */
function rarestStretch(words: Word[], width: number): number {
  const core = width / 2;
  let best = { weight: 0, from: 0 };
  let weight = 0;
  let first = 0;
  for (const { start, count } of words) {
    weight += 1 / count;
    for (let old = words[first]; old && old.start < start - core; old = words[++first]) {
      weight -= 1 / old.count;
    }
    // By a margin, so that in an even line the start wins.
    if (weight > best.weight * 1.1) best = { weight, from: start - core - width / 5 };
  }
  return best.from;
}

/** A slice would keep the whole chunk that it was cut from in memory. */
function detached(text: string): string {
  return Buffer.from(text).toString().replaceAll('\uFFFD', '');
}
