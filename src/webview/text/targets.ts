// Finds what a click may open in text from a model or a tool.
import type { MessageOf, ToHost } from '../protocol.ts';

export type Target = MessageOf<Pick<ToHost, 'openFile' | 'openLink'>>;
export type Piece = string | { text: string; target: Target };

const NAME = String.raw`[\p{L}\p{N}\p{M}_.@~+%\\/-]`;
const EXTENSION = String.raw`\.[A-Za-z][A-Za-z\d]{0,9}`;
const POSITION = String.raw`:(?<line>\d{1,7})(?!\d)(?::(?<column>\d{1,5})(?!\d))?`;
const DRIVE = String.raw`(?:[A-Za-z]:(?=[\\/]))?`;

// A match starts only where a name starts, which keeps the search linear.
const IN_TEXT = new RegExp(
  `(?<!${NAME})(?<path>(?:file://)?${DRIVE}${NAME}{1,260}${EXTENSION})${POSITION}`,
  'gu',
);
/** Where the path is known to come first, it may hold spaces and brackets. */
const AT_LINE_START = new RegExp(`^(?<path>${DRIVE}[^\\s:][^:\\n]{0,260})${POSITION}`, 'gmu');
const WHOLE = new RegExp(
  `^(?<path>${DRIVE}(?:${NAME}|[ ()\\[\\]]){1,260}${EXTENSION})(?:${POSITION}(?:-\\d+)?)?$`,
  'u',
);
/** Such as `:12`, `:12:3` or `#L12-L20`. */
const LINKED_LINE = String.raw`(?::|#L)(?<line>\d+)[-:L\d]*`;
const LINK = new RegExp(`^(?<path>${DRIVE}[^:#?]+)(?:${LINKED_LINE}|#.*)?$`);
const HOST_NAME = /^[\w.-]+\.(com|org|net|io|dev|cn|ai|local|internal)$/i;
/** Chinese runs into a Latin path without a space, as in 请看src/a.ts:3. */
const LEADING_CHINESE = /^\p{Script=Han}+(?=[A-Za-z])/u;

export type Source = 'prose' | 'output' | 'matches';

/** Cuts text into plain strings and `path:line` references, which join to the same text. */
export function splitAtFiles(text: string, source: Source): Piece[] {
  const pieces: Piece[] = [];
  let end = 0;
  for (const match of text.matchAll(source === 'matches' ? AT_LINE_START : IN_TEXT)) {
    const { path = '', line, column } = match.groups ?? {};
    const skipped = source === 'prose' ? (LEADING_CHINESE.exec(path)?.[0].length ?? 0) : 0;
    const target = fileTarget(path.slice(skipped), line, column);
    if (!target) continue;
    pieces.push(text.slice(end, match.index + skipped), { text: match[0].slice(skipped), target });
    end = match.index + match[0].length;
  }
  return [...pieces, text.slice(end)].filter(Boolean);
}

/** The file that inline code names as a whole. `console.log` and `cat a/b.ts` name none. */
export function codeTarget(code: string): Target | undefined {
  const { path, line, column } = WHOLE.exec(code)?.groups ?? {};
  if (!path || (!line && !/^\S+\/\S+$/.test(path))) return undefined;
  return fileTarget(path, line, column);
}

/** A Markdown link leads to the web, to a file, or nowhere. */
export function linkTarget(href: string): Target | undefined {
  if (/^https?:\/\//i.test(href)) return { type: 'openLink', url: href };
  const { path, line } = LINK.exec(href)?.groups ?? {};
  return path ? fileTarget(decode(path), line) : undefined;
}

function fileTarget(name: string, line?: string, column?: string): Target | undefined {
  const path = name.startsWith('file:///') ? decode(name.slice('file://'.length)) : name;
  // Two slashes begin the rest of a URL, or a share that Windows would sign in to.
  if (/^(file:)?[\\/]{2}/.test(path) || HOST_NAME.test(path)) return undefined;
  return { type: 'openFile', path, line: toNumber(line), column: toNumber(column) };
}

function toNumber(digits?: string): number | undefined {
  return Number(digits) || undefined;
}

function decode(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    // A percent sign that escapes nothing is part of the name.
    return path;
  }
}
