// Follows a script through every way that it can go, and rates each command on the way.
import {
  type AndOr,
  type Case,
  type CompoundList,
  type For,
  type Function as Definition,
  type If,
  parse,
  type ParsedScript,
  type Pipeline,
  type PipelineNode,
  type Select,
  type Statement,
  type TestExpression,
} from 'unbash';
import { isKnownProgram } from '../program.ts';
import { isPlainNumber, rateArithmetic } from './arithmetic.ts';
import { rateSimpleCommand } from './command.ts';
import { deeper, note, type Place, spend, TooComplex } from './place.ts';
import { mayFail, redirect } from './redirects.ts';
import { either, type Outcome, returning, type Scope, staying, union, widen } from './scope.ts';
import { known, UNKNOWN, UNKNOWN_WORDS, type Value } from './values.ts';
import { assign, isVariableName } from './variables.ts';
import { evaluate, evaluateParts, expand } from './words.ts';

type Node = PipelineNode | AndOr | CompoundList | Statement;

/** An earlier command may have read any part of the input, or replaced it. */
const LATER = { stdin: undefined, piped: false };
const CONDITIONAL = { ...LATER, guarded: true };

/** The parser's time grows with the square of the here-documents that one line opens. */
const MAX_OPENINGS = 5000;
/** It reads all the rest again for each substitution that is never closed. */
const MAX_UNCLOSED = 100;

function countUnclosed(source: string): number {
  let open = 0;
  for (const [bracket] of source.matchAll(/[$<>]\(|\)/g)) {
    open = bracket === ')' ? Math.max(0, open - 1) : open + 1;
  }
  return open;
}

function parseWithinLimits(source: string, place: Place): ParsedScript {
  spend(place, source.length / 16);
  const isCrowded = (line: string): boolean => line.split('<<').length > MAX_OPENINGS;
  if (isCrowded(source) && source.split(/(?<!\\)\n/).some(isCrowded)) throw new TooComplex();
  if (countUnclosed(source) > MAX_UNCLOSED) throw new TooComplex();
  return parse(source);
}

export function walkScript(source: ParsedScript | string, place: Place): Outcome {
  const script = typeof source === 'string' ? parseWithinLimits(source, place) : source;
  const errors = script.errors ?? [];
  if (errors.some(({ message }) => message.includes('nesting depth'))) throw new TooComplex();
  const [first] = errors;
  if (first) {
    note(place, 'unparseable', typeof source === 'string' ? fromLineAt(first.pos, source) : '$(…)');
  }
  return sequence(script.commands, place);
}

function fromLineAt(position: number, source: string): string {
  return source.slice(source.lastIndexOf('\n', position - 1) + 1) || source;
}

/** Walks a node once for each scope that it can start in. */
function walkFrom(scopes: Scope[], node: Node, place: Place, changes?: Partial<Place>): Outcome {
  // Code that seems out of reach is rated all the same.
  const starts = scopes.length > 0 ? scopes : [place.scope];
  const outcomes = starts.map((scope) => walk(node, { ...place, ...changes, scope }));
  return outcomes.length === 1 && outcomes[0] ? outcomes[0] : merge(outcomes);
}

function merge(outcomes: Outcome[]): Outcome {
  return {
    ok: union(outcomes.flatMap((outcome) => outcome.ok)),
    failed: union(outcomes.flatMap((outcome) => outcome.failed)),
  };
}

function endingIn(scopes: Scope[]): Outcome {
  return { ok: scopes, failed: scopes };
}

