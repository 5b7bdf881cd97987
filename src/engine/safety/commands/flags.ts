// Sorts a program's arguments into flags and operands, as getopt does.
import { list } from '../list.ts';
import type { Effect } from './effects.ts';
import type { Role, Rule } from './rule.ts';
import { after, hasMarks, type Value, withSamples } from './shell/values.ts';

export interface FlagRule {
  name: string;
  takes?: 'value' | 'pair' | 'attached';
  role?: Role;
  effect?: Effect;
}

export interface Flag extends FlagRule {
  value?: Value;
  /** The rule does not list it. */
  unlisted?: boolean;
  /** It could be another flag than it seems. */
  unsure?: boolean;
}

export interface Arguments {
  flags: Flag[];
  operands: Value[];
  /** What follows a subcommand's place or a wrapper's own operands, unsorted. */
  rest: Value[];
  /** Those that would be taken for a flag if they began with a dash. */
  exposed: Value[];
  /** The same, if the `--` or the flag in front of them is itself the value of another flag. */
  shielded: Value[];
  /** The values of flags that follow an operand. To BSD's programs, they are operands. */
  trailing: Value[];
}

export type FlagTable = Map<string, FlagRule>;

const TAKES: Record<string, FlagRule['takes']> = { '=': 'value', '==': 'pair', '?': 'attached' };

/** In a table, it says that flags are never bundled. */
const WHOLE = 'whole';

const tables = new WeakMap<Rule, FlagTable>();

export function flagTable(rule: Rule): FlagTable {
  let table = tables.get(rule);
  if (!table) {
    table = new Map();
    // Those with an effect come first, so that a doubtful abbreviation is taken for one of them.
    for (const [flags, effect] of Object.entries(rule.when ?? {})) add(table, flags, effect);
    for (const flags of Object.keys(rule.modes ?? {})) add(table, flags);
    add(table, rule.flags ?? '');
    if (rule.wholeFlags) add(table, WHOLE);
    tables.set(rule, table);
  }
  return table;
}

function add(table: FlagTable, flags: string, effect?: Effect): void {
  for (const flag of list(flags)) {
    const [, name = flag, sign = '', role] = /^(-.[^=?]*)(==?|\?)(.*)$/.exec(flag) ?? [];
    const rule = { name, takes: TAKES[sign], role: (role as Role) || undefined };
    table.set(name, { ...rule, effect: effect ?? table.get(name)?.effect });
  }
}

export function allowsAll(from: FlagTable[]): boolean {
  return from.some((table) => table.has('*'));
}

/** Stops at the operand after the first `limit`. The first table that has a flag decides. */
export function sortArguments(args: Value[], from: FlagTable[], limit = Infinity): Arguments {
  const sorted: Arguments = {
    flags: [],
    operands: [],
    rest: [],
    exposed: [],
    shielded: [],
    trailing: [],
  };
  let hasFlags = true;
  // The flag before may take this word as its value.
  let mayBeTaken = false;
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] as Value;
    if (hasFlags && arg.text === '--') {
      hasFlags = false;
    } else if (hasFlags && arg.text.length > 1 && arg.text.startsWith('-')) {
      const flags = readFlags(arg, from);
      for (const flag of flags) sorted.flags.push(flag);
      const isUnlisted = flags.some((flag) => flag.unlisted) && !arg.text.includes('=');
      const taken = takeValues(flags.at(-1), args, index + 1, from);
      index += taken.length;
      if (sorted.operands.length > 0) sorted.trailing.push(...taken);
      if (mayBeTaken || isUnlisted) sorted.shielded.push(...taken);
      // A value that is several words runs over into the operands.
      const spilling = taken.filter(({ many }) => many);
      if (arg.loose) spilling.unshift(after(arg, 1));
      sorted.operands.push(...spilling.map((value) => ({ ...value, many: true })));
      sorted.exposed.push(...spilling);
      mayBeTaken = (isUnlisted && taken.length === 0) || spilling.length > 0;
    } else if (sorted.operands.length < limit) {
      sorted.operands.push(arg);
      if (hasFlags) {
        sorted.exposed.push(arg);
        mayBeTaken = false;
      } else if (mayBeTaken) {
        sorted.shielded.push(arg);
      }
    } else {
      sorted.rest = args.slice(index);
      break;
    }
  }
  return sorted;
}

/** Spells out `tzf x` as `-t -z -f x`: each letter that takes a value takes the next word. */
export function withDashes(args: Value[], table: FlagTable): Value[] {
  const [first, ...rest] = args;
  if (!first || !/^[a-zA-Z]+$/.test(first.text)) return args;
  let taken = 0;
  const flags = [...first.text].flatMap((letter) => {
    const flag = { text: `-${letter}` };
    const value = table.get(flag.text)?.takes && rest[taken++];
    return value ? [flag, value] : [flag];
  });
  return [...flags, ...rest.slice(taken)];
}

/** Gives the flag its value from the words at `start`, and returns those that it took. */
function takeValues(
  flag: Flag | undefined,
  args: Value[],
  start: number,
  from: FlagTable[],
): Value[] {
  if (!flag?.takes || flag.takes === 'attached' || flag.value) return [];
  const taken = args.slice(start, start + (flag.takes === 'pair' ? 2 : 1));
  flag.value = taken.at(-1);
  // A letter takes a value in one subcommand or version and none in the next.
  const mayHideFlag = flag.name.length === 2 && /^--?[a-z]/i.test(flag.value?.text ?? '');
  if (mayHideFlag && !allowsAll(from)) flag.unsure = true;
  return taken;
}

function readFlags(arg: Value, from: FlagTable[]): Flag[] {
  const { text } = arg;
  const find = (name: string): FlagRule | undefined =>
    from.find((table) => table.has(name))?.get(name);
  const name = text.split('=', 1)[0] ?? text;
  const value = name === text ? undefined : after(arg, name.length + 1);

  const whole = name.length > 2 ? find(name) : undefined;
  if (whole) return [{ ...whole, value }];
  if (name.startsWith('--')) return [abbreviated(name, value, from) ?? unlisted(name, arg)];
  if (name.length > 2 && find(WHOLE)) return [unlisted(name, arg)];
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
  const isPattern = arg.pattern !== undefined && /[*?[]/.test(name);
  return { name, unlisted: true, unsure: isPattern || hasMarks(withSamples(name)) };
}

/**
 * A short form could also be a whole other flag. So it is taken for a listed one only where that
 * makes the rating stricter, or where every flag is harmless and no further word is at stake.
 */
function abbreviated(name: string, value: Value | undefined, from: FlagTable[]): Flag | undefined {
  const takesAny = allowsAll(from);
  for (const table of from) {
    for (const rule of table.values()) {
      if (!rule.name.startsWith(name) || name.length < 3) continue;
      const unsure = !takesAny || (rule.takes === 'value' && !value);
      if (takesAny || rule.effect || rule.role) return { ...rule, value, unsure };
    }
  }
  return undefined;
}
