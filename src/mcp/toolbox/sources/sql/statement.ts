// Finds the parameters in a tool's SQL, and turns them into the database's own markers.
import { Mistake } from '../../file/mistake.ts';
import type { Parameter, SqlTool } from '../../file/schema.ts';
import type { Arguments, Scalar } from '../../parameters.ts';
import { NAME } from '../../template.ts';
import type { Dialect } from './dialects.ts';

/** Not a `::` cast, nor the middle of an array slice. */
const PLACEHOLDER = new RegExp(String.raw`(?<![:\w]):(${NAME})`, 'gu');
/** What comes before the colon in `LIKE %:name%` or `LIKE lower(%:name%)`. */
const SEARCH_OPENING = /\bI?LIKE\s+(\w+\(\s*)?(%?)$/i;
const SEARCH_OPENING_LENGTH = 1000;

interface Slot {
  name: string;
  start: number;
  end: number;
  /** It is followed by IS NULL. */
  tested: boolean;
  search?: { call: string; before: string; after: string };
}

export interface Statement {
  text: string;
  /** The text with its strings and comments blanked out. */
  code: string;
  slots: Slot[];
}

/**
 * From what is never closed to the end, all counts as code, so that nothing hides from the checks.
 */
function blankOut(sql: string, { quoted, comments, opening }: Dialect): string {
  const either = (patterns: RegExp[]): string => patterns.map(({ source }) => source).join('|');
  const unclosed = `(?:${opening.source})[^]*`;
  const kinds = `(?<quoted>${either(quoted)})|${either(comments)}|(?<open>${unclosed})`;
  return sql.replace(new RegExp(kinds, 'g'), (all, ...rest) => {
    const kind = rest.at(-1) as { quoted?: string; open?: string };
    return kind.open ?? (kind.quoted ? "'" : ' ').repeat(all.length);
  });
}

function slotAt(code: string, match: RegExpExecArray): Slot {
  const [whole, name = ''] = match;
  const [start, end] = [match.index, match.index + whole.length];
  const lead = code.slice(Math.max(0, start - SEARCH_OPENING_LENGTH), start);
  const [opening, call = '', before = ''] = SEARCH_OPENING.exec(lead) ?? [];
  const [closing, after = ''] = (call ? /^(%?)\s*\)/ : /^(%?)/).exec(code.slice(end)) ?? [];
  if (opening === undefined || closing === undefined || !(before || after)) {
    return { name, start, end, tested: /^\s+IS\s+(NOT\s+)?NULL/i.test(code.slice(end)) };
  }
  return {
    name,
    start: start - call.length - before.length,
    end: end + closing.length,
    tested: false,
    search: { call, before, after },
  };
}

export function parseStatement(sql: string, dialect: Dialect): Statement {
  const whole = blankOut(sql, dialect);
  // Without its final semicolon and comments, the statement can be wrapped or added to.
  const code = whole.trimEnd().replace(/(?<!;);+$/, '');
  const slots = [...code.matchAll(PLACEHOLDER)].map((match) => slotAt(code, match));
  return { text: sql.slice(0, code.length), code, slots };
}

/**
 * The database is what refuses a write. This keeps out what could get round it, such as a second
 * statement, SET or ATTACH, and what it does not count as one, such as COPY or INTO OUTFILE.
 */
export function checkStatement({ code, slots }: Statement, tool: SqlTool, dialect: Dialect): void {
  const refuse = (message: string, near?: string): never => {
    throw new Mistake(['sql'], message, near);
  };
  if (code.includes(';')) refuse('A tool runs one statement', ';');
  const [marker] = dialect.ownMarkers.exec(code) ?? [];
  if (marker) refuse(`Write a parameter as :name, not as ${marker}`, marker);
  const isQuery = /^[\s(]*(SELECT|WITH|VALUES|TABLE|SHOW)\b/i.test(code);
  if (!tool.writes && (!isQuery || /(?<![a-z_:])INTO\b/i.test(code))) {
    refuse('This is not a plain query. If it is meant to change data, add "writes: true"');
  }
  if (tool.paged && /(?<![:.\w])(LIMIT|OFFSET|FETCH)\b[^()]*$/i.test(code)) {
    refuse('A paged query has no LIMIT of its own');
  }
  for (const { name, search } of slots) {
    if (search && tool.parameters[name]?.list) refuse('LIKE takes no list', `:${name}`);
  }
}

/** An instant is sent in UTC. MySQL takes no zone, and is told of it by its marker. */
function boundValue(
  type: Parameter['type'],
  value: Scalar | null,
  dialect: Dialect,
): Scalar | null {
  if (type !== 'datetime' || value === null) return value;
  return new Date(String(value)).toISOString().replace('Z', dialect.utc);
}

export function bind(
  { text, slots }: Statement,
  { parameters }: SqlTool,
  args: Arguments,
  dialect: Dialect,
): { text: string; values: (Scalar | null)[] } {
  const values: (Scalar | null)[] = [];
  const mark = (type: Parameter['type'], value: Scalar | null): string =>
    dialect.marker(type, value, values.push(boundValue(type, value, dialect)));

  function written({ name, tested, search }: Slot): string {
    const value = args[name] ?? null;
    if (tested) return dialect.testedMarker(values.push(value === null ? null : 'given'));
    if (search) {
      const { call, before, after } = search;
      const pattern =
        value === null ? null : before + String(value).replace(/[!%_]/g, '!$&') + after;
      return `${call}${mark('string', pattern)}${call && ')'} ESCAPE '!'`;
    }
    const type = parameters[name]?.type ?? 'integer';
    return [value]
      .flat()
      .map((each) => mark(type, each))
      .join(', ');
  }

  const pieces = slots.map(
    (slot, index) => text.slice(slots[index - 1]?.end, slot.start) + written(slot),
  );
  return { text: pieces.join('') + text.slice(slots.at(-1)?.end), values };
}
