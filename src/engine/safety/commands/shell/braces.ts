// Brace expansion, which bash does on a word's text before anything else.
import { NUMBER } from './values.ts';

const TOKEN = /\\.|\$'(?:\\.|[^'\\])*'|'[^']*'|"(?:\\.|[^"\\])*"|./gs;
const NUMBERS = /^\{-?\d+\.\.-?\d+(\.\.-?\d+)?\}$/;
const LETTERS = /^\{([a-z]\.\.[a-z]|[A-Z]\.\.[A-Z])\}$/;

/** The texts that `{...}` stands for, or undefined if they cannot be told. */
export function alternatives(braces: string): string[] | undefined {
  // A range is given as two unknown numbers, to show that it is more than one word.
  if (NUMBERS.test(braces)) return [NUMBER, NUMBER];
  if (LETTERS.test(braces)) return letters(braces.charCodeAt(1), braces.charCodeAt(4));
  if (/\$\(|`/.test(braces)) return undefined;

  const texts = [];
  let text = '';
  let depth = 0;
  for (const [token] of braces.slice(1, -1).matchAll(TOKEN)) {
    if (token === '{') depth++;
    if (token === '}') depth--;
    if (token === ',' && depth === 0) {
      texts.push(text);
      text = '';
    } else {
      text += token;
    }
  }
  return texts.length > 0 && depth === 0 ? [...texts, text] : undefined;
}

function letters(from: number, to: number): string[] {
  const length = Math.abs(to - from) + 1;
  const step = Math.sign(to - from);
  return Array.from({ length }, (_, index) => String.fromCharCode(from + index * step));
}
