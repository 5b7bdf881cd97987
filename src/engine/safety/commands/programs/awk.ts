// Reads an awk program far enough to know that it only prints.
import { anyOf } from '../../../regexps.ts';
import type { Call } from '../call.ts';
import type { Effect } from '../effects.ts';
import { knownButNumbers } from '../shell/values.ts';
import { rateCode } from './interpreters.ts';

const GAP = /(?:[ \t\r]|\\\n|#[^\n]*)+/;
const STRING = /"(?:\\.|[^"\\\n])*"/;
const TOKEN = anyOf([GAP, STRING, /[\w.]+/, /\|\||\+\+|--|>=/, /[^"]/], 'sy');
/** A slash between brackets does not end a pattern. */
const BRACKETS = /\[\^?\]?(?:\[:\w+:\]|\\.|(?!\[:)[^\]\\\n])*\]/;
const REGEX = new RegExp(`/(?:${anyOf([/\\./, BRACKETS, /[^/\\[\n]/]).source})*/`, 'y');
const KEYWORD = /^(print|printf|return|case|in|else|do|exit)$/;
/** After these, versions differ on whether a slash divides or begins a pattern. */
const UNCLEAR = /^(\+\+|--|length|getline|\$|condition\))$/;
/** To gawk, such a file is a connection. */
const SOCKET = /^\/inet[46]?\//;
const OWN_OUTPUT = /^"\/dev\/std(err|out)"$/;

export function awk(call: Call): void {
  const [program, ...files] = call.operands;
  if (call.has('-f --file')) return call.use('read', ...call.operands);
  const text = knownButNumbers(program);
  const tokens = text === undefined ? undefined : tokensOf(text);
  call.does(tokens ? effectOf(tokens) : 'hides-code');
  if (program && tokens?.includes('system')) rateCode(call, program);
  // Its flags end at the program.
  const inputs = [...files, ...call.trailing].filter((file) => !/^[a-z_]\w*=/i.test(file.text));
  call.use('read', ...inputs);
  if (inputs.some((file) => SOCKET.test(file.text))) call.does('connects');
}

function isOperand(token = ''): boolean {
  return /^([\w."\])]|\/.)/.test(token) && !KEYWORD.test(token);
}

/** Undefined if it cannot be read for sure. The bracket that ends a condition is `condition)`. */
function tokensOf(text: string): string[] | undefined {
  const tokens: string[] = [];
  const opened: (string | undefined)[] = [];
  for (let at = 0; at < text.length;) {
    const last = tokens.at(-1);
    if (text[at] === '/' && UNCLEAR.test(last ?? '')) return undefined;
    const pattern = text[at] === '/' && !isOperand(last) ? REGEX : TOKEN;
    pattern.lastIndex = at;
    const [token] = pattern.exec(text) ?? [];
    if (!token) return undefined;
    at += token.length;
    if (token === '(') opened.push(last);
    const endsCondition = token === ')' && /^(if|while|for)$/.test(opened.pop() ?? '');
    if (!/^([ \t\r#]|\\\n)/.test(token)) tokens.push(endsCondition ? 'condition)' : token);
  }
  return tokens;
}

function effectOf(tokens: string[]): Effect {
  const has = (pattern: RegExp): boolean => tokens.some((token) => pattern.test(token));
  // A number ends where a name begins, so `1system` is two tokens to awk.
  if (has(/^([|@]|(\d[\w.]*|\.[\w.]*)?system)$/)) return 'hides-code';
  if (has(/^[\w.]*(ENVIRON|SYMTAB)$/)) return 'reads-secrets';
  const opensFiles =
    has(/^[\w.]*(ARGV|ARGC|extension)$/) ||
    redirects(tokens, /getline$/, '<') ||
    redirects(tokens, /printf?$/, '>');
  return opensFiles ? 'unknown-file' : 'only-reads';
}

/** Whether a statement that has `word` goes on to `sign`, outside brackets. */
function redirects(tokens: string[], word: RegExp, sign: string): boolean {
  let depth: number | undefined;
  for (const [index, token] of tokens.entries()) {
    const ends = /^[;{}]$/.test(token) || (token === '\n' && isOperand(tokens[index - 1]));
    if (word.test(token)) depth = 0;
    else if (depth === undefined || (ends && depth <= 0)) depth = undefined;
    else if (token === '(' || token === '[') depth++;
    else if (/^(\]|(condition)?\))$/.test(token)) depth--;
    else if (token === sign && depth <= 0) {
      const isOwn =
        OWN_OUTPUT.test(tokens[index + 1] ?? '') && /^[;}\n]$/.test(tokens[index + 2] ?? '');
      if (!isOwn) return true;
    }
  }
  return false;
}
