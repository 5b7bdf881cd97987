// `${name...}` in all its forms.
import type { ParameterExpansionPart, Word, WordPart } from 'unbash';
import { isPlainNumber } from './arithmetic.ts';
import { note, type Place } from './place.ts';
import { isOpen, NUMBER, UNKNOWN, UNKNOWN_WORDS, UNSET, type Value } from './values.ts';
import { assign, lookUp } from './variables.ts';

type Evaluate = (word: Word, place: Place) => Value;

export function expandParameter(
  part: ParameterExpansionPart,
  place: Place,
  evaluate: Evaluate,
): Value {
  const { parameter, prefix, index, operation, text } = part;
  const requireNumber = (word: Word | undefined): void => {
    if (word && !isPlainNumber(evaluate(word, place), place)) note(place, 'hides-code', text);
  };
  const isList = /^[@*]$/.test(index?.text ?? parameter);
  if (!isList) requireNumber(index);
  // The name that `${!x}` follows can have a subscript, or be that of a secret.
  if (prefix === '!' || !/^(\w+|[-?$#!@*])$/.test(parameter)) note(place, 'hides-code', text);
  if (prefix === '#' && !operation) return { text: NUMBER };

  const whole = lookUp(parameter, place);
  const unknown = isList || prefix ? UNKNOWN_WORDS : UNKNOWN;
  const value = (index || isList || prefix) && parameter !== 'PIPESTATUS' ? unknown : whole;
  switch (operation?.type) {
    case undefined:
      return value;
    case 'Default': {
      const operand = evaluate(operation.operand, place);
      if (operation.operand.parts?.some(mayExpandAgain)) note(place, 'hides-code', text);
      if (operation.operator.endsWith('=')) assign(parameter, UNKNOWN, text, place);
      if (operation.operator.endsWith('+')) return unknown;
      if (value.text === UNSET && operation.operator === ':-' && !operation.operand.parts) {
        return /^[\w./~-]+$/.test(operation.operand.text) ? operand : unknown;
      }
      return value.text === '' || (isOpen(value.text) && !value.found) ? unknown : value;
    }
    case 'Slice':
      requireNumber(operation.offset);
      requireNumber(operation.length);
      return unknown;
    case 'Replace':
      evaluate(operation.pattern, place);
      evaluate(operation.replacement, place);
      return unknown;
    case 'Remove':
    case 'CaseModification':
      if (operation.operand) evaluate(operation.operand, place);
      return unknown;
    default:
      note(place, 'hides-code', text);
      return unknown;
  }
}

/** Within double quotes or a here-document, the single quotes of a default protect nothing. */
function mayExpandAgain(part: WordPart): boolean {
  return (part.type === 'SingleQuoted' || part.type === 'AnsiCQuoted') && /[$`]/.test(part.value);
}
