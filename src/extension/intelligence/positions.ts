// Models cannot count columns, and miscount lines. So a symbol is found by its name.
import * as vscode from 'vscode';
import { literally } from '../../engine/regexps.ts';
import type { Declaration } from './service.ts';

const NAME_CHARACTER = '[\\p{L}\\p{N}_$]';
/** As in `Cart.total`, `cart::total` and `$cart->total`. */
const QUALIFIER = /\.|::|->/;
/** Room for what stands between an owner and its member, such as `()?.`. */
const MAX_GAP = 16;

export interface Positions {
  /** The likeliest first. */
  candidates: vscode.Position[];
  /** The lines that declare the name, from 1, if no line was given. */
  declared: number[];
}

/** Takes `total`, `total()`, `Cart.total` and `function total(a)` for the same name. */
function parse(symbol: string): { name: string; owner?: string } {
  const words = symbol
    .replace(/[(<].*/s, '')
    .trim()
    .split(/\s+/);
  const parts = (words.at(-1) ?? '').split(QUALIFIER).filter(Boolean);
  return { name: parts.at(-1) ?? symbol, owner: parts.at(-2) };
}

function occurrences(document: vscode.TextDocument, name: string): vscode.Position[] {
  const escaped = literally(name);
  // In PHP and the shell, a dollar sign may stand before a name.
  const whole = new RegExp(`(?<![\\p{L}\\p{N}_])${escaped}(?!${NAME_CHARACTER})`, 'gu');
  return [...document.getText().matchAll(whole)].map(({ index }) => document.positionAt(index));
}

/** It looks only a little way back, since a minified file has thousands of places on one line. */
function follows(owner: string, document: vscode.TextDocument, at: vscode.Position): boolean {
  const start = at.with({ character: Math.max(0, at.character - owner.length - MAX_GAP) });
  const before = document.getText(new vscode.Range(start, at));
  return before.replace(/[^\p{L}\p{N}_]+$/u, '').endsWith(owner);
}

/** `line` counts from 1. Without it, the name's declaration comes before its uses. */
export function positionsOf(
  document: vscode.TextDocument,
  outline: Declaration[],
  { symbol, line }: { symbol: string; line?: number },
): Positions {
  const { name, owner } = parse(symbol);
  const all = occurrences(document, name);
  if (line !== undefined) {
    const distance = (at: vscode.Position): number => Math.abs(at.line + 1 - line);
    return { candidates: all.sort((a, b) => distance(a) - distance(b)), declared: [] };
  }

  const named = outline.filter((each) => parse(each.symbol.name).name === name);
  const owned = named.filter(({ parent }) => owner && parent?.name === owner);
  const declarations = (owned.length > 0 ? owned : named).flatMap(
    ({ symbol: { selectionRange } }) => all.find((at) => selectionRange.contains(at)) ?? [],
  );
  const qualified =
    owner && owned.length === 0 ? all.filter((at) => follows(owner, document, at)) : [];
  return {
    candidates: [...new Set([...qualified, ...declarations, ...all])],
    declared: qualified.length > 0 ? [] : declarations.map((at) => at.line + 1),
  };
}
