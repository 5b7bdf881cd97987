import { joinPieces, toLf } from '../files/lines.ts';
import { absent, ambiguous, COUNTED_MATCHES } from './advice.ts';
import { usualEnding, withEndingsOf } from './endings.ts';
import { looseMatches } from './indentation.ts';
import { type Match, occurrences } from './match.ts';

const MAX_PLACES = 1_000_000;

export interface Edit {
  old: string;
  new: string;
  all?: boolean;
}

/** Whether no edit may start or end at this place in the text. */
type IsSealed = (text: string, at: number) => boolean;

/** Each edit sees the result of those before it. Throws advice when one has no single place. */
export function applyEdits(
  original: string,
  edits: Edit[],
  isSealed: IsSealed = () => false,
): string {
  const ending = usualEnding(original);
  // A file that is all CRLF is converted once, not for each edit.
  if (ending === '\r\n' && !/\r(?!\n)|(?<!\r)\n/.test(original)) {
    return applyEdits(toLf(original), edits, isSealed).replaceAll('\n', ending);
  }
  let text = original;
  for (const [index, edit] of edits.entries()) {
    const plain = { ...edit, old: toLf(edit.old), new: toLf(edit.new) };
    const found = findMatches(toLf(text), plain, isSealed);
    if (typeof found === 'string') {
      throw new Error(`Nothing was written. In edit ${index + 1} of ${edits.length}, ${found}`);
    }
    text = splice(text, found, ending);
  }
  return text;
}

/** The places to change, or advice. */
function findMatches(text: string, edit: Edit, isSealed: IsSealed): Match[] | string {
  if (edit.old === '') return '"old" is empty. To insert, repeat a nearby line in "old" and "new".';
  const exact = exactMatches(text, edit, isSealed);
  if (exact.length > MAX_PLACES) return `"old" is there over ${MAX_PLACES} times. Use a command.`;
  const doubtful = exact.length === 0 || startsMidIndent(text, edit, exact);
  const loose = doubtful ? looseMatches(text, edit.old, edit.new) : [];
  const matches = loose.length > 0 ? loose : exact;
  if (matches.length === 0) return absent(text, edit.old);
  return matches.length > 1 && !edit.all ? ambiguous(text, matches) : matches;
}

function exactMatches(text: string, { old, new: next, all }: Edit, isSealed: IsSealed): Match[] {
  const matches: Match[] = [];
  for (const start of occurrences(text, old, all ? old.length : 1)) {
    const end = start + old.length;
    if (isSealed(text, start) || isSealed(text, end)) continue;
    matches.push({ start, end, text: next });
    if (matches.length > (all ? MAX_PLACES : COUNTED_MATCHES)) break;
  }
  return matches;
}

/** A line given with too little indentation still matches, but lines added to it would not fit. */
function startsMidIndent(text: string, edit: Edit, [match, other]: Match[]): boolean {
  if (!match || other || !/^[ \t]+\S.*\n?$/.test(edit.old)) return false;
  return /[ \t]/.test(text.charAt(match.start - 1)) && edit.new.trim().includes('\n');
}

/** `matches` are positions in the text as it would be with LF endings. */
function splice(text: string, matches: Match[], ending: string): string {
  const realPosition = positionsIn(text);
  const pieces: string[] = [];
  let copied = 0;
  let lastEnd = 0;
  for (const match of matches) {
    if (match.start < lastEnd) continue;
    lastEnd = match.end;
    const start = realPosition(match.start);
    const end = realPosition(match.end);
    pieces.push(
      text.slice(copied, start),
      withEndingsOf(text.slice(start, end), match.text, ending),
    );
    copied = end;
  }
  return joinPieces([...pieces, text.slice(copied)]);
}

/** Maps rising positions in the LF form of `text` to positions in `text`. */
function positionsIn(text: string): (position: number) => number {
  let skipped = 0;
  let next = text.indexOf('\r\n');
  return (position) => {
    while (next >= 0 && next < position + skipped) {
      skipped++;
      next = text.indexOf('\r\n', next + 2);
    }
    return position + skipped;
  };
}
