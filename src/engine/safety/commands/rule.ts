// The vocabulary that the rules are written in. What a rule does not allow, asks.
import { list } from '../list.ts';
import type { Call } from './call.ts';
import type { Effect } from './effects.ts';
import type { Value } from './shell/values.ts';

/** What an operand or a flag's value is: a kind of file, plain text, or the cause of an effect. */
export type Role =
  | 'text'
  /** A file whose contents are shown. */
  | 'read'
  /** The same, with all that is under it. */
  | 'search'
  /** A file of which only a count, a type or a checksum is shown. */
  | 'measure'
  /** A file of settings that can make the program run others. */
  | 'settings'
  | 'write'
  /** Deleted, with all that is under it. */
  | 'wipe'
  /** Formatted or erased. */
  | 'format'
  | Effect;

export interface Rule {
  /** What it does, unless a subcommand or a mode applies. Without this, it only reads. */
  does?: Effect;
  /**
   * The harmless flags, with spaces between. `-n=` takes a value, and `-f=read` gives the value a
   * role. `--arg==` takes two, and `-I?` one within the same word. `-#` is a number, as in `-20`.
   * `*` allows all others: use it only if `when` has every flag that writes, runs or connects.
   */
  flags?: string;
  /** Its flags are whole words, as in `-noout`, and never bundled. */
  wholeFlags?: boolean;
  /** Its first word can be flags without a dash, as in `tar tzf`. */
  bareFlags?: boolean;
  /** Flags that have an effect. */
  when?: Record<string, Effect>;
  /** The role of each operand. The last goes for all that follow, and the default is text. */
  operands?: Role[];
  /** Operands that have an effect, by their text. One that is not known before the run asks. */
  words?: [pattern: RegExp, effect: Effect][];
  /** By the first operand. `*` is for any other. */
  subcommands?: Rules;
  /** The subcommands are the same in any letter case. */
  anyCase?: boolean;
  /** The subcommands take its flags too. */
  shares?: boolean;
  /** Flags that make it another program, as in `crontab -l`. All flags must fit the mode. */
  modes?: Record<string, Rule>;
  /** After this many operands comes a command, which it runs. */
  wraps?: number;
  /** Runs that command, where there is more to it than that. */
  launch?(call: Call, command: Value[]): void;
  /** The words that, alone, make it print its version or help. By default `--version --help`. */
  about?: string;
  /** A pattern for a project's files that make it run code before it prints even that. */
  obeys?: string;
  /** `--help` is also safe after each subcommand. */
  helps?: boolean;
  /** So many operands belong to the name of what it does, as one does in `npm run build`. */
  named?: number;
  /** What it prints, where that takes code to tell. It may not rate anything. */
  output?(call: Call): Value | undefined;
  /** The form of its output, and the only flags with which that holds. */
  prints?: [value: Value, flags?: string];
  /** With no other flags than these and no file, it prints whole lines of its input. */
  passes?: string;
  /** For what data cannot say. It runs once the flags and operands are sorted out. */
  check?(call: Call): void;
  /** For a program whose arguments are not flags and operands. It takes the place of all else. */
  parse?(call: Call, args: Value[]): void;
}

/**
 * By names, with spaces between. An effect alone is a rule too: it holds whatever the arguments
 * are. So use 'only-reads' only if no argument can make it write, run, connect or show a file.
 */
export type Rules = Record<string, Rule | Effect>;

const indexes = new WeakMap<Rules, Map<string, Rule>>();

export function ruleFor(rules: Rules, name: string): Rule | undefined {
  return indexOf(rules).get(name);
}

function indexOf(rules: Rules): Map<string, Rule> {
  let index = indexes.get(rules);
  if (!index) {
    index = new Map();
    for (const [names, entry] of Object.entries(rules)) {
      const rule = typeof entry === 'string' ? plainRule(entry) : entry;
      for (const name of list(names)) index.set(name, rule);
    }
    indexes.set(rules, index);
  }
  return index;
}

export interface Mode {
  /** The flags that select it. */
  selectors: string[];
  /** It allows those too. */
  rule: Rule;
}

const modeLists = new WeakMap<Rule, Mode[]>();

export function modesOf(program: Rule): Mode[] {
  let modes = modeLists.get(program);
  if (!modes) {
    modes = Object.entries(program.modes ?? {}).map(([flags, rule]) => ({
      selectors: list(flags),
      rule: { ...rule, flags: `${flags} ${rule.flags ?? ''}` },
    }));
    modeLists.set(program, modes);
  }
  return modes;
}

function plainRule(effect: Effect): Rule {
  return effect === 'only-reads' ? { flags: '*' } : { does: effect };
}
