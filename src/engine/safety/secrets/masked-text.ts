import { MASK_LENGTH, MASKS } from './masks.ts';
import type { Secrets } from './secrets.ts';
import { replaceSpans, type Span, textBefore } from './spans.ts';

/** A mask, or what is left of one that was copied badly. */
const MASK_LIKE = /\[secret:[0-9a-f]{4,12}\]?|secret:[0-9a-f]{8}\]/gi;

/** A file's text as the model sees it, and the way back from the model's version to a real one. */
export class MaskedText {
  readonly text: string;
  readonly #raw: string;
  readonly #secrets: Secrets;
  /** The real value of each mask. */
  readonly #values = new Map<string, string>();
  /** To mask a value that is a part of another first would leave the rest of that one open. */
  readonly #longestFirst: [mask: string, value: string][];

  constructor(raw: string, secrets: Secrets) {
    this.#raw = raw;
    this.#secrets = secrets;
    const spans = secrets.find(raw);
    const literal = new Set(spans.length > 0 ? raw.match(MASKS) : []);
    this.text = replaceSpans(raw, spans, (value) => {
      let mask = secrets.maskOf(value);
      // Within one file, a mask must mean one thing.
      while (literal.has(mask) || (this.#values.get(mask) ?? value) !== value) {
        mask = secrets.maskOf(mask + value);
      }
      this.#values.set(mask, value);
      return mask;
    });
    this.#longestFirst = [...this.#values].sort(([, one], [, other]) => other.length - one.length);
  }

  /** Whether this place in a version of the text lies inside a mask, which must stay whole. */
  splitsMask(version: string, at: number): boolean {
    if (this.#values.size === 0) return false;
    const before = textBefore(version, at, MASK_LENGTH - 1);
    const bracket = before.lastIndexOf('[');
    const start = at - before.length + bracket;
    return bracket >= 0 && this.#values.has(version.slice(start, start + MASK_LENGTH));
  }

  /** Puts the real values back. Throws advice rather than write a mask or lay a value open. */
  restore(version: string): string {
    this.#refuseStrangers(version);
    if (this.#values.size === 0) return version;
    // A search shows a line without its neighbours, so a new line must mask its values alone.
    const old = new Set(linesWithMasks(this.text));
    for (const line of linesWithMasks(version)) if (!old.has(line)) this.#unmask(line);
    return this.#unmask(version);
  }

  /** Masks this file's values in words about it, such as a compiler's, where no name marks them. */
  conceal(words: string): string {
    let concealed = words;
    for (const [mask, value] of this.#longestFirst) {
      if (!concealed.includes(value) || this.text.includes(value)) continue;
      concealed = concealed.replaceAll(value, mask);
    }
    return concealed;
  }

  #refuseStrangers(version: string): void {
    const unknown = version.match(MASK_LIKE)?.filter((mask) => !this.#values.has(mask));
    if (!unknown?.length) return;
    const literal = new Set(this.#raw.match(MASK_LIKE));
    const stranger = unknown.find((mask) => !literal.has(mask));
    if (!stranger) return;
    throw new Error(
      `Nothing was written. ${stranger} is a mask, and stands for no value in this file as it is ` +
        'now. Copy masks whole from the file. For a secret from elsewhere, refer to an ' +
        'environment variable, or leave a blank and ask the user to fill it in.',
    );
  }

  #unmask(version: string): string {
    const places: Span[] = [];
    let growth = 0;
    const raw = version.replace(MASKS, (mask, at: number) => {
      const value = this.#values.get(mask);
      if (value === undefined) return mask;
      places.push({ start: at + growth, end: at + growth + value.length });
      growth += value.length - mask.length;
      return value;
    });
    if (covers(this.#secrets.find(raw), places)) return raw;
    throw new Error(
      'Nothing was written. After this edit a masked value would no longer be known as a secret. ' +
        'Keep it whole, beside a name such as "password" and quoted as it is, or ask the user.',
    );
  }
}

function linesWithMasks(text: string): string[] {
  const lines = text.split(/[\r\n]/).filter((line) => line.includes('[secret:'));
  return lines.map((line) => line.trim());
}

/** Both lists are in order. */
function covers(spans: Span[], places: Span[]): boolean {
  let index = 0;
  return places.every(({ start, end }) => {
    while ((spans[index]?.end ?? Infinity) < end) index++;
    return (spans[index]?.start ?? Infinity) <= start;
  });
}
