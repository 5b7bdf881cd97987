// Turns a word into the arguments that it can become, and rates whatever runs on the way.
import { forEachChild, parse, type SyntaxNode, type Word, type WordPart } from 'unbash';
import { anyOf } from '../../../regexps.ts';
import { rateArithmetic } from './arithmetic.ts';
import { alternatives } from './braces.ts';
import { Fields, join } from './fields.ts';
import { expandParameter } from './parameters.ts';
import { deeper, note, type Place, spend } from './place.ts';
import {
  ANY,
  hasMarks,
  NUMBER,
  UNKNOWN,
  UNKNOWN_WORDS,
  type Value,
  withoutMarks,
} from './values.ts';
import { lookUp } from './variables.ts';

type Text = Pick<Word, 'text' | 'value' | 'parts'>;

const ALL_ARGS = /^"?\$(@|\{@\})"?$/;
const ALL_ELEMENTS = /^"\$\{(\w+)\[@\]\}"$/;
const TILDE = /^(\w+=)?~([\w.+-]*)(?=\/|$)/;
/** What the parser would have made a part of its own, had it read the text as bash does. */
const MISSED = anyOf([
  /[*?]/,
  /`|\$[({\w]/,
  // Braces that are closed, and hold a list or a range.
  /\{(?=[^{}]*\})[^{}]*(,|\.\.)/,
]);

/** As the argument of a command: with braces, splitting and patterns. */
export function expand(word: Word, place: Place): Value[] {
  const values = expandText(word, place);
  for (const value of values) {
    value.source = word.text;
    spend(place, 1 + value.text.length / 256);
  }
  return values;
}

/** As the value of an assignment: one string. */
export function evaluate(word: Text, place: Place): Value {
  return join(partsOf(word, place).map((part) => evaluatePart(part, place)));
}

export function evaluateParts(parts: readonly WordPart[], place: Place): Value {
  return join(parts.map((part) => evaluatePart(part, place)));
}

function expandText(word: Text, place: Place): Value[] {
  if (!word.parts && /^[\w./:=@%+,-]+$/.test(word.text)) return [{ text: word.text }];
  if (ALL_ARGS.test(word.text) && place.scope.args && word.text.startsWith('"')) {
    return place.scope.args.map((arg) => ({ ...arg }));
  }
  const array = place.scope.variables.get(ALL_ELEMENTS.exec(word.text)?.[1] ?? '');
  if (array?.elements) return array.elements.map((element) => ({ ...element }));
  if (word.parts?.some((part) => part.type === 'BraceExpansion')) {
    return expandBraces(word.parts, place);
  }
  const fields = new Fields();
  for (const part of partsOf(word, place)) {
    switch (part.type) {
      case 'Literal':
        fields.add(MISSED.test(part.text.replace(/\\./gs, '')) ? UNKNOWN_WORDS : literal(part));
        break;
      case 'Glob':
        fields.add(glob(part, place));
        break;
      case 'ExtendedGlob':
        rateNested(part, place);
        fields.add(UNKNOWN_WORDS);
        break;
      case 'CommandExpansion':
        fields.addUnquoted(outputOf(part, place));
        break;
      case 'SimpleExpansion':
      case 'ParameterExpansion':
        fields.addUnquoted(evaluatePart(part, place));
        break;
      default:
        fields.add(evaluatePart(part, place));
    }
  }
  return fields.finish();
}

function expandBraces(parts: readonly WordPart[], place: Place): Value[] {
  const texts = parts.map((part) => part.text);
  const index = parts.findIndex((part) => part.type === 'BraceExpansion');
  const choices = alternatives(texts[index] ?? '');
  if (!choices) {
    evaluateParts(parts, place);
    return [{ ...UNKNOWN_WORDS }];
  }
  return choices.flatMap((choice) => {
    const text = texts.with(index, choice).join('');
    if (!text) return [];
    spend(place, 8 + text.length / 8);
    const word = parseWord(text);
    if (!word) note(place, 'unparseable', text);
    const inner = deeper(place);
    const values = word ? expandText(word, inner) : [{ ...UNKNOWN_WORDS }];
    place.scope = inner.scope;
    return values;
  });
}

function parseWord(text: string): Word | undefined {
  const script = parse(`: ${text}`);
  const command = script.commands[0]?.command;
  const word = command?.type === 'Command' ? command.suffix[0] : undefined;
  return word?.type === 'Word' && word.text === text && !script.errors?.length ? word : undefined;
}

/** With a leading `~` replaced. */
function partsOf(word: Text, place: Place): readonly WordPart[] {
  const { text, value } = word;
  const parts = word.parts ?? [{ type: 'Literal', text, value, pos: 0, end: 0 }];
  const [first] = parts;
  const [tilde, name = '', user = ''] = TILDE.exec(text) ?? [];
  if (!tilde || first?.type !== 'Literal') return parts;
  const home = { ...first, type: 'SingleQuoted', value: name + homeOf(user, place) } as const;
  const rest = { text: first.text.slice(tilde.length), value: first.value.slice(tilde.length) };
  return [home, { ...first, ...rest }, ...parts.slice(1)];
}

function homeOf(user: string, place: Place): string {
  const { home } = place.surroundings;
  if (user === '') return lookUp('HOME', place).text;
  if (user === '+') return lookUp('PWD', place).text;
  if (/^[\d+-]/.test(user)) return ANY;
  if (home.endsWith(`/${user}`)) return home;
  return user === 'root' ? '/root' : `/home/${user}`;
}

function literal(part: { value: string }): Value {
  return { text: part.value };
}

function glob(part: WordPart & { type: 'Glob' }, place: Place): Value {
  rateNested(part, place);
  if (/[$`]/.test(part.text)) return UNKNOWN_WORDS;
  // Whatever quotes do within brackets, the brackets match one character.
  return { text: part.text, pattern: /['"\\]/.test(part.text) ? '?' : part.text, many: true };
}

function evaluatePart(part: WordPart, place: Place): Value {
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
      return literal(part);
    case 'AnsiCQuoted':
      // A NUL ends the string.
      return { text: withoutMarks(part.value).split('\0')[0] ?? '' };
    case 'DoubleQuoted':
    case 'LocaleString':
      return evaluateParts(part.parts, place);
    case 'SimpleExpansion':
      return /^\$[@*]$/.test(part.text) ? UNKNOWN_WORDS : lookUp(part.text.slice(1), place);
    case 'ParameterExpansion': {
      const inner = deeper(place);
      const value = expandParameter(part, inner, evaluate);
      Object.assign(place, { scope: inner.scope, stdin: inner.stdin });
      return value;
    }
    case 'ArithmeticExpansion':
      if (!part.expression && /\w/.test(part.text)) note(place, 'unparseable', part.text);
      rateArithmetic(part.expression, part.text, place, evaluateParts);
      return { text: NUMBER };
    case 'CommandExpansion':
      return outputOf(part, place);
    case 'ProcessSubstitution':
      // What it prints mixes with the command's own output, which is then no longer as it seems.
      if (part.operator === '>') note(place, 'changes-shell', part.text);
      outputOf(part, part.operator === '>' ? { ...place, stdin: undefined } : place);
      return { text: '/dev/fd/63' };
    default:
      rateNested(part, place);
      return /[$`'"\\]/.test(part.text) ? UNKNOWN : { text: part.text };
  }
}

function outputOf(part: Extract<WordPart, { script: unknown }>, place: Place): Value {
  // `${ ...; }` runs in this very shell.
  if (!part.script || part.text.startsWith('${')) note(place, 'hides-code', part.text);
  const inner = deeper(place, { leaving: undefined, forked: true });
  const output = part.script && place.line.walk(part.script, inner).output;
  // It may have read some of the input.
  place.stdin = undefined;
  if (!output) return UNKNOWN;
  const text = output.text.endsWith('\n') ? output.text.replace(/(?<!\n)\n+$/, '') : output.text;
  return { ...output, text, many: output.many && (hasMarks(text) || output.pattern !== undefined) };
}

function rateNested(part: WordPart, place: Place): void {
  const inner = deeper(place);
  forEachChild(part, (child: SyntaxNode) => evaluatePart(child as WordPart, inner));
  place.scope = inner.scope;
}
