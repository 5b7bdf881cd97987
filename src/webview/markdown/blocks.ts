// Parses Markdown as it grows. Blocks that more text cannot change are parsed once, and keep their
// identity, so that they are drawn once too.
import { Lexer, type MarkedToken } from 'marked';
import { type Head, headOf, isLong, wholeSource, withHead } from './long-blocks.ts';

export interface Parsed {
  text: string;
  settled: MarkedToken[];
  open: MarkedToken[];
  /** The part of the first open block that is settled. */
  head?: Head;
  /** The source of the open blocks, without that part. */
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
  const { tokens, whole } = lexAfter(base.head, lines);

  const { count, length } = settledPart(tokens, whole);
  const open = tokens.slice(count);
  const { head, tail } = withoutHead(open[0], whole.slice(length));
  const settled = count > 0 ? [...base.settled, ...tokens.slice(0, count)] : base.settled;
  return { text, settled, open, head, tail: tail + heldBack };
}

/** The tokens of the head and what follows it, and the source of both. */
function lexAfter(head: Head | undefined, rest: string): { tokens: MarkedToken[]; whole: string } {
  const tokens = new Lexer({ gfm: true, breaks: true }).lex(rest) as MarkedToken[];
  if (!head) return { tokens, whole: rest };
  const whole = wholeSource(head, rest);
  const first = withHead(head, tokens[0]);
  return first ? { tokens: tokens.with(0, first), whole } : lexAfter(undefined, whole);
}

function withoutHead(
  first: MarkedToken | undefined,
  source: string,
): Pick<Parsed, 'head' | 'tail'> {
  if (!isLong(first)) return { tail: source };
  const head = headOf(first);
  const start = head.lead + head.source;
  return source.startsWith(start)
    ? { head, tail: head.lead + source.slice(start.length) }
    : { tail: source };
}

/** How many tokens are settled, and the length of their source. */
function settledPart(tokens: MarkedToken[], source: string): { count: number; length: number } {
  const blocks = tokens.flatMap((token, index) => (token.type === 'space' ? [] : [index]));
  const last = blocks.at(-1) ?? 0;
  const count = isLong(tokens[last]) ? last : (blocks.at(-OPEN_BLOCKS) ?? 0);
  const raw = tokens.slice(0, count).reduce((joined, token) => joined + token.raw, '');
  // The lexer now and then tidies a block's source, and then its end cannot be told.
  return source.startsWith(raw) ? { count, length: raw.length } : { count: 0, length: 0 };
}

/** A link's definition reaches blocks that were settled before it, or parsed without it. */
export function finish(parsed: Parsed): Parsed {
  const defines = [...parsed.settled, ...parsed.open].some((token) => token.type === 'def');
  return defines ? parseMore(NOTHING_PARSED, parsed.text) : parsed;
}
