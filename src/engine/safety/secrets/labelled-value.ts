// Reads the value after a secret's name, and tells config from code by the way it is written.
import { endOf, matchAt, type Span, textBefore } from './spans.ts';
import { isPlaceholder, looksGenerated } from './values.ts';

export interface Name extends Span {
  text: string;
  /** A password may be any word. Lexers have tokens and maps have keys, so those need more proof. */
  kind: 'password' | 'token' | 'key';
}

/** `: `, `=`, `" => `, `: str = `, `:-` in a shell default, and their Chinese kin. */
const ASSIGNMENT =
  /(?:\\{0,3}["']\]?|\*\*)?[ \t]{0,40}(?:: ?[\w&|[\] ]{1,24} = |:-(?=\w)|=>|[:?]?=(?![=~])|:(?!:)|[是为為][:：]?|：)(?:\*\* )?[ \t]{0,40}/y;
const OTHER_LINKS = [
  // <add key="Password" value="x"/>, and a variable in Kubernetes
  /\\?["']?,?\s{1,80}(?:[^\s"']{1,200}[-:] {1,40})?\\?["']?value\\?["']?[ \t]?[:=][ \t]?/iy,
  // define('DB_PASSWORD', 'x'), and PASSWORD 'x' in SQL
  /(?<=\(["'][A-Z_]{1,80})["'], ?(?=["'])|(?<=PASSWORD|[Ww][Ii][Tt][Hh] password) (?=')/y,
  // --password x, and the config of Redis, netrc, Docker and keepalived
  /(?<=(?:\s--[\w-]{1,40}|requirepass|masterauth|auth_pass|ENV \w{1,80}|login \S{1,80}\s{1,20}password|[密口令秘].))[ \t]{1,8}(?!-)/y,
];
const ELEMENT = /(?: [^<>\r\n]{0,80})?>(?:<!\[CDATA\[)?(?=([^\s<]{1,4096}?)(?:\]\]>)?<\/)/y;
const YAML_BLOCK = /[|>][-+]?\r?\n[ \t]{1,80}(?=\S{1,4096}(?:[\r\n]|$))/y;
const QUOTE = /[bru@]?(\\{0,3}["'`])|[“「]/y;
const UNQUOTED =
  /(?:(?!\\[nr"]|<\/|[;&,] ?[\w ]{1,30}=|&amp;)[^\s"'`，。；、（）\0-\x1f]){1,16384}/y;
const ASCII = /^[!-~]*/;
const LONGEST_QUOTED = 4096;

const SECRET_WORD = /pass|pwd|secret|token|key|auth|credential/i;
const CODE_WORD =
  /^(?:str|bytes|int|number|bool|boolean|any|unknown|never|void|object|text|varchar|char|buffer|new|await|async|function|typeof|this|self|value|input|not|lambda|files|compat|ok|pass|fail|failed)$/i;

export function readValue(text: string, name: Name): Span | undefined {
  const element = text[name.start - 1] === '<' && matchAt(ELEMENT, text, name.end);
  if (element && element[1]) return judged(name, endOf(element), element[1]);

  const assignment = matchAt(ASSIGNMENT, text, name.end);
  const link = assignment ?? otherLink(text, name.end);
  if (!link) return undefined;
  const at = endOf(matchAt(YAML_BLOCK, text, endOf(link)) ?? link);
  const quote = matchAt(QUOTE, text, at);
  if (!quote) return unquoted(text, name, link[0], at);
  // In `"password: " + x` the quote ends a string, and in `a ? "password" : "text"` nothing is set.
  const opener = textBefore(text, name.start, 3);
  if (/\? ["']$/.test(opener) || /^[\s,;)+.]/.test(text.charAt(endOf(quote)))) return undefined;
  return judged(
    name,
    endOf(quote),
    quoted(text, endOf(quote), quote[1] ?? (quote[0] === '“' ? '”' : '」')),
  );
}

function otherLink(text: string, at: number): RegExpExecArray | undefined {
  for (const pattern of OTHER_LINKS) {
    const link = matchAt(pattern, text, at);
    if (link) return link;
  }
  return undefined;
}

/** Up to the closing quote, or the end of a line that was cut short. */
function quoted(text: string, start: number, quote: string): string {
  const limit = Math.min(text.length, start + LONGEST_QUOTED);
  let end = start;
  while (end < limit && !'\r\n'.includes(text.charAt(end))) {
    if (text.startsWith(quote, end)) {
      // YAML and SQL write a quote inside a string twice.
      if (!text.startsWith("''", end) || end === start) break;
      end++;
    } else if (text[end] === '\\' && !'\r\n'.includes(text.charAt(end + 1))) {
      end++;
    }
    end++;
  }
  return text.slice(start, end);
}

function judged(name: Name, start: number, value: string): Span | undefined {
  return isSecret(name, value) ? { start, end: start + value.length } : undefined;
}

function isSecret({ kind, text: name }: Name, value: string): boolean {
  if (isPlaceholder(value) || value.startsWith('-----')) return false;
  if (looksGenerated(value)) return kind !== 'key' || value.length >= 16;
  if (kind === 'key' || namesSomething(value)) return false;
  if (kind === 'token') return isVariable(name) && /^[\w-]{8,}$/.test(value) && /\d/.test(value);
  // A form's label or message is in someone's language, and has a capital or speaks of passwords.
  if (/\s/.test(value)) return /^[a-z\d][ -~]*$/.test(value) && !SECRET_WORD.test(value);
  return !/[^!-~]/.test(value) || /\d{3}/.test(value);
}

/** Such as `DB_PASSWORD`, `newPassword` or `auth.reset-password`. */
function namesSomething(value: string): boolean {
  return (
    /^[#.]?[A-Za-z_.:-]+$/.test(value) &&
    /[_.:-]|[a-z][A-Z]/.test(value) &&
    /password|passwd|pwd|token|key|^[A-Z_]+$/i.test(value) &&
    SECRET_WORD.test(value) &&
    !/^[a-z_-]*secret/.test(value)
  );
}

const isVariable = (name: string): boolean => /^-?[A-Z][A-Z\d_]+$/.test(name);

function unquoted(text: string, name: Name, link: string, start: number): Span | undefined {
  const run = matchAt(UNQUOTED, text, start)?.[0] ?? '';
  const isChinese = name.text > '\x80';
  const value = withoutClosers(isChinese ? (ASCII.exec(run)?.[0] ?? '') : run);
  const end = start + value.length;
  const place = {
    name: name.text,
    link,
    before: textBefore(text, name.start, 8),
    after: text.slice(end, end + 40),
  };
  if (isChinese ? link.trim() === '' && !/\d/.test(value) : isCode(value, place)) return undefined;
  return judged(name, start, value);
}

function withoutClosers(run: string): string {
  let end = run.length;
  while (end > 0 && ',;)]}\\'.includes(run.charAt(end - 1))) end--;
  return run.slice(0, end);
}

interface Place {
  name: string;
  link: string;
  before: string;
  after: string;
}

function isCode(value: string, { name, link, before, after }: Place): boolean {
  if (/^[[{(<!]|^[*&]\w+$|^\/[\^([\\]/.test(value) && !(link === '=' && looksGenerated(value)))
    return true;
  const isSetting =
    link === '=' && (isVariable(name) || name.startsWith('-') || /[;?&]$/.test(before));
  if (isSetting) return /^[A-Za-z_.]+[([]|^(?:process|os|this|self)\./.test(value);
  if (/^(?:this|self)\./.test(name) || /\b(?:const|let|var|val) $/.test(before)) return true;
  if (/^[-+~&*]{0,2}[A-Za-z_$][\w$]*(?:(?:\??\.|::|->)#?[\w$]+)*(?:[([<]|[!?]?$)/.test(value)) {
    return isExpression(value, { name, link, before, after });
  }
  return (
    CODE_WORD.test(value) ||
    (/^[\w$.]+(?:[,;)}]|\|\||&&|={2,3}|\?[\w$.]+:)/.test(value) && /[(){}=]/.test(value))
  );
}

/** For a value that has the shape of a name, a member or a call. */
function isExpression(value: string, { name, link, before, after }: Place): boolean {
  if (/[([<]/.test(value))
    return !looksGenerated(value) || /^[A-Za-z_.]{3,}[([<]/.test(value) || /^[),;]/.test(after);
  if (/^[A-Za-z_$][\w$]*(?:(?:\??\.|::|->)#?[A-Za-z_$]+\d{0,2})+[!?]?$/.test(value))
    return !looksGenerated(value);
  if (
    /\d/.test(value) &&
    !/^(?:[a-z]?\d|[uif]\d+|u?int\d+|Uint8Array|\w*[Bb]ase64\w*)$/.test(value)
  )
    return false;
  if (value.length < 4 || /\d/.test(value) || CODE_WORD.test(value)) return true;
  const endsLine = /^(?:[ \t]*(?:[\r\n]|$)|[ \t]+#|\\n|["']|;[\w ]+=|&\w+=)/.test(after);
  if (link === '=') return /^[,)}]|^;(?![\w ]+=|["'])/.test(after);
  if (link.trim() === '') return !endsLine && !/^ -/.test(after);
  const isIndented = /(?: {2}|\t)$/.test(before);
  return (
    !endsLine ||
    (link.includes('=') && isIndented) ||
    (/^[A-Z][a-z]+(?:Str|Type|Ref)$/.test(value) && !isVariable(name))
  );
}
