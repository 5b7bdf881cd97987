// Finds an edit's lines whatever their indentation, and puts its new lines in the file's style.
import { commonest } from '../files/lines.ts';
import { type Match, occurrences } from './match.ts';

const indentOf = (line: string): string => line.slice(0, line.length - line.trimStart().length);
const hasText = (line: string): boolean => line.trim() !== '';

export function looseMatches(text: string, old: string, replacement: string): Match[] {
  if (!hasText(old)) return [];
  const lines = text.split('\n');
  const oldLines = old.replace(/\n$/, '').split('\n');
  const newLines = replacement.split('\n');
  const fileStep = stepOf(lines);
  const modelStep = stepOf(newLines) ?? stepOf(oldLines) ?? (/^\t/m.test(old) ? '\t' : '  ');

  const matches: Match[] = [];
  let line = 0;
  let start = 0;
  let trimmedStart = 0;
  for (const at of occurrences(trimmed(lines), trimmed(oldLines))) {
    for (; trimmedStart < at; line++) {
      start += (lines[line] ?? '').length + 1;
      trimmedStart += (lines[line] ?? '').trim().length + 1;
    }
    const found = lines.slice(line, line + oldLines.length);
    const indents = pairIndents(oldLines, found);
    // Lines that nest differently are different code, at least in Python and YAML.
    if (!indents) continue;
    const end = start + found.join('\n').length + (old.endsWith('\n') ? 1 : 0);
    const styled = newLines.map((next) => restyle(next, indents, modelStep, fileStep ?? modelStep));
    matches.push({ start, end: Math.min(end, text.length), text: styled.join('\n') });
  }
  return matches;
}

function trimmed(lines: string[]): string {
  return `\n${lines.map((line) => line.trim()).join('\n')}\n`;
}

/** One level of indentation. A single space is alignment, as in a block comment. */
function stepOf(lines: string[]): string | undefined {
  const indents = lines.filter(hasText).map(indentOf);
  const steps = indents.slice(1).map((indent, index) => {
    const above = indents[index] ?? '';
    return indent.slice(above.length) || above.slice(indent.length);
  });
  return commonest(steps.filter((step) => step !== '' && step !== ' '));
}

type IndentPair = [model: string, file: string];

/** Shallowest first. Undefined unless deeper on one side always means deeper on the other. */
function pairIndents(oldLines: string[], found: string[]): IndentPair[] | undefined {
  const indents = new Map<string, string>();
  for (const [index, line] of oldLines.entries()) {
    if (!hasText(line)) continue;
    const real = indentOf(found[index] ?? '');
    if ((indents.get(indentOf(line)) ?? real) !== real) return undefined;
    indents.set(indentOf(line), real);
  }
  const pairs = [...indents].sort(([a], [b]) => a.length - b.length);
  const nested = pairs.every(([, file], at) => file.length > (pairs[at - 1]?.[1].length ?? -1));
  return nested ? pairs : undefined;
}

function restyle(line: string, pairs: IndentPair[], modelStep: string, fileStep: string): string {
  if (!hasText(line)) return '';
  const depth = indentOf(line).length;
  const [model, file] = pairs.findLast(([known]) => known.length <= depth) ?? pairs[0] ?? ['', ''];
  const levels = Math.floor((depth - model.length) / modelStep.length);
  const alignment = ' '.repeat(depth - model.length - levels * modelStep.length);
  const indent =
    levels < 0 ? file.slice(0, levels * fileStep.length) : file + fileStep.repeat(levels);
  return indent + alignment + line.trimStart();
}
