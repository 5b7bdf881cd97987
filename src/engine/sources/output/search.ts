// Ripgrep does the matching, so that no pattern can hang the host.
import { dirname } from 'node:path';
import { anySignal } from '../../signals.ts';
import { fromCharacter, headOf } from '../../store/excerpts.ts';
import { eachRecord } from '../search/ripgrep.ts';
import { bytesAt, type Position, type Wanted } from './page.ts';

const SHOWN = 50;
/** So many of those shown are the last matches, since what went wrong is often last. */
const LAST_SHARE = 0.2;
const SHOWN_BYTES = 400;
/** For the line and column of a match. */
const PLACE_BYTES = 40;
const BYTES_BEFORE = 150;
const TIME_LIMIT_MS = 20_000;
const FLAGS = [
  '--no-config',
  '--text',
  '--encoding=none',
  '--crlf',
  '--smart-case',
  '--engine=auto',
  // Only places are wanted, since one line may be the whole output.
  '--only-matching',
  '--max-columns=1',
  '--line-number',
  '--column',
  '--byte-offset',
];

interface Query extends Wanted {
  pattern: string;
}

interface Match extends Position {
  byte: number;
}

export async function search(
  path: string,
  { pattern, from, limit = SHOWN, room }: Query,
  program: string,
  signal: AbortSignal,
): Promise<string> {
  const most = Math.min(SHOWN, Math.floor(room / (SHOWN_BYTES + PLACE_BYTES)));
  const lastCount = limit >= most ? Math.floor(most * LAST_SHARE) : 0;
  const firstCount = Math.min(limit, most) - lastCount;
  const first: Match[] = [];
  const last: Match[] = [];
  let leftOut = 0;
  let next: Match | undefined;
  await eachMatch(path, pattern, program, signal, (match) => {
    if (match.line < from.line || (match.line === from.line && match.column < from.column)) return;
    (first.length < firstCount ? first : last).push(match);
    if (last.length <= lastCount) return;
    const dropped = last.shift();
    next ??= dropped;
    leftOut++;
  });
  if (first.length === 0) {
    return from.line > 1 ? `No matches from line ${from.line} on.` : 'No matches.';
  }

  const show = (matches: Match[]) => Promise.all(matches.map((match) => describe(path, match)));
  const column = next && isFarIn(next) ? `, column ${next.column}` : '';
  const gap = next ? [`[${leftOut} more matches, from offset ${next.line}${column} on.]`] : [];
  return [...(await show(first)), ...gap, ...(await show(last))].join('\n');
}

/** Whether a match is too far into its line to be shown from the line's start. */
function isFarIn({ column }: Match): boolean {
  return column > SHOWN_BYTES - BYTES_BEFORE;
}

async function eachMatch(
  path: string,
  pattern: string,
  program: string,
  stop: AbortSignal,
  take: (match: Match) => void,
): Promise<void> {
  // Ripgrep holds all matches of a line in memory, so each swallows what is shown with it anyway.
  const flags = [...FLAGS, `--regexp=(?:${pattern}).{0,80}`, '--', path];
  const timeLimit = AbortSignal.timeout(TIME_LIMIT_MS);
  const signal = anySignal([stop, timeLimit]);
  let lastLine = 0;
  await eachRecord({ program, flags, cwd: dirname(path), signal }, '\n', (record) => {
    const [line = 0, column = 0, byte = 0] = record.split(':', 3).map(Number);
    const match = { line, column, byte };
    if (line !== lastLine || column > SHOWN_BYTES) take(match);
    lastLine = line;
    return true;
  }).catch((error: unknown) => {
    if (!timeLimit.aborted) throw error;
    throw new Error(`The search took over ${TIME_LIMIT_MS / 1000} s. Use a simpler pattern.`);
  });
}

async function describe(path: string, match: Match): Promise<string> {
  const before = isFarIn(match) ? BYTES_BEFORE : match.column - 1;
  const bytes = fromCharacter(await bytesAt(path, match.byte - before, 2 * SHOWN_BYTES));
  const [line = ''] = bytes.toString().split(/\r?\n/, 1);
  const text = headOf(Buffer.from(line), SHOWN_BYTES).toString();
  const place = isFarIn(match) ? `${match.line}, column ${match.column}: …` : `${match.line}: `;
  return place + text + (text === line ? '' : '…');
}
