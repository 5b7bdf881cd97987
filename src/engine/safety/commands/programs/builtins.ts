// The builtins that change the shell itself.
import { posix } from 'node:path';
import type { Call } from '../call.ts';
import { forgetting, type Scope, staying, union } from '../shell/scope.ts';
import { after, isOpen, known, UNKNOWN, UNSET, type Value } from '../shell/values.ts';
import { assign, isSecretName, isVariableName, lookUp } from '../shell/variables.ts';
import { foldersOf } from '../targets.ts';

const DECLARED = /^([A-Za-z_]\w*)(=|$)/;
/** As in `set -eu -o pipefail`, with a space after each word. A lone `-o` lists the options. */
const PLAIN_OPTIONS = /^([-+][euxvE]+ |[-+][euxvE]*o (pipefail|errexit|nounset|xtrace) )+$|^-o $/;

export function changeFolder(call: Call): void {
  const { place } = call;
  const { scope } = place;
  const [folder = call.name === 'cd' ? lookUp('HOME', place) : UNKNOWN] = call.operands;
  const targets = destinations(folder, call) ?? [undefined];
  const strayed = scope.strayed && !folder.text.startsWith('/');
  const ok = union(targets.map((cwd): Scope => ({ ...scope, cwd, strayed })));
  call.outcome = { ok, failed: [{ ...scope, strayed: true }] };
}

function destinations(folder: Value, { place }: Call): string[] | undefined {
  const isSearched = !/^[./]/.test(folder.text) && place.surroundings.variable('CDPATH');
  if (isSearched || /^[-+]\d*$/.test(folder.text)) return undefined;
  // Bash takes `..` by the name, and if that fails by the disk.
  const paths = foldersOf(folder, place)?.flatMap((path) => [
    posix.normalize(path).replace(/(?<=.)\/$/, ''),
    ...(path.includes('..') ? [place.surroundings.resolve(path)] : []),
  ]);
  return paths && [...new Set(paths)];
}

/** `export`, `local` and `declare`. */
export function declare(call: Call): void {
  const { place } = call;
  const exported = call.name === 'export' || call.has('-x');
  const local = call.name !== 'export' && place.calling !== undefined;
  if (call.operands.length === 0) call.does('reads-secrets');
  for (const word of call.operands) {
    const [head, name, sign] = DECLARED.exec(word.text) ?? [];
    if (!head || !name || word.many) return call.does('hides-code');
    const given = word.found || word.pattern !== undefined ? UNKNOWN : after(word, head.length);
    // Given to an array, a text in brackets is expanded again.
    const mayBeArray = place.scope.variables.has(name) || !/[a-z]/.test(name);
    const mayBeList = given.text.startsWith('(') || isOpen(given.text.charAt(0));
    if (!exported && mayBeArray && mayBeList) call.does('hides-code');
    const fails = call.name === 'local' && !local;
    const value = sign && !fails ? given : UNKNOWN;
    assign(name, { ...value, exported, local }, word.source ?? name, place);
  }
  call.outcome = staying(place.scope);
}

export function read(call: Call): void {
  const { stdin } = call.place;
  const isWholeLine = stdin?.many && call.operands.length === 1 && call.hasOnly('-r -d');
  const splits = call.place.scope.variables.get('IFS')?.text || call.values('-d')[0]?.text;
  setAll(call, isWholeLine && !splits ? { ...stdin, many: false } : UNKNOWN);
}

/** Gives a value to each variable that the operands name. */
export function setAll(call: Call, value: Value = UNKNOWN): void {
  for (const word of [...call.operands, ...call.values('-a')]) {
    const name = known(word) ?? '';
    if (isVariableName(name)) assign(name, value, `${call.name} ${name}`, call.place);
    else call.does('hides-code');
  }
  call.outcome = staying(call.place.scope);
}

export function unset(call: Call): void {
  // Without a variable of that name, it is the function that goes.
  const { functions } = call.place.scope;
  if (call.operands.some(({ text }) => functions.has(text))) call.does('changes-shell');
  setAll(call, { text: UNSET });
}

/** `test -v` evaluates a subscript, which can run a command. */
export function test(call: Call, args: Value[]): void {
  for (const [index, arg] of args.entries()) {
    const next = args[index + 1];
    const mayBeSubscript = next && (known(next) === undefined || next.text.includes('['));
    const mayAsk = /^-[vR]$/.test(arg.text) || isOpen(arg.text);
    if (mayAsk && mayBeSubscript) call.does('hides-code');
    if (arg.loose) call.does('unknown-word');
  }
}

/** `printf -v` and `%n` set a variable. */
export function printf(call: Call): void {
  const [format, ...words] = known(call.args[0]) === '--' ? call.args.slice(1) : call.args;
  if (!format || (words.length === 0 && !format.many)) return;
  const sets = /^-v|%[^%a-zA-Z]*[hjlLtz]*n/.test(format.text);
  if (sets || isOpen(format.text) || format.many || format.found) call.does('hides-code');
}

export function set(call: Call, args: Value[]): void {
  const options = args.map((arg) => `${known(arg)} `).join('');
  if (args.length === 0) call.does('reads-secrets');
  else if (!PLAIN_OPTIONS.test(options)) call.does('changes-shell');
}

export function exit(call: Call): void {
  if (call.args.length <= 1 && call.flags.length === 0) call.outcome = { ok: [], failed: [] };
}

/** `break`, `continue` and `return`. What follows them is rated as if it ran too. */
export function leave({ place }: Call): void {
  place.leaving?.push(place.scope);
}

export function source(call: Call): void {
  if (call.args[0]?.text.startsWith('/dev/')) call.does('hides-code');
  call.outcome = staying(forgetting(call.place.scope));
}

export function printVariables(call: Call): void {
  const isSecret = (word: Value): boolean => isSecretName(known(word) ?? 'secret');
  if (call.operands.length === 0 || call.operands.some(isSecret)) call.does('reads-secrets');
}
