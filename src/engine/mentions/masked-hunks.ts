// A hunk may start in the middle of a key, and its + and - hide what a line is. So git gives each
// file whole, both versions are masked as files, and only then are the hunks cut.
import type { Secrets } from '../safety/secrets/secrets.ts';

const CONTEXT_LINES = 3;

interface Line {
  sign: string;
  text: string;
  /** How many lines of each version come before it. */
  old: number;
  next: number;
}

/** `whole` is one hunk that holds all of a file, each line led by its sign. */
export function maskedHunks(whole: string[], secrets: Secrets): string {
  const lines = numbered(whole);
  const version = (without: string): string[] => {
    const texts = lines.filter(({ sign }) => sign !== without && sign !== '\\');
    return secrets.mask(texts.map(({ text }) => text).join('\n')).split('\n');
  };
  const before = version('+');
  const after = version('-');
  const show = ({ sign, text, old, next }: Line): string => {
    if (sign === '\\') return sign + text;
    // An unchanged line may be known as a secret in one version only.
    const isOld = sign === '-' || (sign === ' ' && before[old] !== text);
    return sign + (isOld ? before[old] : after[next]);
  };
  return cut(lines)
    .flatMap((hunk) => [headerOf(hunk), ...hunk.map(show)])
    .join('\n');
}

function numbered(whole: string[]): Line[] {
  let old = 0;
  let next = 0;
  return whole.map((signed) => {
    const line = { sign: signed.charAt(0), text: signed.slice(1).replace(/\r$/, ''), old, next };
    if (isInOld(line)) old++;
    if (isInNext(line)) next++;
    return line;
  });
}

const isInOld = ({ sign }: Line): boolean => sign === ' ' || sign === '-';
const isInNext = ({ sign }: Line): boolean => sign === ' ' || sign === '+';

function cut(lines: Line[]): Line[][] {
  const ranges: { start: number; end: number }[] = [];
  for (const [index, { sign }] of lines.entries()) {
    if (sign !== '+' && sign !== '-') continue;
    const start = Math.max(0, index - CONTEXT_LINES);
    const end = index + CONTEXT_LINES + 1;
    const last = ranges.at(-1);
    if (last && start <= last.end) last.end = end;
    else ranges.push({ start, end });
  }
  return ranges.map(({ start, end }) => lines.slice(start, end));
}

function headerOf(hunk: Line[]): string {
  const span = (before = 0, { length }: Line[]): string =>
    `${length > 0 ? before + 1 : before},${length}`;
  const [first] = hunk;
  const old = span(first?.old, hunk.filter(isInOld));
  const next = span(first?.next, hunk.filter(isInNext));
  return `@@ -${old} +${next} @@`;
}
