// `find`, whose arguments are an expression.
import { anyOf } from '../../../regexps.ts';
import { list } from '../../list.ts';
import type { Call } from '../call.ts';
import { rateWiping } from '../files.ts';
import { type Found, HERE, isOpen, known, type Value } from '../shell/values.ts';
import { filesUnder } from '../targets.ts';
import { substitute } from './wrappers.ts';

const OPERATORS = list('( ) ! , -not -a -and -o -or');
/** They take no value, and leave out no file. */
const OPTIONS = list(`-depth -d -xdev -mount -noleaf -daystart -follow -ignore_readdir_race -nowarn
  -true -print -print0`);
/** The other harmless terms without a value. */
const PLAIN = list(`-false -empty -executable -readable -writable -nouser -nogroup -prune -quit
  -ls`);
const WITH_VALUE = anyOf([
  /^-(i?(l?name|path|wholename|regex)|regextype|x?type|(max|min)depth)$/,
  /^-([acmB](min|time)|[ac]?newer([aBcm][aBcmt])?|used)$/,
  /^-(size|perm|user|group|[ug]id|inum|links|samefile|fstype|context|printf)$/,
]);
/** Tests that leave out nothing that would save a machine. */
const MATCHES_ALL = /^(-i?name \*|-type [fd]|-mindepth .*)$/s;
const RUNS = /^-(exec|ok)(dir)?$/;
const WRITES = /^-f(print[0f]?|ls)$/;

/** An expression in short: n tests the name, a acts, o is "or", and t is any other test. */
const LETTERS: [names: RegExp, letter: string][] = [
  [/^-name$/, 'n'],
  [/^-(f?print[0f]?|f?ls|delete|(exec|ok)(dir)?)$/, 'a'],
  [/^-or?$/, 'o'],
  [/^(!|-not)$/, '!'],
  [/^\($/, '('],
  [/^\)$/, ')'],
  [/^,$/, ','],
];
/** `( -name a -o -name b )` still tests the name. */
const ANY_OF_NAMES = /\(n(on)*\)/g;
/** A test that is negated, or grouped with another kind, says nothing of the name. */
const OTHER_TEST = /![nt]|\([nto]*t[nto]*\)/g;
const MAX_TERMS = 200;

interface Term {
  name: string;
  values: Value[];
  /** Its command is given many files at once. */
  isBatch?: boolean;
}

export function find(call: Call, args: Value[]): void {
  const start = args.findIndex((arg) => !/^-([HLPEx]|O\d)$/.test(arg.text));
  const words = start < 0 ? [] : args.slice(start);
  const end = words.findIndex((arg) => /^(-.|[(!]$)/.test(arg.text));
  const roots = end < 0 ? words : words.slice(0, end);
  if (roots.some((root) => call.mayBeFlag(root))) call.does('unknown-word');

  const terms = readTerms(words.slice(roots.length), call);
  const files = filesUnder(roots.length > 0 ? roots : [HERE], call.place, filterOf(terms));
  for (const term of terms) rateTerm(term, files, call);
  const printsMore = terms.some(({ name }) => /^-(ls|printf)$/.test(name) || RUNS.test(name));
  if (!printsMore) call.output = files;
}

function readTerms(words: Value[], call: Call): Term[] {
  const terms: Term[] = [];
  for (let index = 0; index < words.length;) {
    const name = known(words[index++]) ?? '';
    const start = index;
    if (RUNS.test(name)) {
      while (index < words.length && !endsCommand(words, index)) index++;
      terms.push({
        name,
        values: words.slice(start, index),
        isBatch: words[index++]?.text === '+',
      });
    } else {
      if (WITH_VALUE.test(name) || WRITES.test(name)) index++;
      terms.push({ name, values: words.slice(start, index) });
    }
  }
  // An unknown word could end a command early, and one that is several words could add an action.
  for (const { name, values } of terms) {
    const mayAct = (value: Value): boolean =>
      RUNS.test(name) ? isOpen(value.text) : Boolean(value.many) && call.mayBeFlag(value);
    if (values.some(mayAct)) call.does('unknown-word');
  }
  return terms;
}

function endsCommand(words: Value[], index: number): boolean {
  const text = words[index]?.text;
  return text === ';' || (text === '+' && words[index - 1]?.text === '{}');
}

function filterOf(terms: Term[]): Partial<Found> {
  const isName = ({ name }: Term): boolean => /^-i?name$/.test(name);
  const isAction = ({ name }: Term): boolean => RUNS.test(name) || name === '-delete';
  const named = terms.filter(
    (term, at) => isName(term) && !/^(!|-not)$/.test(terms[at - 1]?.name ?? ''),
  );
  // A limit on depth saves nothing from a command that is given the folders.
  const sparesFolders = terms.some(
    ({ name, values }) => name === '-delete' || (name === '-type' && values[0]?.text === 'f'),
  );
  const narrows = (term: Term): boolean =>
    (term.name !== '-maxdepth' || sparesFolders) &&
    !isAction(term) &&
    !OPTIONS.includes(term.name) &&
    !MATCHES_ALL.test(`${term.name} ${term.values[0]?.text}`);
  return {
    names: named.flatMap(({ values }) => values.map(({ text }) => text)),
    onlyNamed: isLimitedToNames(terms),
    everything: !terms.some(narrows),
  };
}

/** Whether each branch that acts on a file has tested its name first. */
function isLimitedToNames(terms: Term[]): boolean {
  let shape = terms
    .map(({ name }) => LETTERS.find(([names]) => names.test(name))?.[1] ?? 't')
    .join('');
  for (let before = ''; before !== shape && shape.length < MAX_TERMS;) {
    before = shape;
    shape = shape.replace(ANY_OF_NAMES, 'n').replace(OTHER_TEST, 't');
  }
  if (/[(),!]/.test(shape)) return false;
  const branches = shape.split('o');
  // With no action at all, each branch prints.
  const acting = shape.includes('a') ? branches.filter((each) => each.includes('a')) : branches;
  return acting.every((branch) => /^t*n/.test(branch));
}

function rateTerm({ name, values, isBatch }: Term, files: Value, call: Call): void {
  if (name === '-delete') {
    call.does(rateWiping(files, call.place));
  } else if (RUNS.test(name)) {
    const scope = name.endsWith('dir') ? { ...call.place.scope, cwd: undefined } : call.place.scope;
    const command = substitute(values, '{}', files);
    const last = command.at(-1);
    call.run(isBatch && last ? command.with(-1, { ...last, many: true }) : command, { scope });
  } else if (WRITES.test(name)) {
    call.use('write', ...values);
  } else if (!WITH_VALUE.test(name) && ![...OPTIONS, ...PLAIN, ...OPERATORS].includes(name)) {
    call.does('unknown-flag');
  }
}
