import type { Span } from './spans.ts';

export const MASKS = /\[secret:[0-9a-f]{8}\]/g;
export const MASK_LENGTH = '[secret:12345678]'.length;

/** The text may be JSON, which can spell any character as an escape. */
export function holdsMask(text: string): boolean {
  const plain = text.replace(/\\u00([2-7][\da-f])/gi, (_, code: string) =>
    String.fromCharCode(Number.parseInt(code, 16)),
  );
  return plain.search(MASKS) >= 0;
}

/** What of a span is no part of a mask. A mask looks much like a name and its password. */
export function besideMasks(text: string, { start, end }: Span): Span[] {
  const from = Math.max(0, start - MASK_LENGTH + 1);
  const parts: Span[] = [];
  let free = start;
  for (const { index } of text.slice(from, end + MASK_LENGTH - 1).matchAll(MASKS)) {
    parts.push({ start: free, end: from + index });
    free = from + index + MASK_LENGTH;
  }
  return [...parts, { start: free, end }].filter((part) => part.start < part.end);
}
