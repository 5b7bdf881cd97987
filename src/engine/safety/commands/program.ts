// Rates one program and its arguments by its rule.
import { Call } from './call.ts';
import { type Effect, effectOf, levelOf, QUOTE_LENGTH, toRating } from './effects.ts';
import { isAway } from './files.ts';
import { guessPastFlag, rateUnknown } from './guesses.ts';
import { isInProject } from './named-files.ts';
import { passLines } from './programs/lines.ts';
import {
  allowsAll,
  type Arguments,
  type FlagRule,
  type FlagTable,
  flagTable,
  sortArguments,
  withDashes,
} from './flags.ts';
import { list, modeRule, type Role, type Rule, ruleFor } from './rule.ts';
import { PROGRAMS } from './rules/index.ts';
import { type Place, record, spend } from './shell/place.ts';
import { type Outcome, staying } from './shell/scope.ts';
import { hasMarks, isOpen, known, type Value } from './shell/values.ts';
import type { CommandPart } from './verdict.ts';

const SYSTEM_PROGRAM = /^(\/(usr\/(local\/)?|opt\/homebrew\/)?s?bin\/)?[^/]+$/;
/** With these, a further word can do or show anything, so no start of the command is allowed. */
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

  const exact = findRule(name);
  // Some systems ignore case and `.exe`. That can only make a rating stricter.
  const rule = exact ?? findRule(name.toLowerCase().replace(/\.exe$/, ''));
  if (known(program) === undefined) call.does('hides-code');
  else if (!SYSTEM_PROGRAM.test(program.text)) call.does('runs-code');
  else if (!exact) rateUnknown('unknown-program', call, rule ? [] : args);
  else if (/[$`]/.test(program.source ?? '')) call.does('unknown-word');
  const spelled = rule?.bareFlags ? withDashes(args, flagTable(rule)) : args;
  const stem = rule && !isAbout(rule, call) ? 1 + apply(rule, call, spelled, [], rule) : 1;
  // A builtin that is given by a path is a program, which cannot change this shell.
  const outcome = name === program.text ? call.outcome : undefined;

  Object.assign(part, toRating(call.finding, sourceOf(words)));
  part.words = words.map((word) => (hasMarks(word.text) ? null : word.text));
  if (!call.wraps && !OPEN_ENDED.includes(effectOf(call.finding)) && stem <= words.length)
    part.stem = stem;
  if (isAway(place)) part.away = true;
  return outcome ?? staying(place.scope, call.output);
}

export function isKnownProgram(name: string): boolean {
  return findRule(name) !== undefined;
}

/** `python3.12` and `mkfs.ext4` go by the rules of `python` and `mkfs`. */
function findRule(name: string): Rule | undefined {
  const family = /^(python|pip|php|php-fpm|ruby|perl|lua)[\d.]+$|^(mkfs|fsck|newfs)[._]\w+$/.exec(
    name,
  );
  return ruleFor(PROGRAMS, family?.[1] ?? family?.[2] ?? name);
}

function isAbout({ about = '--version --help', obeys }: Rule, { args, place }: Call): boolean {
  const asks = args.length === 1 && list(about).includes(known(args[0]) ?? '');
  return asks && !(obeys && isInProject(obeys, place));
}

/** Returns how many of the arguments say what the program does. */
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
  rateFlags(sorted, call);
  rateOperands(sorted.operands, rule.operands ?? ['text'], call);
  if (rule.operands?.at(-1) === 'read') call.use('read', ...sorted.trailing);
  for (const [pattern, effect] of rule.words ?? []) rateWords(pattern, effect, call);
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
  if (rule.prints && call.hasOnly(rule.prints[1] ?? '')) call.output = rule.prints[0];
  if (rule.output) call.output = rule.output(call);
  if (rule.passes !== undefined && call.operands.length === 0) passLines(call, rule.passes);
  if (call.finding === 'connects' && rule === root) return Infinity;
  const named = rule.named ? sorted.operands[rule.named - 1] : undefined;
  return named ? args.indexOf(named) + 1 : 0;
}

function findSubcommand({ subcommands = {}, anyCase }: Rule, word: Value): Rule | undefined {
  const name = known(word);
  if (name === undefined) return undefined;
  return ruleFor(subcommands, anyCase ? name.toLowerCase() : name) ?? ruleFor(subcommands, '*');
}

/** Whether a word in the place of a subcommand or a command is none that is known. */
function mayBeValue({ subcommands, wraps, does }: Rule, { text }: Value): boolean {
  return subcommands ? !ruleFor(subcommands, text) : wraps === 0 && !does && !isKnownProgram(text);
}

function findMode(
  { modes = {} }: Rule,
  args: Value[],
  shared: FlagTable[],
  limit?: number,
): Rule | undefined {
  for (const [names, rule] of Object.entries(modes)) {
    const mode = modeRule(names, rule);
    const table = flagTable(mode);
    const { flags } = sortArguments(args, [table, ...shared], limit);
    const fits = table.has('*') || flags.every((flag) => !flag.unlisted);
    if (fits && flags.some((flag) => list(names).includes(flag.name))) return mode;
  }
  return undefined;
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

/** What keeps a program that only reads from being proven to. */
function rateDoubts(rule: Rule, sorted: Arguments, tables: FlagTable[], call: Call): void {
  const hasCommand = rule.subcommands !== undefined || rule.wraps !== undefined;
  // In front of a command, an unlisted flag could take the command's name as its value.
  const takesAny = allowsAll(tables) && !hasCommand;
  if (takesAny && isIndifferent(rule, tables)) return;

  if (sorted.flags.some((flag) => flag.unsure || (flag.unlisted && !takesAny))) {
    call.does('unknown-flag');
  }
  // Where no flag has an effect, a file's name that is taken for one adds little to reading it.
  const isMild = takesAny && !tables.some((table) => hasFlag(table, (flag) => flag.effect));
  const doubtful = isMild
    ? sorted.exposed.filter((value) => !value.found && value.pattern === undefined)
    : [...sorted.exposed, ...sorted.shielded];
  const mayShift = hasCommand && sorted.operands.some((each) => each.many);
  if (mayShift || doubtful.some((value) => call.mayBeFlag(value))) call.does('unknown-word');
}

function hasFlag(table: FlagTable, test: (flag: FlagRule) => unknown): boolean {
  return [...table.values()].some(test);
}

/** No word can make it do more than read what is free to list. */
function isIndifferent(rule: Rule, tables: FlagTable[]): boolean {
  const matters = (table: FlagTable): boolean => hasFlag(table, (flag) => flag.effect ?? flag.role);
  return !rule.operands && !rule.words && !rule.check && !tables.some(matters);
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
