// Front matter as people write it, which is often not quite YAML.
import { FAILSAFE_SCHEMA, loadAll, YAMLException } from 'js-yaml';
import { isObject } from '../is-object.ts';
import { LineError } from './entry.ts';

const MAX_CHARACTERS = 32_000;
const MAX_REPAIRS = 20;
const FENCE = /^(---|\.\.\.)\s*$/;
/** A line that gives a value: its indentation with any dash, its key, and the value. */
const VALUE_LINE = /^( *(?:- +)?)([\w-]+ *: +)?(\S.*)$/;
const NOTHING = new Set<unknown>(['', '~', 'null']);
const OWN_KEY = /^(name|description|inclusion|fileMatchPattern|skillType)\b/;
const PROSE_KEY = /^(name|description|argument-hint)\b/i;

export interface FrontMatter {
  /** All values are text. Keys are in lower case without `-` and `_`, and none has an empty value. */
  data: Record<string, unknown>;
  body: string;
  bodyLine: number;
  /** The lines that are not YAML, and have been read as text. */
  repaired: number[];
  /** A key of `data` as the file spells it. */
  spellingOf(key: string): string;
  /** The first line that has a key or, with `near`, the first from there on that has this text. */
  lineOf(key: string, near?: string): number;
}

export function plainKey(key: string): string {
  return key.toLowerCase().replace(/[-_]/g, '');
}

function tidy(value: unknown): unknown {
  if (Array.isArray(value)) return value.filter((each) => each !== '').map(tidy);
  if (!isObject(value)) return value;
  const given = Object.entries(value).filter(([, each]) => !NOTHING.has(each));
  return Object.fromEntries(given.map(([key, each]) => [plainKey(key), tidy(each)]));
}

const indentOf = (line: string): number => line.search(/\S|$/);

/** Where the value that the line at `at` belongs to starts. */
function startOf(lines: string[], at: number): number {
  const above = lines.findLastIndex(
    (line, index) => index < at && line.trim() && indentOf(line) < indentOf(lines[at] ?? ''),
  );
  const [, , key, value = ''] = VALUE_LINE.exec(lines[above] ?? '') ?? [];
  return key && PROSE_KEY.test(key) && indentOf(lines[above] ?? '') === 0 && value ? above : at;
}

/** Quotes the value at fault, and keeps the number of lines. Returns its index if it could. */
function repair(lines: string[], fault: number, reason: string): number | undefined {
  const faulty = lines[fault] ?? '';
  if (reason.includes('escape')) {
    lines[fault] = faulty.replace(/\\(["\\])?/g, (whole, kept) => (kept ? whole : '\\\\'));
    return fault;
  }
  if (/^\s*[\]}]\s*$/.test(faulty) && reason.includes('deficient')) {
    lines[fault] = `        ${faulty}`;
    return fault;
  }
  const at = startOf(lines, fault);
  const [, lead = '', key = '', value = ''] = VALUE_LINE.exec(lines[at] ?? '') ?? [];
  const isText = PROSE_KEY.test(key) ? !/^"[^"]*"$/.test(value) : /^[^[{"']/.test(value);
  if (!(key || lead.includes('-')) || !isText || /duplicate|deficient|tab/.test(reason)) return;

  const pieces = [value];
  const goesOn = (line = ''): boolean => PROSE_KEY.test(key) && indentOf(line) > lead.length;
  while (goesOn(lines[at + pieces.length])) pieces.push(...lines.splice(at + pieces.length, 1, ''));
  lines[at] = lead + key + JSON.stringify(pieces.map((piece) => piece.trim()).join(' '));
  return at;
}

function parse(lines: string[], first: number): Pick<FrontMatter, 'data' | 'repaired'> {
  const repaired: number[] = [];
  for (;;) {
    try {
      const [data = {}] = loadAll(lines.join('\n'), { schema: FAILSAFE_SCHEMA, maxAliases: 0 });
      if (!isObject(data)) throw new LineError(first, 'Front matter is lines of "key: value".');
      return { data: tidy(data) as FrontMatter['data'], repaired };
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      const { reason, mark } = error;
      const fault = Math.min(mark?.line ?? 0, lines.length - 1);
      const at = repaired.length < MAX_REPAIRS ? repair(lines, fault, reason) : undefined;
      if (at === undefined || repaired.includes(first + at)) {
        const isUnclosed = reason.includes('deficient');
        const what = isUnclosed ? 'a bracket or a quote is not closed' : reason;
        const line = first + (isUnclosed ? Math.max(0, fault - 1) : fault);
        throw new LineError(line, `The front matter is not YAML: ${what}.`);
      }
      repaired.push(first + at);
    }
  }
}

/** Taken for text, a mistyped `inclusion manual` would make a rule that always applies. */
function areKeys(lines: string[], isClosed: boolean): boolean {
  const first = lines.find((line) => /^\s*[^\s#]/.test(line));
  if (first && /^\s*["']?[\w-]+["']? *:/.test(first)) return true;
  return isClosed && (!first || lines.some((line) => OWN_KEY.test(line)));
}

/** For a text that starts with `---`. Undefined if that is only a line across the page. */
export function frontMatter(text: string): FrontMatter | undefined {
  const all = text.split('\n');
  const open = all.findIndex((line) => line.trim() !== '');
  const close = all.findIndex((line, index) => index > open && FENCE.test(line));
  // Chinese input gives a full-width colon, and a paste from a web page a no-break space.
  const lines = all
    .slice(open + 1, close < 0 ? undefined : close)
    .map((line) => line.replace(/^( *(?:- )?[\w-]+)(?:： ?|:\u00a0)/, '$1: '));
  if (!areKeys(lines, close >= 0)) return undefined;
  if (close < 0) throw new LineError(open + 1, 'The front matter has no closing "---".');
  if (lines.join('\n').length > MAX_CHARACTERS) {
    throw new LineError(open + 1, `The front matter has more than ${MAX_CHARACTERS} characters.`);
  }

  const first = open + 2;
  const spellings = lines.map((line) => /^[\s"']*([\w-]+)/.exec(line)?.[1] ?? '');
  const keys = spellings.map(plainKey);
  return {
    ...parse([...lines], first),
    body: all.slice(close + 1).join('\n'),
    bodyLine: close + 2,
    spellingOf: (key) => spellings[keys.indexOf(key)] ?? key,
    lineOf(key, near) {
      const start = Math.max(0, keys.indexOf(plainKey(key)));
      const found = lines.findIndex((line, index) => index >= start && near && line.includes(near));
      return first + Math.max(start, found);
    },
  };
}
