// A simple command: assignments, words and redirections.
import type { Assignment, Command } from 'unbash';
import { rateProgram } from '../program.ts';
import { isPlainNumber } from './arithmetic.ts';
import { join } from './fields.ts';
import { note, type Place } from './place.ts';
import { mayFail, redirect } from './redirects.ts';
import { type Outcome, type Scope, staying, type Variable } from './scope.ts';
import { known, UNKNOWN, type Value } from './values.ts';
import { assign, lookUp, remember } from './variables.ts';
import { evaluate, expand } from './words.ts';

/** Gives an outcome if the words name a function of the command line. */
type CallFunction = (words: Value[], place: Place) => Outcome | undefined;

export function rateSimpleCommand(
  command: Command,
  place: Place,
  callFunction: CallFunction,
): Outcome {
  const words = (command.name ? [command.name, ...command.args] : []).flatMap((word) =>
    word.type === 'Word' ? expand(word, place) : declaration(word, place),
  );
  const assignments = command.prefix.filter((each) => each.type === 'Assignment');
  if (words.length === 0) {
    for (const each of assignments) assign(each.name, valueOf(each, place), each.text, place);
    redirect(command.redirects, place);
    return staying(place.scope);
  }

  const keepsOutput = redirect(command.redirects, place);
  const before = place.scope;
  for (const each of assignments) {
    const value = { ...valueOf(each, place), exported: true };
    if (each.name === 'IFS' && known(words[0]) === 'read') remember('IFS', value, place);
    else assign(each.name, value, each.text, place);
  }
  const { ok, failed, output } = callFunction(words, place) ?? rateProgram(words, place);

  // An assignment in front of a command lasts only as long as that command.
  const restore = (scope: Scope): Scope => {
    const after = { ...place, scope };
    for (const { name } of assignments) remember(name, before.variables.get(name), after);
    return after.scope;
  };
  const restored = new Map([...ok, ...failed].map((scope) => [scope, restore(scope)]));
  const all = (scopes: Scope[]): Scope[] => scopes.map((scope) => restored.get(scope) ?? scope);
  const unrun = mayFail(command.redirects) ? [before] : [];
  return {
    ok: all(ok),
    failed: [...all(failed), ...unrun],
    output: keepsOutput ? output : undefined,
  };
}

/** As in `export NAME=value`. */
function declaration(assignment: Assignment, place: Place): Value {
  const word = join([{ text: `${assignment.name}=` }, valueOf(assignment, place)]);
  return { ...word, many: false, source: assignment.text };
}

function valueOf({ name, value, index, append, text }: Assignment, place: Place): Variable {
  if (index && !isPlainNumber(evaluate(index, place), place)) note(place, 'hides-code', text);
  if (value.type === 'ArrayValue') {
    if (value.elements.some((each) => each.text.startsWith('['))) note(place, 'hides-code', text);
    const elements = value.elements.flatMap((each) => expand(each, place));
    return append ? UNKNOWN : { ...UNKNOWN, elements };
  }
  const result = evaluate(value, place);
  if (index) return UNKNOWN;
  return append ? join([lookUp(name, place), result]) : result;
}
