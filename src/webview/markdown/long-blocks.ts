// A list or a table can be as long as the whole answer, so its items or rows settle one by one.
import type { MarkedToken, Tokens } from 'marked';

type Long = Tokens.List | Tokens.Table;

/** The settled start of a block that still grows. */
export interface Head {
  token: Long;
  /** What the rest needs before it to parse alone: a table's first two lines. */
  lead: string;
  /** Of the settled items or rows. */
  source: string;
}

/** The last item grows, and may yet turn out to be a part of the one before it. */
const OPEN_PARTS = 2;

export function isLong(token: MarkedToken | undefined): token is Long {
  if (token?.type === 'list') return token.items.length > OPEN_PARTS;
  return token?.type === 'table' && token.rows.length > OPEN_PARTS;
}

/** All but its last items or rows. */
export function headOf(token: Long): Head {
  if (token.type === 'list') {
    const items = token.items.slice(0, -OPEN_PARTS);
    return { token: { ...token, items }, lead: '', source: items.map(({ raw }) => raw).join('') };
  }
  const rows = token.rows.slice(0, -OPEN_PARTS);
  const lines = token.raw.split('\n', 2 + rows.length).map((line) => `${line}\n`);
  const lead = lines.splice(0, 2).join('');
  return { token: { ...token, rows }, lead, source: lines.join('') };
}

/** `rest` starts with the head's lead. */
export function wholeSource({ lead, source }: Head, rest: string): string {
  return lead + source + rest.slice(lead.length);
}

/** Undefined if the rest changes the head, as a blank line does to all items of a list. */
export function withHead(head: Head, rest: MarkedToken | undefined): Long | undefined {
  const { token } = head;
  const raw = wholeSource(head, rest?.raw ?? '');
  if (token.type === 'list' && rest?.type === 'list' && token.loose === rest.loose) {
    return { ...token, raw, items: [...token.items, ...rest.items] };
  }
  if (token.type === 'table' && rest?.type === 'table') {
    return { ...token, raw, rows: [...token.rows, ...rest.rows] };
  }
  return undefined;
}
