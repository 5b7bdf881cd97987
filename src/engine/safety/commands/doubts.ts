// What keeps a program that seems only to read from being proven to.
import type { Call } from './call.ts';
import { allowsAll, type Arguments, type FlagRule, type FlagTable } from './flags.ts';
import type { Rule } from './rule.ts';

export function rateDoubts(rule: Rule, sorted: Arguments, tables: FlagTable[], call: Call): void {
  const hasCommand = rule.subcommands !== undefined || rule.wraps !== undefined;
  // In front of a command, an unlisted flag could take the command's name as its value.
  const takesAny = allowsAll(tables) && !hasCommand;
  if (takesAny && isIndifferent(rule, tables)) return;

  if (sorted.flags.some((flag) => flag.unsure || (flag.unlisted && !takesAny))) {
    call.does('unknown-flag');
  }
  // Where no flag has an effect, a file's name that is taken for one adds little to reading it.
  const isMild = takesAny && !hasFlag(tables, (flag) => flag.effect);
  const doubtful = isMild
    ? sorted.exposed.filter((value) => !value.found && value.pattern === undefined)
    : [...sorted.exposed, ...sorted.shielded];
  const mayShift = hasCommand && sorted.operands.some((each) => each.many);
  if (mayShift || doubtful.some((value) => call.mayBeFlag(value))) call.does('unknown-word');
}

/** It does the same harmless thing whatever its arguments are, as `ls` and `df` do. */
function isIndifferent(rule: Rule, tables: FlagTable[]): boolean {
  if (rule.operands || rule.words || rule.check) return false;
  return !hasFlag(tables, (flag) => flag.effect ?? flag.role);
}

function hasFlag(tables: FlagTable[], test: (flag: FlagRule) => unknown): boolean {
  return tables.some((table) => [...table.values()].some(test));
}
