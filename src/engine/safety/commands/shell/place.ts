// Where a piece of a command line runs, and the record that all its pieces share.
import type { Function as Definition, ParsedScript } from 'unbash';
import { type Finding, levelOf, toRating } from '../effects.ts';
import type { Surroundings } from '../../surroundings.ts';
import type { CommandPart } from '../verdict.ts';
import type { Outcome, Scope } from './scope.ts';
import type { Value } from './values.ts';

const MAX_DEPTH = 100;
/** A step is about one word. The longest command that can run has fewer than half as many. */
const MAX_STEPS = 150_000;

export class TooComplex extends Error {}

export interface Line {
  parts: CommandPart[];
  steps: number;
  /** Each function that is defined: a way to rate it, until a call has done that. */
  uncalled: Map<Definition, (() => void) | undefined>;
  /** Rates a script that is nested in a word or handed to a shell. */
  walk(script: ParsedScript | string, place: Place): Outcome;
}

export interface Place {
  line: Line;
  surroundings: Surroundings;
  elsewhere?: boolean;
  /** Each command has a place of its own, and changes this as its words are expanded. */
  scope: Scope;
  stdin?: Value;
  /** Its input is certain to be a pipe. */
  piped?: boolean;
  depth: number;
  /** Collects the scopes that `break`, `continue` and `return` leave with. */
  leaving?: Scope[];
  /** The functions that are running, each with how it was reached from the one before. */
  calling?: { definition: Definition; forked?: boolean; guarded?: boolean }[];
  /** Since the last of them began, a pipe or `&` has made a new process. */
  forked?: boolean;
  /** Since the last of them began, a condition had to hold. */
  guarded?: boolean;
}

export function spend(place: Place, steps: number): void {
  place.line.steps += steps;
  if (place.line.steps > MAX_STEPS) throw new TooComplex();
}

export function deeper(place: Place, changes?: Partial<Place>): Place {
  if (place.depth >= MAX_DEPTH) throw new TooComplex();
  return { ...place, ...changes, depth: place.depth + 1 };
}

/** Records something other than a program, unless it is safe. */
export function note(place: Place, finding: Finding, source: string): void {
  if (levelOf(finding) !== 'safe') record(place, toRating(finding, source));
}

export function record(place: Place, part: CommandPart): void {
  if (place.elsewhere) part.elsewhere = true;
  place.line.parts.push(part);
}
