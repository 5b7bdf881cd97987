// One run of one program: what a rule's own code can ask and report.
import { ELSEWHERE } from '../elsewhere.ts';
import { isAbove } from '../levels.ts';
import { list } from '../list.ts';
import { type Finding, worst } from './effects.ts';
import {
  isDisk,
  rateMeasuring,
  rateReading,
  rateSettings,
  rateWiping,
  rateWriting,
} from './files.ts';
import type { Flag } from './flags.ts';
import type { Role } from './rule.ts';
import { deeper, note, type Place } from './shell/place.ts';
import { freshScope, type Outcome } from './shell/scope.ts';
import { escapePattern, isOpen, known, knownButNumbers, type Value } from './shell/values.ts';
import { absolute } from './targets.ts';

type RateProgram = (words: Value[], place: Place) => Outcome;

export class Call {
  readonly name: string;
  readonly args: Value[];
  readonly place: Place;
  flags: Flag[] = [];
  operands: Value[] = [];
  /** The values of flags that follow an operand. */
  trailing: Value[] = [];
  finding: Finding = 'only-reads';
  /** What it prints, where the form of that is known. */
  output?: Value;
  /** Set by a builtin that changes the shell. */
  outcome?: Outcome;
  /** It runs other commands, which are parts of their own. */
  wraps = false;
  readonly #rateProgram: RateProgram;

  constructor(name: string, args: Value[], place: Place, rateProgram: RateProgram) {
    this.name = name;
    this.args = args;
    this.place = place;
    this.#rateProgram = rateProgram;
  }

  does(finding: Finding): void {
    this.finding = worst([this.finding, finding]);
  }

  /** Records a risk as a part of its own, so that the program's own reason cannot hide it. */
  alsoDoes(finding: Finding): void {
    note(this.place, finding, [this.name, ...this.args.map((arg) => arg.text)].join(' '));
  }

  /** Whether it has any of these flags. */
  has(names: string): boolean {
    const wanted = list(names);
    return this.flags.some((flag) => wanted.includes(flag.name));
  }

  hasOnly(names: string): boolean {
    const wanted = list(names);
    return this.flags.every((flag) => wanted.includes(flag.name));
  }

  values(names: string): Value[] {
    const wanted = list(names);
    return this.flags.flatMap(({ name, value }) => (value && wanted.includes(name) ? [value] : []));
  }

  /** Whether any argument matches. */
  mentions(pattern: RegExp): boolean {
    return this.args.some((arg) => pattern.test(arg.text));
  }

  use(role: Role, ...values: Value[]): void {
    for (const value of values) this.does(this.#rate(role, value));
  }

  #rate(role: Role, value: Value): Finding {
    switch (role) {
      case 'text':
        return 'only-reads';
      case 'read':
      case 'search':
        return rateReading(value, this.place, role === 'search');
      case 'measure':
        return rateMeasuring(value, this.place);
      case 'settings':
        return rateSettings(value, this.place);
      case 'write':
        return rateWriting(value, this.place);
      case 'wipe':
        return rateWiping(value, this.place);
      case 'format':
        return isDisk(value, this.place) ? 'wipes-disk' : 'deletes';
      default:
        return role;
    }
  }

  /** Whether it could begin with a dash once it is expanded. */
  mayBeFlag(value: Value): boolean {
    if (value.loose || isOpen(value.text.charAt(0)) || /^-./.test(value.text)) return true;
    if (!/^[*?[]/.test(value.pattern ?? '')) return false;
    const { cwd } = this.place.scope;
    // A pattern that matches nothing comes back as it is.
    const dashed = cwd && this.place.surroundings.expand(`${escapePattern(cwd)}/-*`);
    return !dashed || dashed.some((path) => !path.endsWith('/-*'));
  }

  /** From here on, its paths are taken from another folder. */
  enter(folder: Value): void {
    const { scope } = this.place;
    this.place.scope = { ...scope, cwd: known(absolute(folder, this.place)) };
  }

  /** From here on, what it runs is in a container or on another host. */
  leave(cwd = ELSEWHERE.home): void {
    Object.assign(this.place, { surroundings: ELSEWHERE, elsewhere: true, scope: freshScope(cwd) });
  }

  run(command: Value[], changes?: Partial<Place>): Outcome | undefined {
    if (command.length === 0) return undefined;
    this.wraps = true;
    return this.#rateProgram(command, deeper(this.place, changes));
  }

  /** For words that may be a command. They count only where they are worse than running code. */
  mayRun(command: Value[]): void {
    if (command.length === 0) return;
    const { parts } = this.place.line;
    const start = parts.length;
    this.#rateProgram(command, deeper(this.place));
    parts.push(...parts.splice(start).filter(({ level }) => isAbove(level, 'medium')));
  }

  /** Runs words as shell code, joined with spaces. */
  runScript(words: Value[], changes?: Partial<Place>): Outcome {
    this.wraps = true;
    if (words.some((word) => knownButNumbers(word) === undefined)) this.alsoDoes('hides-code');
    const script = words.map((word) => word.text).join(' ');
    return this.place.line.walk(script, deeper(this.place, changes));
  }
}
