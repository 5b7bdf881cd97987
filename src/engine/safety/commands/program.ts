// Rates one program and its arguments by its rule.
import { list } from '../list.ts';
import { Call } from './call.ts';
import { rateDoubts } from './doubts.ts';
import { type Effect, effectOf, levelOf, QUOTE_LENGTH, toRating } from './effects.ts';
import { type Arguments, type FlagTable, flagTable, sortArguments, withDashes } from './flags.ts';
import { guessPastFlag, rateUnknown } from './guesses.ts';
import { isInProject } from './named-files.ts';
import { passLines } from './programs/lines.ts';
import { modesOf, type Role, type Rule, ruleFor } from './rule.ts';
import { PROGRAMS } from './rules/index.ts';
import { type Place, record, spend } from './shell/place.ts';
import { type Outcome, staying } from './shell/scope.ts';
import { hasMarks, isOpen, known, type Value } from './shell/values.ts';
import { isAway } from './targets.ts';
import type { CommandPart } from './verdict.ts';

/** A bare name, or one in a folder of the system. */
const SYSTEM_PROGRAM = /^(\/(usr\/(local\/)?|opt\/homebrew\/)?s?bin\/)?[^/]+$/;
const WITH_VERSION = /^(python|pip|php|php-fpm|ruby|perl|lua)[\d.]+$/;
const WITH_FILE_SYSTEM = /^(mkfs|fsck|newfs)[._]\w+$/;
/** With these, a further word can do or show anything, so the command has no stem to allow. */
const OPEN_ENDED = list(`runs-code hides-code unknown-program unknown-use unknown-flag shows-private
  shows-unchecked`);

export function rateProgram(words: Value[], place: Place): Outcome {
  const [program = { text: '' }, ...args] = words;
  const name = program.text.slice(program.text.lastIndexOf('/') + 1);
  const call = new Call(name, args, { ...place }, rateProgram);
  spend(place, words.length / 2);
  // It is recorded first, so that a wrapper comes before what it runs.
  const part: CommandPart = { level: 'safe', reason: { code: 'runs-nothing' } };
  record(place, part);

  const stem = rateCall(program, call);
  Object.assign(part, toRating(call.finding, sourceOf(words)));
  part.words = words.map((word) => (hasMarks(word.text) ? null : word.text));
  const isOpenEnded = call.wraps || OPEN_ENDED.includes(effectOf(call.finding));
  if (!isOpenEnded && stem <= words.length) part.stem = stem;
  if (isAway(place)) part.away = true;

  // A builtin that is given by a path is a program, which cannot change this shell.
  const outcome = name === program.text ? call.outcome : undefined;
  return outcome ?? staying(place.scope, call.output);
}

