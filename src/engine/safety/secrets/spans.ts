/** No secret is taken to be longer, which keeps time linear and a stream's memory flat. */
export const LONGEST = 16_384;

/** Where a secret lies in a text. It never holds a line break. */
export interface Span {
  start: number;
  end: number;
}

/** Like `matchAll`, which would copy the pattern on each call. It must match no empty text. */
export function* matches(pattern: RegExp, text: string): Generator<RegExpExecArray> {
  for (let match = matchAt(pattern, text, 0); match;) {
    yield match;
    match = matchAt(pattern, text, endOf(match));
  }
}

/** For a sticky or global pattern. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

export function endOf(match: RegExpExecArray): number {
  return match.index + match[0].length;
}

/** The span of a match's last characters. */
export function lastPart(match: RegExpExecArray, part: string): Span {
  return { start: endOf(match) - part.length, end: endOf(match) };
}

export function textBefore(text: string, at: number, length: number): string {
  return text.slice(Math.max(0, at - length), at);
}

/** In order, with those that overlap made one. */
export function joinSpans(spans: Span[]): Span[] {
  const joined: Span[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    const last = joined.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else joined.push(span);
  }
  return joined;
}

export function replaceSpans(text: string, spans: Span[], by: (value: string) => string): string {
  let replaced = '';
  let copied = 0;
  for (const { start, end } of spans) {
    replaced += text.slice(copied, start) + by(text.slice(start, end));
    copied = end;
  }
  return replaced + text.slice(copied);
}
