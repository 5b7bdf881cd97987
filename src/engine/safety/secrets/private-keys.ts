// Private keys, a span to a line, also when a command shows only some lines or prefixes each.
import { anyOf, inSequence, onUse } from '../../regexps.ts';
import { endOf, lastPart, LONGEST, matchAt, matches, type Span, textBefore } from './spans.ts';
import { hasRandomCase } from './values.ts';

const MARKER = /---- ?(BEGIN|END) ([A-Z\d ]{1,40})----/g;
/** JSON may escape a slash, and its `\n` is no part of the line that follows. */
const LONG_RUN = /(?<!\\)(?:[A-Za-z\d+/]|\\\/){40,4096}={0,2}/g;
const BARE_RUN = /(?<![A-Za-z\d+/])[A-Za-z\d+/]{64}[A-Za-z\d+/]*={0,2}/g;
const IS_BASE64 = Array.from({ length: 128 }, (_, code) =>
  /[A-Za-z\d+/]/.test(String.fromCharCode(code)),
);
const nextLine = onUse(() => {
  const lineBreak = inSequence([
    // In source code, a string may end before it.
    /(?:\\{1,2}[rn]){0,2}["',+ ]{0,4}/,
    /\r\n?|\n/,
    // A prefix such as `path:7:` or `> `.
    /(?:[^\r\n]{0,200}?[-:\t]|[ #>]{0,40}) {0,40}["']?/,
  ]);
  return inSequence(
    [
      /-?/,
      // A key on one line has escapes or spaces in the place of its line breaks.
      anyOf([lineBreak, /(?:\\{1,2}[rn]){1,2}| /]),
      /((?:[A-Za-z\d+/]|\\\/){2,80}={0,2})/,
      /(?=["',+; ]{0,4}(?:[\r\n]|$)|\\{1,2}[rn]| ?-----)/,
    ],
    'y',
  );
});
const BEFORE_END = /(?<=(?:^|[\s:+-])([A-Za-z\d+/]{2,80}={0,2})\r?\n[^\r\n]{0,200})/y;
const END_FOLLOWS = /(?:\s|\\{1,2}[rn])[^\r\n]{0,200}?\n?[^\r\n]{0,200}?-----END /y;
/** PEM wraps at 64 characters, and OpenSSH at 70. */
const WIDTHS = new Set([64, 70]);
/** How PKCS #1, PKCS #8, SEC 1 and OpenSSH keys start. */
const KEY_START = /^(?:MII...IBA[AD]|MIG.AgEAMB|MC4CAQAwBQ|MHcCAQEE|b3BlbnNzaC1rZXktdjE)/;
const CERTIFICATE_START = /^MII...CC/;
/** The start of a line, or the end of what a search or a diff puts there. */
const AFTER_PREFIX = /(?:^|[\s:]|(?:^|\s|-\d+)-)\+?$/;

export function findPrivateKeys(text: string, found: Span[]): void {
  let from = 0;
  let opened: RegExpExecArray | undefined;
  for (const marker of matches(MARKER, text)) {
    searchBetween(text, { start: from, end: marker.index }, opened, marker, found);
    from = endOf(marker);
    opened = marker[1] === 'BEGIN' ? marker : undefined;
  }
  searchBetween(text, { start: from, end: text.length }, opened, undefined, found);
}

const isPrivate = (marker?: RegExpExecArray): boolean => Boolean(marker?.[2]?.includes('PRIVATE'));

function searchBetween(
  text: string,
  { start, end }: Span,
  opened: RegExpExecArray | undefined,
  next: RegExpExecArray | undefined,
  found: Span[],
): void {
  const closed = next?.[1] === 'END' ? next : undefined;
  const reach = Math.min(end, start + LONGEST);
  const add = (runs: Span[]): void => addWithLastLines(text, runs, found);
  if (isPrivate(opened)) {
    add([{ start, end: start }, ...keyRuns(text, start, reach)]);
  }
  if (closed && isPrivate(closed)) {
    add(keyRuns(text, Math.max(start, end - LONGEST), end));
    const last = matchAt(BEFORE_END, text, end)?.[1];
    const at = last ? text.lastIndexOf(last, end) : -1;
    if (last && at >= start && looksLikeLastLine(last)) {
      found.push({ start: at, end: at + last.length });
    }
  }
  // The lines of a certificate look the same as a key's, but its markers tell them apart.
  const isPublic = opened && !isPrivate(opened);
  if (!isPublic) add(bareRuns(text, start, end));
  else if (!closed) add(bareRuns(text, reach, end));
}

function keyRuns(text: string, from: number, to: number): Span[] {
  return runsOf(LONG_RUN, text, from, to).filter(({ start, end }) => {
    return WIDTHS.has(end - start) || hasRandomCase(text.slice(start, end));
  });
}

/** With no marker in sight: a key on one line, or base64 that fills a line of a key's width. */
function bareRuns(text: string, from: number, to: number): Span[] {
  let certificateEnd = -Infinity;
  return runsOf(BARE_RUN, text, firstBareRun(text, from, to), to).filter(({ start, end }) => {
    const run = text.slice(start, end);
    if (KEY_START.test(run) || isEncodedKeyFile(run)) return true;
    // XML holds a certificate without markers.
    if (CERTIFICATE_START.test(run) || start - certificateEnd <= 2) {
      certificateEnd = end;
      return false;
    }
    if (!WIDTHS.has(run.length) || !/^(?:[\r\n]|$)/.test(text.slice(end, end + 1))) return false;
    return AFTER_PREFIX.test(textBefore(text, start, 12)) && hasRandomCase(run);
  });
}

/** Most text has none. Looking back from where one would end skips most of its characters. */
function firstBareRun(text: string, from: number, to: number): number {
  for (let start = from; start + 64 <= to;) {
    let at = start + 63;
    while (at >= start && IS_BASE64[text.charCodeAt(at)]) at--;
    if (at < start) return start;
    start = at + 1;
  }
  return to;
}

/** Kubernetes keeps a whole PEM file in base64. */
function isEncodedKeyFile(run: string): boolean {
  return run.startsWith('LS0tLS1CRUdJTi') && atob(run.slice(0, 60)).includes('PRIVATE');
}

function runsOf(pattern: RegExp, text: string, from: number, to: number): Span[] {
  return Array.from(matches(pattern, text.slice(from, to)), (run) => {
    const hasDiffSign = run[0].startsWith('+') && WIDTHS.has(run[0].length - 1);
    return { start: from + run.index + Number(hasDiffSign), end: from + endOf(run) };
  });
}

/** A key's last line is too short to be known alone, so it is known by the line before it. */
function addWithLastLines(text: string, runs: Span[], found: Span[]): void {
  for (const [index, run] of runs.entries()) {
    if (run.end > run.start) found.push(run);
    const limit = runs[index + 1]?.start ?? Infinity;
    let line = matchAt(nextLine(), text, run.end);
    while (line?.[1] && endOf(line) <= limit) {
      if (!looksLikeLastLine(line[1]) && !matchAt(END_FOLLOWS, text, endOf(line))) break;
      found.push(lastPart(line, line[1]));
      line = matchAt(nextLine(), text, endOf(line));
    }
  }
}

function looksLikeLastLine(line: string): boolean {
  return line.endsWith('=') || (line.length >= 8 && hasRandomCase(line));
}
