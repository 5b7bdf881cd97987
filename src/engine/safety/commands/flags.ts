// Sorts a program's arguments into flags and operands, as getopt does.
import type { Effect } from './effects.ts';
import { list, type Role, type Rule } from './rule.ts';
import { after, hasMarks, type Value, withSamples } from './shell/values.ts';

export interface FlagRule {
  name: string;
  takes?: 'value' | 'attached';
  role?: Role;
  effect?: Effect;
}

export interface Flag extends FlagRule {
  value?: Value;
  /** The rule does not list it. */
  unlisted?: boolean;
}

export interface Arguments {
  flags: Flag[];
  operands: Value[];
  /** What follows a subcommand's place or a wrapper's own operands, unsorted. */
  rest: Value[];
  /** Those that could be taken for a flag if they began with a dash. */
  exposed: Value[];
  /** A flag's value is any number of words, so what follows could shift. */
  shifty: boolean;
}

export type FlagTable = Map<string, FlagRule>;

const tables = new WeakMap<Rule, FlagTable>();

export function flagTable(rule: Rule): FlagTable {
  let table = tables.get(rule);
  if (!table) {
    table = new Map();
    // Those with an effect come first, so that a doubtful abbreviation is taken for one of them.
    for (const [flags, effect] of Object.entries(rule.when ?? {})) add(table, flags, effect);
    for (const flags of Object.keys(rule.modes ?? {})) add(table, flags);
    add(table, rule.flags ?? '');
    tables.set(rule, table);
  }
  return table;
}

function add(table: FlagTable, flags: string, effect?: Effect): void {
  for (const flag of list(flags)) {
    const [, name = flag, sign, role] = /^(-.[^=?]*)([=?])(.*)$/.exec(flag) ?? [];
    const takes = sign === '=' ? 'value' : sign && 'attached';
    const rule = { name, takes: takes || undefined, role: (role as Role) || undefined };
    table.set(name, { ...rule, effect: effect ?? table.get(name)?.effect });
  }
}

/** Stops at the operand after the first `limit`. The first table that has a flag decides. */
export function sortArguments(args: Value[], from: FlagTable[], limit = Infinity): Arguments {
  const sorted: Arguments = { flags: [], operands: [], rest: [], exposed: [], shifty: false };
  let hasFlags = true;
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] as Value;
    if (hasFlags && arg.text === '--') {
      hasFlags = false;
    } else if (hasFlags && arg.text.length > 1 && arg.text.startsWith('-')) {
      const flags = readFlags(arg, from);
      const last = flags.at(-1);
      if (last?.takes === 'value' && !last.value) last.value = args[++index];
      if (last?.value?.loose || arg.loose) sorted.exposed.push(last?.value ?? arg);
      if (last?.value?.many || arg.many) sorted.shifty = true;
      for (const flag of flags) sorted.flags.push(flag);
    } else if (sorted.operands.length < limit) {
      sorted.operands.push(arg);
      if (hasFlags) sorted.exposed.push(arg);
    } else {
      sorted.rest = args.slice(index);
      break;
    }
  }
  return sorted;
}

function readFlags(arg: Value, from: FlagTable[]): Flag[] {
  const { text } = arg;
  const find = (name: string): FlagRule | undefined =>
    from.find((table) => table.has(name))?.get(name);
  const name = text.split('=', 1)[0] ?? text;
  const value = name === text ? undefined : after(arg, name.length + 1);

  const whole = name.length > 2 ? find(name) : undefined;
  if (whole || name.startsWith('--')) {
    const rule = whole ?? abbreviated(name, from);
    return [rule ? { ...rule, value } : unlisted(name, arg)];
  }
  if (/^-\d+$/.test(withSamples(text)) && find('-#')) return [{ name: '-#' }];

  const flags: Flag[] = [];
  for (let index = 1; index < text.length; index++) {
    const letter = `-${text[index]}`;
    const rule = find(letter);
    if (rule?.takes && index + 1 < text.length) {
      return [...flags, { ...rule, value: after(arg, index + 1) }];
    }
    flags.push(rule ? { ...rule } : unlisted(letter, arg));
  }
  return flags;
}

function unlisted(name: string, arg: Value): Flag {
  const isUnknown = hasMarks(withSamples(name)) || arg.pattern !== undefined;
  return { name, unlisted: true, value: isUnknown ? arg : undefined };
}

/**
 * Where only listed flags are harmless, a short form could be a whole other flag. So there it is
 * taken only for a flag that makes the rating stricter, and counts as unlisted too.
 */
function abbreviated(name: string, from: FlagTable[]): Flag | undefined {
  const isOpen = from.some((table) => table.has('*'));
  for (const table of from) {
    for (const rule of table.values()) {
      if (!rule.name.startsWith(name) || name.length < 3) continue;
      if (isOpen || rule.effect || rule.role) return { ...rule, unlisted: !isOpen };
    }
  }
  return undefined;
}
