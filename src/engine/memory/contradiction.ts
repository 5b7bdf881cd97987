// Whether one fact takes the place of another. In doubt it does not: both are kept, with their
// dates.
import { hasUnspaced, stems, words } from '../ranking/terms.ts';
import { anyOf, oneOf } from './phrases.ts';

/** Of each line, one thing is true at a time. */
const RIVALS = `
npm pnpm yarn bun
pip uv poetry conda
tabs tab spaces space 制表符 空格
jest vitest mocha
maven gradle
mysql postgres postgresql mariadb sqlite mongodb oracle
nginx apache caddy
apt yum dnf apk
main master develop release trunk
red green blue yellow orange purple black white
single double 单引号 双引号
english chinese 中文 英文 英语
short brief concise long detailed 简短 简洁 详细
bash zsh fish
vim emacs nano
ubuntu debian centos rocky alpine fedora
merge rebase squash
monday tuesday wednesday thursday friday saturday sunday 周一 周二 周三 周四 周五 周六 周日`
  .trim()
  .split('\n')
  .map((line) => line.split(' '));
const CHINESE_RIVALS = new RegExp(`(${RIVALS.flat().filter(hasUnspaced).join('|')})`);

const NEGATION = new RegExp(
  `${oneOf('not, never, no longer, no, 不再, 不要, 不能, 禁止, 不, 别')}|n['’]t\\b`,
  'gi',
);
const CHANGE = anyOf(
  `now, instead, anymore, from now on, actually, moved, changed, switched
现在, 已经, 以后, 改为, 改成, 改用, 改到, 换成, 换到, 迁到, 迁移到`,
  'g',
);
/** What a fact has given up, as in "pnpm, not npm". */
const FORMER = new RegExp(
  `(?:[，,] *${oneOf('not, 不是, 而不是, 不用, 不再用, 不要用')}|${oneOf('instead of, rather than')}).*`,
  'i',
);
const VERBS = oneOf(`
is, are, has, have, use, uses, run, runs, live, lives, listen, listens, prefer, prefers
moved, changed, switched, 是, 使用, 用, 改为, 改成, 换成, 位于`);
/** What parts a subject from what is said of it. */
const LINK = new RegExp(`${VERBS}|[=：]|: |(?<!现)在`, 'i');
const SMALL = new Set(
  `the a an our we i my this is are be do does don doesn t to on in at of for with has have it
  use uses run runs listen listens live lives always please
  的 了 是 在 用 使 为 我 们 都 要 请 上 里`.split(/\s+/),
);
/** A word with a digit or a slash, or a name with dots. */
const VALUE = /[\w.:/@~-]*[\d/][\w.:/@~-]*|\w+(?:\.\w+)+/g;
/** As in "is Alice" and "是张三". */
const PROPER_NAME = /(?<=^(?:is|是) *)[A-Z][\w-]*\W*$|(?<=^是)\p{Script=Han}{2,3}。?$/u;

interface Claim {
  /** What it speaks of. Empty if that is "we", or cannot be told. */
  subject: Set<string>;
  /** The words of all of it, apart from values. */
  terms: Set<string>;
  /** By their sort: numbers, paths, names, or one line of rivals. */
  values: Map<string, Set<string>>;
  negated: boolean;
}

const isWithin = (some: Set<string>, all: Set<string>): boolean =>
  [...some].every((each) => all.has(each));
const isSame = (one: Set<string>, other: Set<string>): boolean =>
  one.size === other.size && isWithin(one, other);

function termsOf(text: string): string[] {
  return words(text)
    .flatMap((word) => (hasUnspaced(word) ? [...word] : word.toLowerCase()))
    .filter((word) => !SMALL.has(word))
    .map((word) => (hasUnspaced(word) ? word : stems(word).at(-1)!));
}

function sortOf(value: string): string {
  if (/^v?[\d.:]+[a-z]{0,3}$/.test(value)) return 'number';
  return value.includes('/') ? 'path' : 'name';
}

/** Takes the values out of what is said of a subject. `rest` is what remains. */
function valuesIn(predicate: string): { values: Claim['values']; rest: string } {
  const values: Claim['values'] = new Map();
  function take(sort: string, value: string): string {
    values.set(sort, (values.get(sort) ?? new Set()).add(value.toLowerCase().replace(/\.$/, '')));
    return ' ';
  }
  function takeRival(word: string): string {
    const singular = word.toLowerCase().replace(/days$/, 'day');
    const line = RIVALS.findIndex((rivals) => rivals.includes(singular));
    return line < 0 ? word : take(String(line), word);
  }
  const rest = predicate
    .replace(VALUE, (value) => take(sortOf(value), value))
    .split(CHINESE_RIVALS)
    .map((piece, index) => (index % 2 ? takeRival(piece) : piece.replace(/[a-z]+/gi, takeRival)))
    .join(' ')
    .replace(PROPER_NAME, (name) => take('name', name));
  return { values, rest };
}

function claimOf(fact: string): Claim {
  const text = fact.replace(FORMER, '');
  const plain = (part: string): string => part.replace(CHANGE, ' ').replace(NEGATION, ' ');
  // With no verb that we know, it is about its first two words.
  const subjectEnd = LINK.exec(text)?.index ?? /^[\w.-]+ [\w.-]+ /.exec(text)?.[0].length ?? 0;
  const subject = new Set(termsOf(plain(text.slice(0, subjectEnd))));
  const { values, rest } = valuesIn(plain(text.slice(subjectEnd)));
  return {
    subject,
    terms: new Set([...subject, ...termsOf(rest)]),
    values,
    negated: text.search(NEGATION) >= 0,
  };
}

/** Also true if it only says the same again. */
export function replaces(newer: string, older: string): boolean {
  const [now, before] = [claimOf(newer), claimOf(older)];
  const sorts = [...now.values.keys()].filter((sort) => before.values.has(sort));
  const differing = sorts.filter(
    (sort) => !isSame(now.values.get(sort)!, before.values.get(sort)!),
  );
  const isAsFull = sorts.length === before.values.size;
  // "We do not use yarn" leaves "we use pnpm" true.
  if (now.negated || before.negated) {
    return isSame(now.terms, before.terms) && isAsFull && differing.length === 0;
  }
  // Two values that differ, as in "port 80 of web-1" and "port 81 of web-2", are two facts.
  if (!isAsFull || differing.length > 1) return false;
  if (isSame(now.terms, before.terms)) return true;
  const saysSo = newer.search(CHANGE) >= 0 || FORMER.test(newer);
  const isNested = isWithin(now.terms, before.terms) || isWithin(before.terms, now.terms);
  return saysSo && differing.length === 1 && isNested && isSame(now.subject, before.subject);
}
