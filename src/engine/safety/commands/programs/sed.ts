// Reads a sed script far enough to know that it only prints.
import { anyOf } from '../../../regexps.ts';
import type { Call } from '../call.ts';
import { knownButNumbers } from '../shell/values.ts';

const GAP = /[\s;]*/y;
const LINE_ADDRESS = /[ \t]*([+~]?\d+(~\d+)?|\$)/y;
const BRACKETS = /\[\^?\]?(\[:\w+:\]|(?!\[[:.=])[^\]\n])*\]/y;
/** Harmless commands: alone, with a number, with a label, and a comment. */
const PRINTING = anyOf(
  [/[{}=dDgGhHnNpPxzF]/, /[lqQ][ \t]*\d*/, /[:btT][ \t]*[\w.-]*(?=[\s;}]|$)/, /#[^\n]*/],
  'y',
);
/** `a`, `i` and `c`. Versions differ on escapes, so the text may have none but the first. */
const TEXT = /[aic](\\\n?)?[^\\\n]*(?=\n|$)/y;
const SUBSTITUTION_FLAGS = /[gpiImM\d]*(?=[ \t]*([;\n}]|$))/y;

export function sed(call: Call): void {
  const given = call.values('-e --expression');
  const hasScript = given.length > 0 || call.has('-f --file');
  // To BSD's sed, an operand in front of every `-e` is the script.
  const trailing = new Set(call.trailing);
  const isFirstScript = !hasScript || given.every((script) => trailing.has(script));
  const scripts = [...given, ...call.operands.slice(0, isFirstScript ? 1 : 0)];
  const files = call.operands.slice(hasScript ? 0 : 1);
  call.use('read', ...files);
  if (call.has('-i -I --in-place')) call.use('write', ...files);
  const texts = scripts.map(knownButNumbers);
  if (!texts.every((text) => text !== undefined && new Script(text).onlyPrints())) {
    call.does('hides-code');
  }
}

class Script {
  readonly #text: string;
  #at = 0;

  constructor(text: string) {
    this.#text = text;
  }

  onlyPrints(): boolean {
    while (this.#take(GAP) && this.#at < this.#text.length) {
      if (!this.#address()) return false;
      if (this.#take(/[ \t]*,/y) && !this.#address()) return false;
      this.#take(/[ \t!]*/y);
      if (!this.#command()) return false;
    }
    return true;
  }

  #take(pattern: RegExp): boolean {
    pattern.lastIndex = this.#at;
    const isThere = pattern.test(this.#text);
    if (isThere) this.#at = pattern.lastIndex;
    return isThere;
  }

  /** An address can be absent. */
  #address(): boolean {
    if (this.#take(LINE_ADDRESS) || !this.#take(/[ \t]*(\\|(?=\/))/y)) return true;
    return this.#upTo(this.#text.charAt(this.#at++), true) && this.#take(/[IM]*/y);
  }

  #command(): boolean {
    if (this.#take(PRINTING) || this.#take(TEXT)) return true;
    const name = this.#text[this.#at++];
    if (name !== 's' && name !== 'y') return false;
    const delimiter = this.#text.charAt(this.#at++);
    const hasBothHalves = this.#upTo(delimiter, name === 's') && this.#upTo(delimiter, false);
    return hasBothHalves && this.#take(SUBSTITUTION_FLAGS);
  }

  #upTo(delimiter: string, isPattern: boolean): boolean {
    if (/[[\]\\\n]/.test(delimiter)) return false;
    while (this.#at < this.#text.length) {
      if (isPattern && this.#text[this.#at] === '[') {
        if (!this.#take(BRACKETS)) return false;
        continue;
      }
      const character = this.#text[this.#at++];
      if (character === delimiter) return true;
      if (character === '\\') this.#at++;
    }
    return false;
  }
}
