// What a line of a log shows on its face: trouble, and a time.
import { anyOf, inSequence } from '../../regexps.ts';

const ERROR_WORD = inSequence([
  /(?:error|exception|fail(?:ed|ure|ing)?)s?\b/,
  // Not in `0 errors`, nor in a path or the name of a package.
  /(?<!(?:\b(?:0|no|without) |[/_.-])[a-z]+)(?![/_-]|\.\w)/,
  // Not in `failed=0` or `"error": null`.
  /(?!"?\s?[:=]\s?(?:0\b|null|nil|none|false|""|\[\]))/,
]);

const ERROR = anyOf(
  [
    ERROR_WORD,
    /\b(?:fatal|panic(?:ked)?|crit(?:ical)?|emerg|severe|err(?=[!\]: ]))\b/,
    /\b(?:segfault|sig(?:segv|abrt|kill))\b/,
    /\b(?:denied|refused|timed out|cannot|can't|could not|unable to|not ok|aborted)/,
    /\b(?:out of memory|oom-?kill|no space left|no such file|segmentation fault|core dumped)/,
    /\b(?:deadlock|corrupt|exit(?:ed with)? (?:code|status):? [1-9])/,
    // The numeric levels of pino and bunyan, and the prefixes of glog and apt.
    /"level":[56]0\b|^[EF]\d{4} |^E: /,
    /错误|錯誤|失败|失敗|异常|異常|致命|严重|崩溃|超时|拒绝|无法|溢出|死锁|损坏|[✗✖×] /,
  ],
  'i',
);

const HTTP_STATUS = /(?:HTTP\/[\d.]+" |[sS]tatus(?:_?[cC]ode)?"?[:=] ?"?)([1-5]\d\d)\b/;

/** The one number that sets lines apart. Zero if there is none. */
export function httpStatusOf(text: string): number {
  return Number(HTTP_STATUS.exec(text)?.[1] ?? 0);
}

/** The name of a test that passed may well speak of errors. */
const PASSED = /^\s*(?:[✓✔√]|ok |(?:--- )?PASS\b)|\.\.\. ok$| PASSED\b/;

export function isError(text: string): boolean {
  return ERROR.test(text) && !PASSED.test(text);
}

export function isWarning(text: string): boolean {
  return /\bwarn|"level":40\b|^W\d{4} |警告|告警/i.test(text);
}

const CLOCK = /\d\d?:\d\d:\d\d(?:[.,]\d+)?(?:Z| ?[+-]\d\d:?\d\d)?/.source;
const DATE = anyOf([
  /\d{4}[-/]\d\d[-/]\d\d[T ]{1,2}/,
  /\d{4}年\d\d?月\d\d?日 ?/,
  /\d\d\/[A-Z][a-z]{2}\/\d{4}:/,
  /\b[A-Z][a-z]{2} [ \d]\d /,
]).source;
const TIME = new RegExp(`(?:${DATE})${CLOCK}|^\\[?${CLOCK}`);
const LEADING_TIME = new RegExp(`^\\[?(?:${DATE})?${CLOCK}\\]? +`);
const EPOCH = /"(?:time|ts|timestamp)": ?(1\d{9})/;
const TIME_WITHIN = 200;

export function timeOf(text: string): string | undefined {
  const start = text.slice(0, TIME_WITHIN);
  const seconds = EPOCH.exec(start)?.[1];
  if (seconds) return new Date(Number(seconds) * 1000).toISOString().replace('.000', '');
  return TIME.exec(start)?.[0].replace('[', '');
}

export function withoutTime(text: string): string {
  return text.replace(LEADING_TIME, '');
}
