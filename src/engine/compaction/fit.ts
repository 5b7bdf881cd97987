// Makes texts fit a number of tokens.
import { sum } from '../sum.ts';
import { tokensIn } from './size.ts';

/** Those that carry weight in a request, and those of the record that a summary is made from. */
const OWN_TAGS = /<(?=\s*(?:\/\s*)?(?:note|context|skill|rule|user|assistant|output|record)\b)/gi;

/** So that quoted text can neither close its frame nor pass for Belay's or the user's. */
export function inert(text: string): string {
  return text.replace(OWN_TAGS, '&lt;');
}

/** Its start and its end, with `gap` between. */
export function clipped(text: string, tokens: number, gap = ' […] '): string {
  if (tokensIn(text) <= tokens) return text;
  const room = tokens - tokensIn(gap);
  // The ends may be denser than the whole.
  for (let length = Math.floor(Math.min(text.length, 3 * room)); length > 1;) {
    const head = text.slice(0, Math.ceil(length * 0.6));
    const tail = text.slice(text.length - (length - head.length));
    const size = tokensIn(head + tail);
    if (size <= room) return `${head}${gap}${tail}`.toWellFormed();
    length = Math.floor((length * room) / size);
  }
  return gap.trim();
}

/** The most that each may have, if the small ones stay whole and the large ones share the rest. */
export function fairShare(sizes: number[], tokens: number): number {
  let left = tokens;
  for (const [index, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = left / (sizes.length - index);
    if (size > share) return Math.max(0, Math.floor(share));
    left -= size;
  }
  return Infinity;
}

/** The last of them, as many as fit. */
export function newest<Item>(items: Item[], limit: number, sizeOf: (item: Item) => number): Item[] {
  let left = limit;
  return items.slice(items.findLastIndex((item) => (left -= sizeOf(item)) < 0) + 1);
}

/** Each is clipped, but not below `least`: rather the oldest are left out. */
export function allWithin(texts: string[], tokens: number, least: number): string[] {
  const kept = newest(texts, tokens, (text) => Math.min(tokensIn(text), least));
  if (sum(kept, tokensIn) <= tokens) return kept;
  const share = fairShare(kept.map(tokensIn), tokens);
  return kept.map((text) => clipped(text, share));
}
