// Secrets that are known by the name in front of them, in config, code, headers and command lines.
import { endOf, lastPart, matchAt, matches, type Span } from './spans.ts';
import { type Name, readValue, type Value } from './labelled-value.ts';
import { isPlaceholder } from './values.ts';

/** Kept small, since all text goes through it. The other patterns run only where it matches. */
export const CLUE =
  /pass|pwd|secret|token|key|auth|credential|cookie|bearer|sig|psk|identified|mysql|mariadb|redis-cli|curl|密码|密碼|口令|密钥|秘钥|令牌/gi;

const SEARCHED_AGAIN = 200;
const NAME_START = /(?<=([\w.-]{0,80}))/y;
const NAME_END = /[\w-]{0,40}/y;
/** Most clues are words in code or prose, and end here. */
const MAY_HAVE_VALUE = /[\w-]{0,40}(?![\w-])[ \t:=>"'`\\\]*：是为為\r\n]/y;

/** Names are tested in `snake_case`, without an ending such as `_prod` or `2`. */
const ENDING =
  /(?:_?\d{1,4}|_(?:prod|production|dev|test|staging|old|new|value|base|b64|base64|data))$/;
const PASSWORD_NAME =
  /(?:pass(?:word|wd|phrase|_phrase|code)|pwd|secret|secret_?key|psk|(?:^|_|require|store|key|db|ssh)pass|masterauth)$/;
const TOKEN_NAME =
  /(?:token|(?:api|access|app|auth|private|signing|encryption|master|license|account|client|shared|subscription)_?key|credentials?|(?:^|_)auth)$/;
const NO_SECRET_NAME = /(?:page|next|continuation|cancel|sync|public_?key)_?token$/;

/** Forms that no name and value describe. Each pattern starts at its clue, and ends in the secret. */
const PHRASES: Record<string, RegExp> = {
  auth: /authorization\\?["']?\]?[ \t]{0,8}[:=, ][ \t]{0,8}\\?["'`]?(?:basic|bearer|token|digest|negotiate|ntlm|apikey|bot) ([\w.~+/=:-]{6,})/iy,
  bearer: /bearer ((?=[a-z._-]{0,40}\d)[\w.~+/=-]{16,})/iy,
  cookie: /cookie\\?["']?: \\?["']?(?=[\w.-]{1,80}=[^\s"']{2})([^\r\n"'`\\]{1,4096})/iy,
  sig: /(?<=[?&;](?:x-amz-|x-goog-)?)sig(?:nature)?=([\w%+/=-]{20,})/iy,
  identified: /identified (?:with \w{1,40} )?by (?:password )?["']([^\r\n"']{1,256})/iy,
  mysql: /mysql\w{0,8} (?:[^\r\n|;&]{0,200}? )?-p["']?([^\s"'`]{1,256})/y,
  mariadb: /mariadb[\w-]{0,8} (?:[^\r\n|;&]{0,200}? )?-p["']?([^\s"'`]{1,256})/y,
  'redis-cli': /redis-cli (?:[^\r\n|;&]{0,200}? )?-a ["']?([^\s"'`]{1,256})/y,
  curl: /curl (?:[^\r\n|;]{0,200}? )?(?:-u ?|--user[ =])["']?[^\s:]{0,80}:([^\s"'`]{1,256})/y,
  pass: /(?<=ssh)pass -p ?["']?([^\s"'`]{1,256})/y,
};

export function findLabelled(text: string, found: Span[]): void {
  let searched = 0;
  for (const clue of matches(CLUE, text)) {
    if (clue.index < searched || !matchAt(MAY_HAVE_VALUE, text, endOf(clue))) continue;
    const value = inPhrase(text, clue) ?? afterName(text, clue);
    if (!value) continue;
    if (value.isSecret) found.push({ start: value.start, end: value.end });
    // What is no secret may hold one, but to read a long value again for each would not be linear.
    searched = value.isSecret ? value.end : value.end - SEARCHED_AGAIN;
  }
}

function inPhrase(text: string, clue: RegExpExecArray): Value | undefined {
  const phrase = PHRASES[clue[0].toLowerCase()];
  const match = phrase && matchAt(phrase, text, clue.index);
  if (!match?.[1]) return undefined;
  const isWord = phrase === PHRASES.auth && /^(?:[A-Z]?[a-z_-]+|[A-Z_]+)$/.test(match[1]);
  return { ...lastPart(match, match[1]), isSecret: !isWord && !isPlaceholder(match[1]) };
}

function afterName(text: string, clue: RegExpExecArray): Value | undefined {
  const name = nameAround(text, clue);
  return name && readValue(text, name);
}

function nameAround(text: string, clue: RegExpExecArray): Name | undefined {
  if (clue[0] > '\x7f') {
    return { text: clue[0], start: clue.index, end: endOf(clue), kind: 'password' };
  }
  const start = clue.index - (matchAt(NAME_START, text, clue.index)?.[1]?.length ?? 0);
  const end = endOf(matchAt(NAME_END, text, endOf(clue)) ?? clue);
  const name = text.slice(start, end);
  const kind = kindOf(name, text.charAt(start - 1));
  return kind && { text: name, start, end, kind };
}

function kindOf(name: string, before: string): Name['kind'] | undefined {
  // The word in a mask is no label, and neither is a file such as /etc/passwd.
  if ((name === 'secret' && before === '[') || (name === 'passwd' && before === '/'))
    return undefined;
  const snake = name
    .replace(/(?<=[a-z])(?=[A-Z])|[.-]/g, '_')
    .toLowerCase()
    .replace(ENDING, '');
  if (name === 'PASS' || NO_SECRET_NAME.test(snake)) return undefined;
  // Test reports count what has passed.
  if (snake === 'pass') return 'pass';
  if (PASSWORD_NAME.test(snake)) return 'password';
  if (TOKEN_NAME.test(snake) || snake.endsWith('authorization')) return 'token';
  const isKey = /^(?!.*PUBLIC)[A-Z\d_]+_KEY$/.test(name) || (name === 'key' && /[?&]/.test(before));
  return isKey ? 'key' : undefined;
}
