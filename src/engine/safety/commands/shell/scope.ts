// The state of the shell at one point of a command line. A change makes a new scope.
import type { Function as Definition } from 'unbash';
import { isNumeric, NUMBER, UNKNOWN, type Value } from './values.ts';

export interface Variable extends Value {
  exported?: boolean;
  /** Those of an array. */
  elements?: Value[];
  /** It ends with the function that declared it. */
  local?: boolean;
}

export interface Scope {
  /** Undefined once it cannot be known. */
  cwd: string | undefined;
  /** The shell is here only if a `cd` failed. */
  strayed?: boolean;
  /** Those that the command line itself has set. */
  variables: ReadonlyMap<string, Variable>;
  /** The others may no longer be what the surroundings say. */
  opaque?: boolean;
  /** `$1` and on, if they are known. */
  args?: Value[];
  functions: ReadonlyMap<string, Definition>;
}

/** The scopes that a command can leave behind, and what it prints, where that is known. */
export interface Outcome {
  ok: Scope[];
  failed: Scope[];
  output?: Value;
}

const MAX_SCOPES = 8;

export function freshScope(cwd: string | undefined): Scope {
  return { cwd, variables: new Map(), functions: new Map() };
}

export function staying(scope: Scope, output?: Value): Outcome {
  return { ok: [scope], failed: [scope], output };
}

export function either(outcome: Outcome): Scope[] {
  return union(outcome.ok, outcome.failed);
}

/** Keeps a few apart. Past that, the likeliest stays and one vague scope covers the rest. */
export function union(...lists: Scope[][]): Scope[] {
  const scopes = [...new Set(lists.flat())];
  const [first] = scopes;
  return first && scopes.length > MAX_SCOPES ? [first, widen(first, scopes)] : scopes;
}

/** A scope that knows only what all agree on: `scope` itself, if it claims no more than that. */
export function widen(scope: Scope, others: Scope[]): Scope {
  let wide = scope;
  for (const other of others) {
    if (wide.cwd !== undefined && wide.cwd !== other.cwd) wide = { ...wide, cwd: undefined };
    if (wide.args && wide.args !== other.args) wide = { ...wide, args: undefined };
    if (other.opaque && !wide.opaque) wide = { ...wide, opaque: true };
    if (wide.functions.size > 0 && wide.functions !== other.functions) {
      wide = { ...wide, functions: new Map() };
    }
    if (wide.variables !== other.variables) wide = widenVariables(wide, other);
  }
  return wide;
}

function widenVariables(scope: Scope, other: Scope): Scope {
  const changes: [string, Variable][] = [];
  for (const name of new Set([...scope.variables.keys(), ...other.variables.keys()])) {
    const mine = scope.variables.get(name);
    const theirs = other.variables.get(name);
    if (mine === theirs || mine === UNKNOWN) continue;
    if (!mine || !theirs || !isCount(mine) || !isCount(theirs)) changes.push([name, UNKNOWN]);
    else if (mine.text !== NUMBER) changes.push([name, { text: NUMBER }]);
  }
  if (changes.length === 0) return scope;
  return { ...scope, variables: new Map([...scope.variables, ...changes]) };
}

function isCount(value: Variable): boolean {
  return (
    value.text.length > 0 &&
    !value.many &&
    !value.local &&
    !/\s/.test(value.text) &&
    isNumeric(value)
  );
}

/** What a shell that is started from this one begins with. */
export function childScope(scope: Scope, args: Value[] | undefined): Scope {
  const variables = new Map<string, Variable>();
  for (const [name, value] of scope.variables) {
    variables.set(name, value.exported ? value : UNKNOWN);
  }
  return { ...scope, variables, args, functions: new Map() };
}

/** What is left of a function's scope once it has returned to `caller`. */
export function returning(scope: Scope, caller: Scope): Scope {
  const variables = new Map(scope.variables);
  for (const [name, { local }] of variables) if (local) variables.set(name, UNKNOWN);
  return { ...scope, variables, args: caller.args };
}

/** After code that could have set anything. */
export function forgetting(scope: Scope): Scope {
  return { ...scope, variables: new Map(), opaque: true };
}
