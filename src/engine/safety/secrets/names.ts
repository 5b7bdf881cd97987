// The names that people give to secrets.
import { endOf, matchAt, type Span, textBefore } from './spans.ts';

export interface Name extends Span {
  text: string;
  /**
   * A password may be any word. Under a doubtful name it must look like one. Lexers have tokens and
   * maps have keys, which need more proof still.
   */
  kind: 'password' | 'doubtful' | 'token' | 'key';
}

/** Each name below holds one of these, as the source of a pattern. */
export const NAME_CLUES =
  'pass|pw|secret|token|key|auth|credential|cookie|salt|sk(?<![a-oq-z]sk)|' +
  '密[码碼钥]|口令|[秘私]钥|令牌|授权码';

const NAME_START = /(?<=([\w.-]{0,80}))/y;
const NAME_END = /[\w-]{0,40}/y;

/** Names are tested in `snake_case`, without an ending such as `_prod` or `2`. */
const ENDING =
  /(?:_?\d{1,4}|_(?:prod|production|dev|test|staging|old|new|value|base|b64|base64|data))$/;
/** The first that matches counts. Those without a kind only look like the names of secrets. */
const KINDS: [Name['kind'] | undefined, RegExp][] = [
  [undefined, /(?:page|next|continuation|cancel|sync|public_?key)_?token$/],
  [undefined, /(?:^|_)(?:no|ask|without|first|second|single|last)_?pass(?:word|wd)?$/],
  [undefined, /(?:proxy|cgi|wsgi|grpc|memcached)_pass$/],
  ['password', /(?:pass(?:word|wd|phrase|_phrase|code)|pwd|secret|secret_?key|psk|masterauth)$/],
  ['password', /(?:_|require|store|key|db|ssh)pass$|(?:root|bind|_)pw$|passwords$/],
  // Test reports count what has passed.
  ['doubtful', /^pass$|pw$/],
  ['token', /(?:token|credentials?|(?:^|_)auth|authorization)$/],
  ['token', /(?:api|access|app|auth|private|master|license|account|client|shared)_?keys?$/],
  ['token', /(?:sign|signing|encrypt|encryption|subscription|aes|sm4|hmac|jwt|mch)_?key$/],
  ['key', /(?:^|_)(?:sk|salt|cookie|tokens|secrets)$/],
];
/** Such as `DB_PASSWORD_READONLY`. */
const QUALIFIED = /(?:PASSWORD|PASSWD|SECRET)_(?!.*(?:ID|NAME|FILE|PATH|ARN|VERSION|TYPE)$)/;
const ENV_KEY = /^(?!.*PUBLIC)[A-Z\d_]+_KEY$/;

export const isChinese = (name: string): boolean => name > '\x7f';

export function nameAround(text: string, clue: RegExpExecArray): Name | undefined {
  if (isChinese(clue[0])) {
    return { text: clue[0], start: clue.index, end: endOf(clue), kind: 'password' };
  }
  const start = clue.index - (matchAt(NAME_START, text, clue.index)?.[1]?.length ?? 0);
  const end = endOf(matchAt(NAME_END, text, endOf(clue)) ?? clue);
  const name = text.slice(start, end);
  // A test report says `PASS: name`, and a script sets `PASS=value`.
  if (name === 'PASS' && text[end] !== '=') return undefined;
  const kind = kindAfter(textBefore(text, start, 4), name);
  return kind && { text: name, start, end, kind };
}

function kindAfter(before: string, name: string): Name['kind'] | undefined {
  // The word in a mask or in `${secret:NAME}` is no label, and neither is /etc/passwd.
  if (name === 'secret' && /(?:\[|\$\{)$/.test(before)) return undefined;
  if (name === 'passwd' && before.endsWith('/')) return undefined;
  if (name === 'key') return /[?&]$|api $/i.test(before) ? 'key' : undefined;
  return kindOf(name);
}

export function kindOf(name: string): Name['kind'] | undefined {
  const snake = name
    .replace(/(?<=[a-z])(?=[A-Z])|[.-]/g, '_')
    .toLowerCase()
    .replace(ENDING, '');
  const known = KINDS.find(([, pattern]) => pattern.test(snake));
  if (known) return known[0];
  if (ENV_KEY.test(name)) return 'key';
  return QUALIFIED.test(name) ? 'doubtful' : undefined;
}