function walk(node: Node, place: Place): Outcome {
  switch (node.type) {
    case 'Command':
      return rateSimpleCommand(node, place, callFunction);
    case 'Statement':
      if (!node.background) return walk(node.command, place);
      walk(node.command, { ...place, forked: true });
      return staying(place.scope);
    case 'CompoundList':
      return sequence(node.commands, deeper(place));
    case 'AndOr':
      return andOr(node, place);
    case 'Pipeline':
      return pipeline(node, place);
    case 'BraceGroup':
      return walk(node.body, place);
    case 'Subshell':
      walk(node.body, { ...place });
      return staying(place.scope);
    case 'Redirected': {
      redirect(node.redirects, place);
      const { ok, failed } = walk(node.command, { ...place });
      return { ok, failed: mayFail(node.redirects) ? union(failed, [place.scope]) : failed };
    }
    case 'If':
      return branches(node, place);
    case 'Case':
      return cases(node, place);
    case 'For':
    case 'Select':
      return forLoop(node, place);
    case 'While':
      return repeat(place, (round) => {
        const tested = either(walk(node.clause, { ...round }));
        return union(tested, either(walkFrom(tested, node.body, round, CONDITIONAL)));
      });
    case 'ArithmeticFor':
      for (const expression of [node.initialize, node.test, node.update]) {
        rateArithmetic(expression, 'for ((…))', place, evaluateParts);
      }
      return repeat(place, (round) => {
        for (const expression of [node.test, node.update]) {
          rateArithmetic(expression, 'for ((…))', round, evaluateParts);
        }
        return either(walk(node.body, { ...round, ...CONDITIONAL }));
      });
    case 'ArithmeticCommand':
      rateArithmetic(node.expression, `((${node.body}))`, place, evaluateParts);
      return staying(place.scope);
    case 'TestCommand':
      test(node.expression, place);
      return staying(place.scope);
    case 'Function':
      return define(node, place);
    case 'Coproc':
      note(place, 'changes-shell', 'coproc');
      walk(node.body, { ...place, forked: true });
      return staying(place.scope);
  }
}

function sequence(statements: readonly Statement[], place: Place): Outcome {
  let outcome = staying(place.scope);
  for (const [index, statement] of statements.entries()) {
    outcome = walkFrom(either(outcome), statement, place, index > 0 ? LATER : {});
  }
  return statements.length === 1 ? outcome : { ...outcome, output: undefined };
}

function andOr({ commands, operators }: AndOr, place: Place): Outcome {
  let ok = [place.scope];
  let failed: Scope[] = [];
  for (const [index, command] of commands.entries()) {
    const isOr = operators[index - 1] === '||';
    const next = walkFrom(isOr ? failed : ok, command, place, index > 0 ? CONDITIONAL : {});
    ok = isOr ? union(ok, next.ok) : next.ok;
    failed = isOr ? next.failed : union(failed, next.failed);
  }
  return { ok, failed };
}

function pipeline({ commands, operators, prefixes }: Pipeline, place: Place): Outcome {
  const [only] = commands;
  if (only && commands.length === 1) {
    const outcome = walk(only, place);
    return prefixes.some(({ type }) => type === 'Negation') ? endingIn(either(outcome)) : outcome;
  }
  let { stdin } = place;
  for (const [index, command] of commands.entries()) {
    const { output } = walk(command, { ...place, stdin, piped: index > 0, forked: true });
    stdin = operators[index] === '|&' ? undefined : output;
  }
  return staying(place.scope, stdin);
}

function branches(node: If, place: Place): Outcome {
  const outcomes = [];
  let untaken = [place.scope];
  for (const { clause, then } of [node, ...node.elif]) {
    const tested = walkFrom(untaken, clause, place, clause === node.clause ? {} : LATER);
    outcomes.push(walkFrom(tested.ok, then, place, CONDITIONAL));
    untaken = tested.failed;
  }
  outcomes.push(node.else ? walkFrom(untaken, node.else, place, CONDITIONAL) : endingIn(untaken));
  return merge(outcomes);
}

function cases(node: Case, place: Place): Outcome {
  evaluate(node.word, place);
  for (const pattern of node.items.flatMap((item) => item.pattern)) evaluate(pattern, place);
  const fallsThrough = node.items.some((item) => item.terminator?.endsWith('&'));
  let scopes = [place.scope];
  for (const { body } of node.items) {
    const outcome = walkFrom(fallsThrough ? scopes : [place.scope], body, place, CONDITIONAL);
    scopes = union(scopes, either(outcome));
  }
  return endingIn(scopes);
}

