import { createReadStream } from 'node:fs';

/** A longer line comes in pieces. */
const PIECE = 2_000;
const LONGEST_WORD = 60;

export interface Line {
  number: number;
  text: string;
}

/** Yields a batch for each chunk read, so the event loop runs in between. */
export async function* linesOf(path: string, signal: AbortSignal): AsyncGenerator<Line[]> {
  let number = 1;
  let rest = '';
  for await (const chunk of createReadStream(path, { encoding: 'utf8', signal })) {
    const batch: Line[] = [];
    for (const [index, part] of (rest + chunk).split(/\r?\n/).entries()) {
      if (index > 0) batch.push({ number: number++, text: rest });
      rest = part;
      while (rest.length > PIECE) {
        const end = pieceEnd(rest);
        batch.push({ number, text: rest.slice(0, end) });
        rest = rest.slice(end);
      }
    }
    yield batch;
  }
  if (rest) yield [{ number, text: rest }];
}

/** Half a word would pass for a rare one. */
function pieceEnd(text: string): number {
  const from = PIECE - LONGEST_WORD;
  return from + text.slice(from, PIECE).search(/\W|$/u);
}
