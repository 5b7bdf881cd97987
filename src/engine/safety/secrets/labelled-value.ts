// Reads the value that follows a secret's name.
import { anyOf, onUse } from '../../regexps.ts';
import { isCode, isEnvName, isSentence, looksLikePassword, namesASecret } from './code.ts';
import { linkAt } from './links.ts';
import { listAt } from './lists.ts';
import { isChinese, type Name } from './names.ts';
import { endOf, LONGEST, matchAt, type Span, textBefore } from './spans.ts';
import { isPlaceholder, looksGenerated } from './values.ts';

/** From a name in XML up to the content that it names. */
const upToContent = onUse(() =>
  anyOf(
    [
      /(?<=<[\w:.-]{1,120})(?: [^<>\r\n]{0,80})?>/, // <password>
      /(?<= (?:name|key)="[\w.-]{1,120})">(?:\s{0,80}<value>)?/, // <entry key="password">
      /<\/(?:name|key)>\s{0,80}<(?:value|string)>/, // <key>password</key><string>
    ],
    'y',
  ),
);
const CONTENT = /(?:<!\[CDATA\[)?(?=([^\s<]{1,4096}?)(?:\]\]>)?<\/)/y;
const CONTENT_LINE = /\r?\n[ \t]{0,80}(?=([^\s<]{1,4096})\r?\n)/y;
const OPENING_QUOTE = /[bru@$]?("""|'''|\\{0,3}["'`])|[“「]|(?<=;\w{1,8}=)\{/y;
const CLOSING_QUOTES: Record<string, string> = { '“': '”', '「': '」', '{': '}' };
/** A quote that this follows ends a string, as in `"password: " + x`. */
const AFTER_STRING = /^(?:\s|[,;)+.][;,)]{0,3}(?:[\s"']|\$\w+[\s;,.)]|$))/;
/** A name that follows this is set to nothing, as in `a ? "password" : "text"`. */
const IN_TERNARY = /\? \\?["']$/;

/** Where an unquoted value ends: always, at the next pair of a list, and in Chinese prose. */
const VALUE_END = anyOf(
  [
    /[^!-~\xa1-\uffff]|[\s`，。；、（）]|\\[nr]|\\"(?!\w)|<\/|$/,
    // A quote, unless it is one sign of a password that ends its line.
    /(?:'|(?<!\\)")(?!\w[^\s"']{0,64}(?:[\r\n]|$))/,
  ],
  'g',
);
const PAIR_END = new RegExp(`${VALUE_END.source}|[;&,] ?[A-Za-z][\\w ]{0,30}=|&amp;`, 'g');
const ASCII_END = /[^!-~]|["'`]|\\[nr"]|$/g;
/** In an address that is itself a parameter, as in `?next=%2F%3Ftoken%3Dx`. */
const ENCODED = /%3D(?=((?:[\w.~+-]|%(?!2[026])){1,4096}))/iy;

/** How a name counts when its link is loose. */
const STRICTER = { password: 'doubtful', doubtful: 'key', token: 'key', key: 'key' } as const;

export interface Value extends Span {
  isSecret: boolean;
}

export function readValue(text: string, name: Name): Value | undefined {
  const element = matchAt(upToContent(), text, name.end);
  if (element) return contentAt(text, name, endOf(element));

  const encoded = matchAt(ENCODED, text, name.end);
  if (encoded) return judged(name, endOf(encoded), encoded[1]!);

  const link = linkAt(text, name.end);
  if (!link) return undefined;
  const proven = link.isFirm ? name : { ...name, kind: STRICTER[name.kind] };
  const quote = matchAt(OPENING_QUOTE, text, link.end);
  if (!quote) return unquoted(text, proven, link.text, link.end);

  const start = endOf(quote);
  if (AFTER_STRING.test(text.slice(start, start + 24))) return undefined;
  if (IN_TERNARY.test(textBefore(text, name.start, 4))) return undefined;
  return judged(proven, start, quoted(text, start, quote[1] ?? CLOSING_QUOTES[quote[0]] ?? ''));
}

/** A list under such a name more often holds the names of secrets, so each item needs more proof. */
export function readList(text: string, name: Name): Value[] {
  const link = linkAt(text, name.end);
  if (!link?.isFirm) return [];
  const proven = { ...name, kind: STRICTER[name.kind] };
  return listAt(text, link.end).map(({ start, end }) =>
    judged(proven, start, text.slice(start, end)),
  );
}

function contentAt(text: string, name: Name, at: number): Value | undefined {
  const content = matchAt(CONTENT, text, at) ?? matchAt(CONTENT_LINE, text, at);
  return content?.[1] ? judged(name, endOf(content), content[1]) : undefined;
}

/** Up to the closing quote, or to the end of a line that was cut short. */
function quoted(text: string, start: number, quote: string): string {
  const endsLine = (at: number): boolean => '\r\n'.includes(text.charAt(at));
  let end = start;
  while (end < start + LONGEST && !endsLine(end)) {
    // YAML and SQL write a quote inside a string twice.
    const isDoubled = quote === "'" && end > start && text.startsWith("''", end);
    if (!isDoubled && text.startsWith(quote, end)) break;
    end += isDoubled || (text[end] === '\\' && !endsLine(end + 1)) ? 2 : 1;
  }
  return text.slice(start, end);
}

function unquoted(text: string, name: Name, link: string, start: number): Value | undefined {
  const before = textBefore(text, name.start, 8);
  const inChinese = isChinese(name.text);
  const stop = inChinese ? ASCII_END : endAfter(name, before);
  let end = matchAt(stop, text, start)?.index ?? start;
  while (end > start && ',;)]}\\'.includes(text.charAt(end - 1))) end--;

  const value = text.slice(start, end);
  const after = text.slice(end, end + 40);
  const isOther = !inChinese && isCode({ before, name: name.text, link, value, after });
  return isOther ? { start, end, isSecret: false } : judged(name, start, value);
}

/** A variable of an env file stands alone. Any other name may be one pair of a list. */
function endAfter(name: Name, before: string): RegExp {
  return isEnvName(name.text) && !/[;?&,]$/.test(before) ? VALUE_END : PAIR_END;
}

function judged(name: Name, start: number, value: string): Value {
  return { start, end: start + value.length, isSecret: isSecret(name, value) };
}

function isSecret({ kind, text: name }: Name, value: string): boolean {
  if (isPlaceholder(value) || value.startsWith('-----')) return false;
  if (kind === 'key') return value.length >= 16 && looksGenerated(value) && !/^\d+$/.test(value);
  if (kind === 'doubtful') return looksLikePassword(value);
  if (looksGenerated(value)) return true;
  if (namesASecret(value)) return isEnvName(name) && /^[a-z]+(?:[-_][a-z]+){2,}$/.test(value);
  if (value.toLowerCase() === name.toLowerCase()) return false;
  // Such as `user:password`.
  if (/_auth$/i.test(name)) return looksLikePassword(value);
  if (kind === 'token') return isEnvName(name) && /^(?![A-Z_]+$)[A-Za-z\d]{8,}$/.test(value);
  // A form's label or message is no password, in any language.
  if (/\s/.test(value)) return !isSentence(value);
  return !/[^!-~]/.test(value) || /\d{3}/.test(value);
}
