import { hash } from 'node:crypto';
import { anyOf } from '../../regexps.ts';
import { findLabelled } from './labels.ts';
import { besideMasks } from './masks.ts';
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

/** Of a secret that is renewed, so many values stay masked. Each costs time in every search. */
const KEPT_RENEWALS = 10;

interface Held {
  spellings: Set<string>;
  /** By name, oldest first. */
  renewed: Map<string, string[]>;
}

function spellingsOf(value: string): string[] {
  const lines = value.split(/[\r\n]/).map((each) => each.trim().toWellFormed());
  return lines
    .filter((line) => !STAND_IN.test(line))
    .flatMap((line) => [line, JSON.stringify(line).slice(1, -1), encodeURIComponent(line)]);
}

/** Finds secrets in text, and puts a mask such as `[secret:1a2b3c4d]` in the place of each. */
export class Secrets implements Masker {
  readonly #salt: string;
  readonly #held: Held;

  /** The salt is private and stable: a mask outlives a restart, and gives no weak password away. */
  constructor(salt: string, held: Held = { spellings: new Set(), renewed: new Map() }) {
    this.#salt = salt;
    this.#held = held;
  }

  /** The same secrets under other masks, so that no user can test guesses against another's. */
  of(owner: string): Secrets {
    return new Secrets(hash('sha256', JSON.stringify([this.#salt, owner])), this.#held);
  }

  /** From now on the value is masked wherever it appears, also as JSON or a URL would spell it. */
  hold(value: string): void {
    for (const spelling of spellingsOf(value)) this.#held.spellings.add(spelling);
  }

  /** The same for one that is replaced again and again, such as an access token. */
  holdRenewed(name: string, value: string): void {
    const { spellings, renewed } = this.#held;
    const values = [...new Set([...(renewed.get(name) ?? []), value])];
    const outdated = values.slice(0, -KEPT_RENEWALS);
    for (const spelling of outdated.flatMap(spellingsOf)) spellings.delete(spelling);
    renewed.set(name, values.slice(-KEPT_RENEWALS));
    // Another name may still have a value that this one is done with.
    for (const each of [...renewed.values()].flat()) this.hold(each);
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
    for (const value of this.#held.spellings) {
      for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + value.length)) {
        found.push({ start: at, end: at + value.length });
      }
    }
    return joinSpans(found).flatMap((span) => besideMasks(text, span));
  }

  maskOf(value: string): string {
    return `[secret:${hash('sha256', `${this.#salt}\0${value}`).slice(0, 8)}]`;
  }

  heldStart(text: string): number {
    let longest = 0;
    for (const value of this.#held.spellings) {
      let length = Math.min(value.length - 1, text.length);
      while (length > longest && !text.endsWith(value.slice(0, length))) length--;
      longest = Math.max(longest, length);
    }
    return longest;
  }
}
