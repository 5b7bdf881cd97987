import { hash } from 'node:crypto';
import { anyOf } from '../../regexps.ts';
import { findLabelled } from './labels.ts';
import { holdsMask, MASK_LENGTH } from './masks.ts';
import { findPrivateKeys } from './private-keys.ts';
import { joinSpans, replaceSpans, type Span } from './spans.ts';
import { MaskedStream, type Masker } from './stream.ts';
import { findTokens } from './tokens.ts';
import { findInUrls } from './urls.ts';

/** What stands in for a local server's key, such as `ollama` or `EMPTY`, is in other text too. */
const STAND_IN = anyOf(
  [
    /^(?:.{0,5}|[a-z]{0,7}|lm-studio|[.…*x]+)$/,
    /^(?:sk-)?no[nt]?[-_]?(?:key[-_]?)?(?:needed|required)$/,
  ],
  'i',
);

/** Finds secrets in text, and puts a mask such as `[secret:1a2b3c4d]` in the place of each. */
export class Secrets implements Masker {
  readonly #salt: string;
  readonly #held: Set<string>;

  /** The salt is private and stable: a mask outlives a restart, and gives no weak password away. */
  constructor(salt: string, held = new Set<string>()) {
    this.#salt = salt;
    this.#held = held;
  }

  /** The same secrets under other masks, so that no user can test guesses against another's. */
  of(owner: string): Secrets {
    return new Secrets(hash('sha256', JSON.stringify([this.#salt, owner])), this.#held);
  }

  /** From now on the value is masked wherever it appears, also as JSON or a URL would spell it. */
  hold(value: string): void {
    for (const line of value.split(/[\r\n]/).map((each) => each.trim().toWellFormed())) {
      if (STAND_IN.test(line)) continue;
      this.#held.add(line).add(JSON.stringify(line).slice(1, -1)).add(encodeURIComponent(line));
    }
  }

  /** Keeps every line break, and leaves masked text as it is. */
  mask(text: string): string {
    return replaceSpans(text, this.find(text), (value) => this.maskOf(value));
  }

  stream(emit: (masked: string) => void): MaskedStream {
    return new MaskedStream(this, emit);
  }

  /** In order, and none overlaps another. */
  find(text: string): Span[] {
    const found: Span[] = [];
    findTokens(text, found);
    findPrivateKeys(text, found);
    findInUrls(text, found);
    findLabelled(text, found);
    for (const value of this.#held) {
      for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + value.length)) {
        const end = at + value.length;
        const isInMask = holdsMask(text.slice(Math.max(0, end - MASK_LENGTH), at + MASK_LENGTH));
        if (!isInMask) found.push({ start: at, end });
      }
    }
    return joinSpans(found);
  }

  maskOf(value: string): string {
    return `[secret:${hash('sha256', `${this.#salt}\0${value}`).slice(0, 8)}]`;
  }

  heldStart(text: string): number {
    let longest = 0;
    for (const value of this.#held) {
      let length = Math.min(value.length - 1, text.length);
      while (length > longest && !text.endsWith(value.slice(0, length))) length--;
      longest = Math.max(longest, length);
    }
    return longest;
  }
}
