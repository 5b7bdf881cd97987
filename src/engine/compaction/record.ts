// Messages as plain text, which can be cut anywhere to fit, and says whose each part is.
import type { Event } from '../conversation/events.ts';
import type { Exchange, Piece } from '../conversation/exchanges.ts';
import { allWithin, clipped, inert } from './fit.ts';
import { splitPiped } from './user-words.ts';

const OUTPUT_TOKENS = 2_000;
const LEAST_ENTRY_TOKENS = 60;
/** The tags take the rest. */
const TEXT_SHARE = 0.85;

export interface Entry {
  tag: 'user' | 'assistant' | 'output' | 'note';
  text: string;
}

function entriesOfPiece(piece: Piece, events: readonly Event[]): Entry[] {
  const text = piece.original ?? piece.text;
  if (piece.kind !== 'words' && piece.kind !== 'guidance') {
    return [{ tag: 'output', text: [piece.label, text].filter(Boolean).join('\n') }];
  }
  const event = events[piece.seq - 1];
  if (event?.type !== 'user' || event.text !== text) return [{ tag: 'note', text }];
  const { words, piped } = splitPiped(text);
  return [
    { tag: 'user', text: words },
    { tag: 'output', text: piped },
  ];
}

export function entriesOf({ reply, results, said }: Exchange, events: readonly Event[]): Entry[] {
  const calls = reply?.calls.map((call) => `${call.name} ${call.arguments}`) ?? [];
  const entries: Entry[] = [
    { tag: 'assistant', text: [reply?.text, ...calls].filter(Boolean).join('\n') },
    ...[...results, ...said].flatMap((piece) => entriesOfPiece(piece, events)),
  ];
  return entries.filter(({ text }) => text);
}

export function recordOf(entries: Entry[]): string {
  return entries.map(({ tag, text }) => `<${tag}>\n${inert(text)}\n</${tag}>`).join('\n');
}

export function entriesWithin(entries: Entry[], tokens: number): Entry[] {
  const texts = entries.map(({ tag, text }) =>
    tag === 'output' ? clipped(text, OUTPUT_TOKENS) : text,
  );
  const kept = allWithin(texts, tokens * TEXT_SHARE, LEAST_ENTRY_TOKENS);
  return entries
    .slice(entries.length - kept.length)
    .map(({ tag }, at) => ({ tag, text: kept[at]! }));
}
