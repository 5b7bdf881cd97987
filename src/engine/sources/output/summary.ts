// Reads an output twice: to count its words, then to fold its lines by those counts.
import { stat } from 'node:fs/promises';
import { sum } from '../../sum.ts';
import { linesOf } from './lines.ts';
import { noveltyOf, type Pattern, Patterns } from './patterns.ts';
import { timeOf, withoutTime } from './signs.ts';
import { Traces } from './traces.ts';
import { Vocabulary } from './words.ts';

/** For the listed patterns, so that the whole stays under 2,000. */
const TOKENS = 1_600;
const LEGEND =
  'Lines that differ only in numbers, ids or names are folded: ' +
  'first line (count, last line): first example.';
const ADVICE = '[To read around a line, give its number as offset. To search, give a pattern.]';

interface Section {
  title: string;
  /** Best first. */
  candidates: Pattern[];
  /** How many it takes when its turn comes. */
  share: number;
}

/** `room` is in bytes. */
export async function summarize(path: string, signal: AbortSignal, room: number): Promise<string> {
  const { size } = await stat(path);
  const { vocabulary, lines, span } = await survey(path, signal);
  const patterns = new Patterns(vocabulary);
  const traces = new Traces((entry) => patterns.add(entry));
  for await (const batch of linesOf(path, signal)) for (const line of batch) traces.add(line);
  traces.flush();

  const all = patterns.list();
  const counts = patterns.overflowed
    ? 'The lines are too varied to count in full, so counts may be low.'
    : countsOf(all);
  return [
    `${size} bytes in ${lines} lines${span}. ${counts}`,
    LEGEND,
    ...fill(sectionsOf(all, lines), Math.min(TOKENS, room / 5)),
    ADVICE,
  ].join('\n');
}

function countsOf(all: Pattern[]): string {
  const errors = all.filter((pattern) => pattern.isError);
  const lines = sum(errors, ({ count }) => count);
  return `${all.length} patterns. ${lines} lines, in ${errors.length} patterns, look like errors.`;
}

async function survey(path: string, signal: AbortSignal) {
  const vocabulary = new Vocabulary();
  let lines = 0;
  let first: string | undefined;
  let last: string | undefined;
  for await (const batch of linesOf(path, signal)) {
    for (const { text } of batch) {
      vocabulary.learn(text);
      first ??= timeOf(text);
    }
    const timed = first && batch.findLast(({ text }) => timeOf(text));
    if (timed) last = timeOf(timed.text);
    lines = batch.at(-1)?.number ?? lines;
  }
  return { vocabulary, lines, span: first ? `, from ${first} to ${last}` : '' };
}

function sectionsOf(patterns: Pattern[], lines: number): Section[] {
  const isRare = ({ count }: Pattern): boolean => count <= Math.max(2, Math.log10(lines) * 2);
  // Among equals the later wins, as what went wrong is often last.
  const rare = patterns
    .filter(isRare)
    .sort((a, b) => noveltyOf(b) - noveltyOf(a) || b.firstLine - a.firstLine);
  const repeated = patterns.filter((one) => !isRare(one)).sort((a, b) => b.count - a.count);
  const errors = (some: Pattern[]): Pattern[] => some.filter((one) => one.isError);
  const others = (some: Pattern[]): Pattern[] => some.filter((one) => !one.isError);
  return [
    { title: 'Rare errors', candidates: errors(rare), share: 3 },
    { title: 'Other rare lines', candidates: others(rare), share: 2 },
    { title: 'Repeated errors', candidates: fromBothEnds(errors(repeated)), share: 2 },
    { title: 'Other repeated lines', candidates: others(repeated), share: 2 },
  ];
}

/** An error that came twenty times may matter more than one that came all day. */
function fromBothEnds(patterns: Pattern[]): Pattern[] {
  return patterns.map((one, index) => patterns.at(index % 2 ? -(index + 1) / 2 : index / 2) ?? one);
}

/** The sections take turns until the tokens are spent. */
function fill(sections: Section[], limit: number): string[] {
  const queue = sections
    .flatMap(({ candidates, share }) =>
      candidates.map((pattern, rank) => ({ pattern, turn: Math.floor(rank / share) })),
    )
    .sort((a, b) => a.turn - b.turn);
  const shown = new Set<Pattern>();
  let tokens = 0;
  for (const { pattern } of queue) {
    tokens += tokensIn(describe(pattern));
    if (tokens > limit) break;
    shown.add(pattern);
  }
  return sections.flatMap(({ title, candidates }) => {
    if (candidates.length === 0) return [];
    const chosen = candidates.filter((pattern) => shown.has(pattern));
    const part =
      chosen.length < candidates.length ? ` (${chosen.length} of ${candidates.length})` : '';
    chosen.sort((a, b) => b.count - a.count || a.firstLine - b.firstLine);
    return [`\n${title}${part}:`, ...chosen.map(describe)];
  });
}

function describe({ count, firstLine, lastLine, example, isError }: Pattern): string {
  const place = count === 1 ? firstLine : `${firstLine} (${count}x, ${lastLine})`;
  const text = example.join('\n    ');
  return `${place}: ${isError || count === 1 ? text : withoutTime(text)}`;
}

/** A syllable, a few digits or signs, or any other character. */
const TOKEN = / ?[A-Z]?(?:[a-z]{0,2}[aeiou][a-z]?|[a-z]{1,2})|\d{1,3}|[!-/:-@[-`{-~]{1,2}|[^]/g;

/** On the high side for the usual tokenizers, which spend most on ids, numbers and rare scripts. */
function tokensIn(text: string): number {
  return (text.match(TOKEN)?.length ?? 0) + (Buffer.byteLength(text) - text.length) / 2 + 1;
}
