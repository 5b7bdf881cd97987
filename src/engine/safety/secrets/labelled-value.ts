// Reads the value that follows a secret's name.
import { isCode, isEnvName, isSentence, namesASecret } from './code.ts';
import { endOf, matchAt, type Span, textBefore } from './spans.ts';
import { isPlaceholder, looksGenerated } from './values.ts';

export interface Name extends Span {
  text: string;
  /** A password may be any word. Lexers have tokens and maps have keys, so those need more proof. */
  kind: 'password' | 'pass' | 'token' | 'key';
}

/** What may join a name to its value. The first that matches counts. */
const LINKS = [
  // `: `, `=`, `" => `, `: str = `, `:-` in a shell default, and their Chinese kin
  /(?:\\{0,3}["']\]?|\*\*)?[ \t]{0,40}(?:: ?[\w&|[\] ]{1,24} = |:-(?=\w)|=>|[:?]?=(?![=~])|:(?!:)|[是为為][:：]?|：)(?:\*\* )?[ \t]{0,40}/y,
  // <add key="Password" value="x"/>, and a variable in Kubernetes
  /\\?["']?,?\s{1,80}(?:[^\s"']{1,200}[-:] {1,40})?\\?["']?[Vv]alue\\?["']? ?[:=] ?/y,
  // define('DB_PASSWORD', 'x'), and PASSWORD 'x' in SQL
  /(?<=\(["'][A-Z_]{1,80})["'], ?(?=["'])|(?<=PASSWORD|(?:with|WITH) password) (?=')/y,
  // --password x, and the config of Redis, keepalived, Docker and netrc
  /(?<=\s--[\w-]{1,40}|requirepass|masterauth|auth_pass|ENV \w{1,80}|login \S{1,80}\s{1,20}password|[密口令秘].)[ \t]{1,8}(?!-)/y,
];
const ELEMENT =
  /(?<=<[\w:.-]{1,120})(?: [^<>\r\n]{0,80})?>(?:<!\[CDATA\[)?(?=([^\s<]+?)(?:\]\]>)?<\/)/y;
const YAML_BLOCK = /[|>][-+]?\r?\n[ \t]{1,80}(?=\S+(?:[\r\n]|$))/y;
const OPENING_QUOTE = /[bru@]?(\\{0,3}["'`])|[“「]/y;
const CLOSING_QUOTES: Record<string, string> = { '“': '”', '「': '」' };
const LONGEST_QUOTED = 4096;

/** Where an unquoted value ends: always, at the next pair of a list, and in Chinese prose. */
const VALUE_END = /[\s"'`，。；、（）\p{Cc}]|\\[nr"]|<\/|$/gu;
const PAIR_END = /[\s"'`，。；、（）\p{Cc}]|\\[nr"]|<\/|[;&,] ?[A-Za-z][\w ]{0,30}=|&amp;|$/gu;
const ASCII_END = /[^!-~]|["'`]|\\[nr"]|$/g;

export interface Value extends Span {
  isSecret: boolean;
}

export function readValue(text: string, name: Name): Value | undefined {
  const element = matchAt(ELEMENT, text, name.end);
  if (element?.[1]) return judged(name, endOf(element), element[1]);

  const link = linkAt(text, name.end);
  if (!link) return undefined;
  const at = endOf(matchAt(YAML_BLOCK, text, endOf(link)) ?? link);
  const quote = matchAt(OPENING_QUOTE, text, at);
  if (!quote) return unquoted(text, name, link[0], at);

  const start = endOf(quote);
  // In `"password: " + x` the quote ends a string, and `a ? "password" : "text"` sets nothing.
  if (/^(?:\s|[,;)+.][\s"'$)])/.test(text.slice(start, start + 2))) return undefined;
  if (/\? \\?["']$/.test(textBefore(text, name.start, 4))) return undefined;
  return judged(name, start, quoted(text, start, quote[1] ?? CLOSING_QUOTES[quote[0]] ?? ''));
}

function linkAt(text: string, at: number): RegExpExecArray | undefined {
  for (const pattern of LINKS) {
    const link = matchAt(pattern, text, at);
    if (link) return link;
  }
  return undefined;
}

/** Up to the closing quote, or to the end of a line that was cut short. */
function quoted(text: string, start: number, quote: string): string {
  const endsLine = (at: number): boolean => '\r\n'.includes(text.charAt(at));
  let end = start;
  while (end < start + LONGEST_QUOTED && !endsLine(end)) {
    // YAML and SQL write a quote inside a string twice.
    const isDoubled = quote === "'" && end > start && text.startsWith("''", end);
    if (!isDoubled && text.startsWith(quote, end)) break;
    end += isDoubled || (text[end] === '\\' && !endsLine(end + 1)) ? 2 : 1;
  }
  return text.slice(start, end);
}

function unquoted(text: string, name: Name, link: string, start: number): Value | undefined {
  const before = textBefore(text, name.start, 8);
  const isChinese = name.text > '\x7f';
  const standsAlone = isEnvName(name.text) && !/[;?&,]$/.test(before);
  const stop = isChinese ? ASCII_END : standsAlone ? VALUE_END : PAIR_END;
  let end = matchAt(stop, text, start)?.index ?? start;
  while (end > start && ',;)]}\\'.includes(text.charAt(end - 1))) end--;

  const value = text.slice(start, end);
  const after = text.slice(end, end + 40);
  const isOther = isChinese
    ? link.trim() === '' && !/\d/.test(value)
    : isCode({ before, name: name.text, link, value, after });
  return isOther ? { start, end, isSecret: false } : judged(name, start, value);
}

function judged(name: Name, start: number, value: string): Value {
  return { start, end: start + value.length, isSecret: isSecret(name, value) };
}

function isSecret({ kind, text: name }: Name, value: string): boolean {
  if (isPlaceholder(value) || value.startsWith('-----')) return false;
  if (kind === 'key') return value.length >= 16 && looksGenerated(value);
  if (looksGenerated(value)) return true;
  if (kind === 'pass' && /^(?:\d{1,5}|passed)$/.test(value)) return false;
  if (kind === 'token') return isEnvName(name) && /^(?![A-Z_]+$)[A-Za-z\d]{8,}$/.test(value);
  if (namesASecret(value)) return isEnvName(name) && /^[a-z]+(?:[-_][a-z]+){2,}$/.test(value);
  // A form's label or message is no password, in any language.
  if (/\s/.test(value)) return !isSentence(value);
  return !/[^!-~]/.test(value) || /\d{3}/.test(value);
}
