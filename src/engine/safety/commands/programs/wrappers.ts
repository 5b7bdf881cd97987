// Programs that run a command or a script that they are given.
import { anyOf } from '../../../regexps.ts';
import type { Call } from '../call.ts';
import { join } from '../shell/fields.ts';
import { childScope } from '../shell/scope.ts';
import {
  after,
  hasMarks,
  isOpen,
  known,
  UNKNOWN,
  UNKNOWN_WORDS,
  type Value,
} from '../shell/values.ts';
import { assign } from '../shell/variables.ts';

/** A plain `sh` reads these differently, and can find a command or a redirection in them. */
const BASH_ONLY = anyOf([
  /&>>?\s*[^\s;|&)]+[ \t]+[^\s;|&)]/, // `a &> file b`
  /\$['[]/, // `$'text'` and `$[sum]`
  /\[\[\s/,
  /(?<!\$)\(\(/,
  /\bfunction\s/,
]);
/** With the spaces around it. It starts at the first of them, or a long run would be slow. */
const LINE_BREAK = /(?<!\s)\s*\n\s*/;

/** Runs words as the script of a new shell. */
export function runInShell(call: Call, script: Value[], args?: Value[]): void {
  if (call.name !== 'bash' && script.some(({ text }) => BASH_ONLY.test(text))) {
    call.alsoDoes('unknown-use');
  }
  const scope = childScope(call.place.scope, args?.some((arg) => arg.many) ? undefined : args);
  call.output = call.runScript(script, { scope, leaving: undefined, calling: undefined }).output;
}

/** A shell that takes its commands from its input. */
function runInput(call: Call): void {
  const { stdin } = call.place;
  call.alsoDoes('hides-code');
  call.place.stdin = undefined;
  if (stdin) runInShell(call, [stdin]);
}

export function shell(call: Call, [first, ...rest]: Value[]): void {
  const options = call.values('-o').map(known).join(' ');
  if (!/^((pipefail|errexit|nounset|xtrace) ?)*$/.test(options)) call.does('unknown-flag');
  if (call.has('-c') && first) {
    // Options can also begin with a plus, or end at a lone dash.
    if (/^[-+]/.test(first.text)) call.does('hides-code');
    runInShell(call, [first], rest[0]?.many ? undefined : rest.slice(1));
  } else if (!first || call.has('-s') || /^(-$|\/dev\/)/.test(first.text)) {
    runInput(call);
  } else if (call.has('-n') && !first.text.startsWith('+')) {
    call.use('read', first);
  } else {
    call.does('runs-code');
    if (first.text.startsWith('+')) call.mayRun([{ text: call.name }, ...rest]);
  }
}

/** Sets the variables in front of a command, and returns the command. */
function withoutAssignments(call: Call, words: Value[]): Value[] {
  for (const [index, word] of words.entries()) {
    const [head, name] = /^([^=]+)=/.exec(word.text) ?? [];
    if (!head || !name || hasMarks(name) || word.many) return words.slice(index);
    const value = { ...after(word, head.length), exported: true };
    assign(name, value, word.source ?? word.text, call.place);
  }
  return [];
}

export function env(call: Call, words: Value[]): void {
  const isCleared = known(words[0]) === '-';
  if (isCleared || call.has('-i --ignore-environment -u --unset')) {
    const { scope } = call.place;
    const variables = new Map([...scope.variables.keys(), 'HOME'].map((name) => [name, UNKNOWN]));
    call.place.scope = { ...scope, variables, opaque: true };
  }
  for (const folder of call.values('-C --chdir')) call.enter(folder);
  const split = call.values('-S --split-string');
  if (split.length > 0) return runInShell(call, [...split, ...words]);
  const command = withoutAssignments(call, words.slice(isCleared ? 1 : 0));
  if (command.length === 0) call.does('reads-secrets');
  call.output = call.run(command)?.output;
}

/** Its own reason is always that it elevates. All else that it does is a part of its own. */
export function sudo(call: Call, words: Value[]): void {
  rateElevation(call);
  if (call.has('-e --edit')) return call.alsoDoes('changes-system');
  for (const folder of call.values('-D --chdir')) call.enter(folder);
  const command = withoutAssignments(call, words);
  if (call.has('-i --login')) call.enter({ text: call.has('-u --user') ? UNKNOWN.text : '/root' });
  if (call.has('-i --login -s --shell')) {
    if (command.length === 0) return runInput(call);
    // The shell that it starts expands variables once more.
    if (command.some(({ text }) => text.includes('$'))) call.alsoDoes('hides-code');
  }
  call.output = call.run(command)?.output;
}

/** `su` and `runuser`. */
export function su(call: Call, words: Value[]): void {
  rateElevation(call);
  if (call.has('-u --user')) return void call.run(words);
  const user = call.operands.filter(({ text }) => text !== '-');
  if (user.length > 1 || words.length > 0) call.alsoDoes('unknown-use');
  if (call.has('-l --login') || user.length < call.operands.length) {
    call.enter((user[0]?.text ?? 'root') === 'root' ? { text: '/root' } : UNKNOWN);
  }
  const scripts = call.values('-c --command');
  if (scripts.length === 0) runInput(call);
  for (const script of scripts) runInShell(call, [script]);
}

function rateElevation(call: Call): void {
  if (call.flags.some((flag) => flag.unlisted || flag.unsure)) call.alsoDoes('unknown-flag');
  if (call.operands.some((word) => word.many || isOpen(word.text))) call.alsoDoes('unknown-word');
}

export function xargs(call: Call, words: Value[]): void {
  const command = words.length > 0 ? words : [{ text: 'echo' }];
  const replace = call.flags.findLast(({ name }) => ['-I', '-i', '--replace'].includes(name));
  const input = inputOf(call, replace !== undefined);
  const changes = { stdin: undefined, piped: false };
  if (!replace) return void call.run([...command, ...input], changes);
  const mark = replace.value ? known(replace.value) : '{}';
  // These flags cancel the replacing, and the input is then added at the end.
  if (!mark || call.has('-L -l -n --max-args')) call.does('unknown-flag');
  for (const item of input) call.run(substitute(command, mark || '{}', item), changes);
}

function inputOf(call: Call, byLine: boolean): Value[] {
  const { stdin } = call.place;
  if (!stdin || call.has('-a --arg-file -d --delimiter')) return [UNKNOWN_WORDS];
  const text = known(stdin);
  if (text === undefined) {
    const mayBreak = stdin.found || stdin.pattern !== undefined || isOpen(stdin.text);
    const isSplit = !byLine && !call.has('-0 --null');
    if (/[\s'"\\]/.test(stdin.text)) return [UNKNOWN_WORDS];
    return [{ ...stdin, many: true, loose: stdin.loose || Boolean(mayBreak && isSplit) }];
  }
  if (/['"\\]/.test(text) || call.has('-0 --null')) return [UNKNOWN_WORDS];
  const items = text.trim().split(byLine ? LINE_BREAK : /\s+/);
  // In batches, any of them can come first.
  const many = items.length > 1 && call.has('-n -L -l -s --max-args');
  return items.map((item) => ({ text: item, many }));
}

/** Puts `item` wherever a word has `mark`. */
export function substitute(words: Value[], mark: string, item: Value): Value[] {
  const one = { ...item, many: false };
  return words.map((word) => {
    if (!word.text.includes(mark)) return word;
    if (word.pattern !== undefined) return UNKNOWN_WORDS;
    const pieces = word.text.split(mark).flatMap((text) => [one, { text }]);
    return { ...join(pieces.slice(1)), source: word.source };
  });
}

export function watch(call: Call, command: Value[]): void {
  if (call.has('-x --exec')) call.run(command);
  else runInShell(call, command);
}

/** For a program that takes either a command or, after `-c`, a script. */
export function commandOrScript(call: Call, command: Value[]): void {
  for (const script of call.values('-c --command')) runInShell(call, [script]);
  call.run(command);
}

export function ssh(call: Call, command: Value[]): void {
  const runsHere = /command|provider|^\s*include/i;
  if (call.values('-o').some((option) => runsHere.test(known(option) ?? 'command'))) {
    call.does('hides-code');
  }
  call.leave();
  if (command.length > 0) call.runScript(command);
  else if (call.place.stdin) runInput(call);
}

/** `docker exec` and its like. */
export function execInside(call: Call, command: Value[]): void {
  const [folder] = call.values('-w --workdir').slice(-1);
  call.leave();
  call.place.piped = false;
  if (folder) call.enter(folder);
  if (command.length === 0) call.does('unknown-use');
  call.run(command);
}