/** Returns how many leading words say what it does. */
function rateCall(program: Value, call: Call): number {
  const { name, args } = call;
  const exact = findRule(name);
  // Some systems ignore case and `.exe`. That can only make a rating stricter.
  const rule = exact ?? findRule(name.toLowerCase().replace(/\.exe$/, ''));
  if (known(program) === undefined) call.does('hides-code');
  else if (!SYSTEM_PROGRAM.test(program.text)) call.does('runs-code');
  else if (!exact) rateUnknown('unknown-program', call, rule ? [] : args);
  else if (/[$`]/.test(program.source ?? '')) call.does('unknown-word');
  if (!rule || asksAboutItself(rule, call)) return 1;
  const spelled = rule.bareFlags ? withDashes(args, flagTable(rule)) : args;
  return 1 + apply(rule, call, spelled, [], rule);
}

export function isKnownProgram(name: string): boolean {
  return findRule(name) !== undefined;
}

/** `python3.12` and `mkfs.ext4` go by the rules of `python` and `mkfs`. */
function findRule(name: string): Rule | undefined {
  const family = WITH_VERSION.exec(name) ?? WITH_FILE_SYSTEM.exec(name);
  return ruleFor(PROGRAMS, family?.[1] ?? name);
}

/** It only prints its version or its help. */
function asksAboutItself(rule: Rule, { args, place }: Call): boolean {
  const { about = '--version --help', obeys } = rule;
  const asks = args.length === 1 && list(about).includes(known(args[0]) ?? '');
  return asks && !(obeys && isInProject(obeys, place));
}

/**
 * Rates `args` by `rule`, which is the program's own (`root`) or that of a mode or a subcommand.
 * `shared` are the flags that it inherits. Returns how many of the arguments say what the program
 * does, or Infinity if any further one could change that.
 */
function apply(rule: Rule, call: Call, args: Value[], shared: FlagTable[], root: Rule): number {
  if (rule.parse) {
    rule.parse(call, args);
    return 0;
  }
  if (root.helps && args.length === 1 && known(args[0]) === '--help') return 1;
  const limit = rule.subcommands ? 0 : rule.wraps;
  const mode = findMode(rule, args, shared, limit);
  if (mode) return apply(mode, call, args, shared, root);

  const tables = [flagTable(rule), ...shared];
  const sorted = sortArguments(args, tables, limit);
  const [next, ...rest] = sorted.rest;
  const subcommand = rule.subcommands && next && findSubcommand(rule, next);
  call.flags = shared.length > 0 ? [...call.flags, ...sorted.flags] : sorted.flags;
  call.operands = sorted.operands;
  call.trailing = sorted.trailing;
  if (rule.does && !subcommand) call.does(rule.does);
  rateArguments(rule, sorted, call);
  if (!rule.does || subcommand) rateDoubts(rule, sorted, tables, call);
  rule.check?.(call);
  if (next && sorted.flags.at(-1)?.unlisted && mayBeValue(rule, next)) guessPastFlag(call, next);

  if (subcommand) {
    const inner = apply(subcommand, call, rest, rule.shares ? tables : shared, root);
    return args.length - rest.length + inner;
  }
  if (rule.subcommands && next) {
    if (!rule.does) rateUnknown('unknown-use', call, sorted.rest);
    // The flags that follow can still make it worse.
    rateFlags(sortArguments(rest, tables), call);
    return rule.does ? args.length - rest.length : Infinity;
  }
  if (rule.launch) rule.launch(call, sorted.rest);
  else if (rule.wraps !== undefined) call.output = call.run(sorted.rest)?.output;
  predictOutput(rule, call);
  if (call.finding === 'connects' && rule === root) return Infinity;
  const named = rule.named ? sorted.operands[rule.named - 1] : undefined;
  return named ? args.indexOf(named) + 1 : 0;
}

function predictOutput({ prints, output, passes }: Rule, call: Call): void {
  if (prints && call.hasOnly(prints[1] ?? '')) call.output = prints[0];
  if (output) call.output = output(call);
  if (passes !== undefined && call.operands.length === 0) passLines(call, passes);
}

function findSubcommand({ subcommands = {}, anyCase }: Rule, word: Value): Rule | undefined {
  const name = known(word);
  if (name === undefined) return undefined;
  return ruleFor(subcommands, anyCase ? name.toLowerCase() : name) ?? ruleFor(subcommands, '*');
}

/** A word that is no known subcommand or command may be the value of the flag before it. */
function mayBeValue({ subcommands, wraps, does }: Rule, { text }: Value): boolean {
  return subcommands ? !ruleFor(subcommands, text) : wraps === 0 && !does && !isKnownProgram(text);
}

function findMode(
  rule: Rule,
  args: Value[],
  shared: FlagTable[],
  limit?: number,
): Rule | undefined {
  for (const { selectors, rule: mode } of modesOf(rule)) {
    const table = flagTable(mode);
    const { flags } = sortArguments(args, [table, ...shared], limit);
    const fits = table.has('*') || flags.every((flag) => !flag.unlisted);
    if (fits && flags.some((flag) => selectors.includes(flag.name))) return mode;
  }
  return undefined;
}

function rateArguments(rule: Rule, sorted: Arguments, call: Call): void {
  rateFlags(sorted, call);
  rateOperands(sorted.operands, rule.operands ?? ['text'], call);
  if (rule.operands?.at(-1) === 'read') call.use('read', ...sorted.trailing);
  for (const [pattern, effect] of rule.words ?? []) rateWords(pattern, effect, call);
}

function rateFlags({ flags }: Arguments, call: Call): void {
  for (const { effect, role, value } of flags) {
    if (effect) call.does(effect);
    if (role && value) call.use(role, value);
  }
}

function rateOperands(operands: Value[], roles: Role[], call: Call): void {
  // After a word that can be none or several, an operand can have more than one role.
  let earliest = 0;
  let latest = 0;
  for (const operand of operands) {
    if (operand.many) latest = Infinity;
    for (const role of roles.slice(Math.min(earliest, roles.length - 1), latest + 1)) {
      call.use(role, operand);
    }
    if (!operand.many) earliest++;
    latest++;
  }
}

function rateWords(pattern: RegExp, effect: Effect, call: Call): void {
  for (const { text } of call.operands) {
    if (pattern.test(text)) call.does(effect);
    else if (isOpen(text) && levelOf(call.finding) === 'safe') call.does('unknown-word');
  }
}

function sourceOf(words: Value[]): string {
  let source = '';
  let last;
  for (const word of words) {
    const typed = word.source ?? word.text;
    // The words that come from one typed word are quoted once.
    if (typed !== last || typed === word.text) source += source ? ` ${typed}` : typed;
    if (source.length > QUOTE_LENGTH) break;
    last = typed;
  }
  return source;
}
