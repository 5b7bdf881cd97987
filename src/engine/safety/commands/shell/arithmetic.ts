// Bash evaluates the text of a variable in arithmetic, and a subscript in that text can run a
// command. So arithmetic is safe only on what is known to be a number.
import type { ArithmeticExpression, ArithmeticWord, WordPart } from 'unbash';
import { deeper, note, type Place, spend } from './place.ts';
import { isNumeric, NUMBER, UNKNOWN, type Value } from './values.ts';
import { assign, isVariableName, lookUp } from './variables.ts';

type Evaluate = (parts: readonly WordPart[], place: Place) => Value;

const CONSTANT = new RegExp(`^(0x[\\da-f]+|(\\d+#)?[\\d${NUMBER}]+)$`, 'i');

function assigns({ operator }: { operator: string }): boolean {
  return /^(([-+*/%&|^]|<<|>>)?=|\+\+|--)$/.test(operator);
}

export function rateArithmetic(
  expression: ArithmeticExpression | undefined,
  source: string,
  place: Place,
  evaluate: Evaluate,
): void {
  let isPlain = true;
  // A long sum is a deep tree, so this does not recurse.
  const pending = expression ? [expression] : [];
  for (let node = pending.pop(); node; node = pending.pop()) {
    spend(place, 1);
    switch (node.type) {
      case 'ArithmeticWord':
        if (!isPlainWord(node, place, evaluate)) isPlain = false;
        break;
      case 'ArithmeticCommandExpansion': {
        const output = node.script && place.line.walk(node.script, deeper(place)).output;
        isPlain &&= isNumeric(output ?? UNKNOWN);
        break;
      }
      case 'ArithmeticGroup':
        pending.push(node.expression);
        break;
      case 'ArithmeticTernary':
        pending.push(node.alternate, node.consequent, node.test);
        break;
      case 'ArithmeticUnary':
        if (assigns(node) && !assignNumber(node.operand, source, place)) isPlain = false;
        pending.push(node.operand);
        break;
      case 'ArithmeticBinary':
        if (assigns(node) && !assignNumber(node.left, source, place)) isPlain = false;
        pending.push(node.right, node.left);
    }
  }
  if (!isPlain) note(place, 'hides-code', source);
}

/** For a subscript, an offset or a side of `-eq`, which are arithmetic too. */
export function isPlainNumber(value: Value, place: Place): boolean {
  const text = value.text.trim();
  if (isVariableName(text)) return isNumeric(lookUp(text, place));
  return CONSTANT.test(text) || isNumeric(value);
}

function isPlainWord(word: ArithmeticWord, place: Place, evaluate: Evaluate): boolean {
  if (word.parts) return isPlainNumber(evaluate(word.parts, place), place);
  const name = /^\$(\w+|[?$#])$/.exec(word.value)?.[1];
  return isPlainNumber(name ? lookUp(name, place) : { text: word.value }, place);
}

/** Returns whether the assignment is harmless. */
function assignNumber(target: ArithmeticExpression, source: string, place: Place): boolean {
  if (target.type !== 'ArithmeticWord' || !isVariableName(target.value)) return false;
  // The assignment may be skipped, so the old value has to be harmless too.
  if (!isNumeric(lookUp(target.value, place))) return false;
  assign(target.value, { text: NUMBER }, source, place);
  return true;
}
