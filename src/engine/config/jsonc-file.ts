import { isUtf8 } from 'node:buffer';
import { statSync } from 'node:fs';
import {
  findNodeAtLocation,
  getNodeValue,
  type JSONPath,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { errorText, ProblemError } from '../conversation/messages.ts';
import { readUpTo } from '../read-up-to.ts';

const MAX_MB = 1;
const SYMBOL_ADVICE = '. Text needs straight double quotes, and commas and colons must be ASCII.';

export interface JsoncFile {
  value: unknown;
  /** The line on which the value at `path` stands or, if it is missing, what should hold it. */
  lineOf(path: JSONPath): number;
}

export function configMistake(source: string, mistake: string): ProblemError {
  return new ProblemError({ code: 'bad-config', args: { source, mistake } });
}

export function mistakesIn(
  issues: { path: PropertyKey[]; message: string }[],
  lineOf?: JsoncFile['lineOf'],
): string {
  const mistakes = issues.map(({ path, message }) => {
    const line = lineOf && `line ${lineOf(path as JSONPath)}`;
    return [line, path.join('.'), message].filter(Boolean).join(': ');
  });
  return mistakes.join('; ');
}

/** The first line that the text of a mistake names. */
export function lineIn(mistake: string): number {
  return Number(/\bline (\d+): /.exec(mistake)?.[1] ?? 1);
}

/** Undefined if there is no such file. */
export function readText(path: string, maxMb: number): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return undefined;
  const bytes = readUpTo(path, stats, maxMb * 1e6);
  if (!bytes) throw new Error(`it is not a file of at most ${maxMb} MB`);
  if (!isUtf8(bytes)) throw new Error('it is not in UTF-8');
  return new TextDecoder().decode(bytes);
}

export function parseJsonc(text: string): JsoncFile {
  try {
    return parse(text);
  } catch (error) {
    // The parser has run out of stack.
    throw error instanceof RangeError ? new Error('it is nested too deeply') : error;
  }
}

function parse(text: string): JsoncFile {
  const lineAt = (offset: number): number => text.slice(0, offset).split('\n').length;
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) {
    const code = printParseErrorCode(errors[0].error);
    const words = code.replace(/\B(?=[A-Z])/g, ' ').toLowerCase();
    const advice = code === 'InvalidSymbol' ? SYMBOL_ADVICE : '';
    throw new Error(`line ${lineAt(errors[0].offset)}: ${words}${advice}`);
  }
  const lineOf = (path: JSONPath): number => {
    const node = tree && findNodeAtLocation(tree, path);
    return node || path.length === 0 ? lineAt(node?.offset ?? 0) : lineOf(path.slice(0, -1));
  };
  return {
    value: tree ? getNodeValue(tree) : {},
    lineOf,
  };
}

/** Reads JSON with comments. Undefined if there is no such file. */
export function readJsoncFile(path: string): JsoncFile | undefined {
  try {
    const text = readText(path, MAX_MB);
    return text === undefined ? undefined : parseJsonc(text);
  } catch (error) {
    throw configMistake(path, errorText(error));
  }
}