/** Goes through the body once for each word, as each can be a different file. */
function forLoop(node: For | Select, place: Place): Outcome {
  const listed = node.wordlist?.flatMap((word) => expand(word, place)) ?? [UNKNOWN_WORDS];
  const items = node.type === 'Select' || listed.length === 0 ? [...listed, UNKNOWN_WORDS] : listed;
  const name = node.name.value;
  const leaving: Scope[] = [];
  let scopes = [place.scope];
  for (const item of items) {
    const round = (start: Place): Scope[] => {
      spend(start, 8);
      const text = item.loose && !item.found && !item.pattern ? UNKNOWN.text : item.text;
      assign(name, { ...item, text, many: false, filled: item.many }, `for ${name}`, start);
      return either(walk(node.body, { ...start, ...CONDITIONAL }));
    };
    const ends = union(scopes, leaving).map((scope) => {
      const start = { ...place, scope, leaving };
      return item.many ? repeat(start, round).ok : round(start);
    });
    scopes = union(...ends);
  }
  place.leaving?.push(...union(leaving));
  return endingIn(union(scopes, leaving));
}

/** For a body that runs any number of times: goes round until a round can change nothing more. */
function repeat(place: Place, round: (start: Place) => Scope[]): Outcome {
  let { scope } = place;
  for (;;) {
    const leaving: Scope[] = [];
    const ends = [...round({ ...place, scope, leaving }), ...leaving];
    spend(place, (ends.length * scope.variables.size) / 4);
    const wider = widen(scope, ends);
    if (wider === scope) break;
    scope = wider;
  }
  place.leaving?.push(scope);
  return endingIn(union([place.scope, scope]));
}

function test(expression: TestExpression, place: Place): void {
  switch (expression.type) {
    case 'TestUnary': {
      const { operator, operand } = expression;
      const name = known(evaluate(operand, place)) ?? '';
      if (/^-[vR]$/.test(operator) && !isVariableName(name)) {
        note(place, 'hides-code', `${operator} ${operand.text}`);
      }
      return;
    }
    case 'TestBinary': {
      const { left, operator, right } = expression;
      const sides = [evaluate(left, place), evaluate(right, place)];
      const isArithmetic = /^-(eq|ne|lt|le|gt|ge)$/.test(operator);
      if (isArithmetic && !sides.every((side) => isPlainNumber(side, place))) {
        note(place, 'hides-code', `${left.text} ${operator} ${right.text}`);
      }
      return;
    }
    case 'TestLogical':
      for (const operand of expression.operands) test(operand, place);
      return;
    case 'TestNot':
      return test(expression.operand, place);
    case 'TestGroup':
      return test(expression.expression, place);
  }
}

/** The body is rated at each call or, if none is seen, once the whole line has been walked. */
function define(node: Definition, place: Place): Outcome {
  const name = node.name.value;
  const isOwnName = /^[\w-]+$/.test(name) && name !== 'command_not_found_handle';
  if (!isOwnName || isKnownProgram(name)) note(place, 'changes-shell', `${name}() {…}`);
  spend(place, place.scope.functions.size / 16);
  const scope = { ...place.scope, functions: new Map(place.scope.functions).set(name, node) };
  const anywhere = { ...place, scope: { ...scope, cwd: undefined } };
  if (!place.line.uncalled.has(node)) {
    place.line.uncalled.set(node, () => callFunction([{ text: name }, UNKNOWN_WORDS], anywhere));
  }
  return staying(scope);
}

function callFunction([first, ...args]: Value[], place: Place): Outcome | undefined {
  const name = known(first) ?? '';
  const definition = place.scope.functions.get(name);
  if (!definition) return undefined;
  place.line.uncalled.set(definition, undefined);
  const { scope, forked, guarded } = place;
  const calling = [...(place.calling ?? []), { definition, forked, guarded }];
  const cycle = calling.slice(calling.findIndex((call) => call.definition === definition) + 1);
  if (cycle.length > 0) {
    const isEndless = !cycle.some((call) => call.guarded) && !place.leaving?.length;
    const multiplies = isEndless && cycle.some((call) => call.forked);
    note(place, multiplies ? 'fork-bomb' : 'hides-code', `${name}() {…}`);
    return staying(scope);
  }
  const leaving: Scope[] = [];
  const outcome = walk(definition.body, {
    ...place,
    forked: false,
    guarded: false,
    scope: { ...scope, args: args.some((arg) => arg.many) ? undefined : args },
    calling,
    leaving,
  });
  return endingIn(union(either(outcome), leaving).map((end) => returning(end, scope)));
}
