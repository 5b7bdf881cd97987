// Parses Markdown as it grows. Blocks that more text cannot change are parsed once, and keep their
// identity, so that they are drawn once too.
import { Lexer, type MarkedToken } from 'marked';

export interface Parsed {
  text: string;
  settled: MarkedToken[];
  open: MarkedToken[];
  /** The source of the open blocks. */
  tail: string;
}

export const NOTHING_PARSED: Parsed = { text: '', settled: [], open: [], tail: '' };

/** The last block grows, and may yet join the one before it, as "2" does once it is "2. Next". */
const OPEN_BLOCKS = 2;

export function parseMore(previous: Parsed, text: string): Parsed {
  if (text === previous.text) return previous;
  const base = text.startsWith(previous.text) ? previous : NOTHING_PARSED;
  const source = base.tail + text.slice(base.text.length);
  // A final CR may be half of a CRLF, so it waits in the tail.
  const heldBack = source.endsWith('\r') ? '\r' : '';
  const lines = source.slice(0, source.length - heldBack.length).replace(/\r\n?/g, '\n');
  const tokens = new Lexer({ gfm: true, breaks: true }).lex(lines) as MarkedToken[];

  const { count, length } = settledPart(tokens, lines);
  return {
    text,
    settled: count > 0 ? [...base.settled, ...tokens.slice(0, count)] : base.settled,
    open: tokens.slice(count),
    tail: lines.slice(length) + heldBack,
  };
}

/** How many tokens are settled, and the length of their source. */
function settledPart(tokens: MarkedToken[], source: string): { count: number; length: number } {
  const blocks = tokens.flatMap((token, index) => (token.type === 'space' ? [] : [index]));
  const count = blocks.at(-OPEN_BLOCKS) ?? 0;
  const raw = tokens.slice(0, count).reduce((joined, token) => joined + token.raw, '');
  // The lexer now and then tidies a block's source, and then its end cannot be told.
  return source.startsWith(raw) ? { count, length: raw.length } : { count: 0, length: 0 };
}

/** A link's definition reaches blocks that were settled before it, or parsed without it. */
export function finish(parsed: Parsed): Parsed {
  const defines = [...parsed.settled, ...parsed.open].some((token) => token.type === 'def');
  return defines ? parseMore(NOTHING_PARSED, parsed.text) : parsed;
}
