// The items of a list, as JSON, YAML and code write it.
import { onUse } from '../../regexps.ts';
import { endOf, matchAt, type Span } from './spans.ts';

const { raw } = String;

/** Spaces, line breaks and a few comments. */
const GAP = raw`\s{0,80}(?:(?:#|//)[^\r\n]{0,200}\r?\n\s{0,80}){0,4}`;
const QUOTED = raw`(?<quote>\\?["'])(?<quoted>\S{1,4096}?)\k<quote>(?! ?:)`;

function itemAfter(lead: string, bare: string): () => RegExp {
  return onUse(() => new RegExp(`${lead}(?:${QUOTED}|(?<bare>${bare}))`, 'y'));
}

/** A short word in brackets is more often a variable. */
const BARE_IN_BRACKETS = raw`[\w-]{16,4096}(?=\s{0,80}[,\]])`;
const firstInBrackets = itemAfter(raw`\s{0,80}\[${GAP}`, BARE_IN_BRACKETS);
const nextInBrackets = itemAfter(raw`\s{0,80},${GAP}`, BARE_IN_BRACKETS);
const afterDash = itemAfter(
  raw`${GAP}(?<=\n[ \t]{0,80})- {1,8}`,
  raw`\S{1,4096}(?=[ \t]{0,80}(?:[\r\n]|$)|[ \t]{1,80}#)`,
);

/** Of a list that starts here, up to the first item that is more than a word. */
export function listAt(text: string, at: number): Span[] {
  const inBrackets = matchAt(firstInBrackets(), text, at);
  const next = inBrackets ? nextInBrackets() : afterDash();
  const items: Span[] = [];
  for (let item = inBrackets ?? matchAt(next, text, at); item;) {
    const { quote = '', quoted, bare = '' } = item.groups!;
    const end = endOf(item) - quote.length;
    items.push({ start: end - (quoted ?? bare).length, end });
    item = matchAt(next, text, endOf(item));
  }
  return items;
}
