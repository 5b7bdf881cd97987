import { readFileSync, statSync } from 'node:fs';
import {
  findNodeAtLocation,
  getNodeValue,
  type JSONPath,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { errorText, ProblemError } from '../conversation/messages.ts';

const MAX_BYTES = 1_000_000;

export interface JsoncFile {
  value: unknown;
  /** The line on which the value at `path` stands. */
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

function readText(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (!stats.isFile() || stats.size > MAX_BYTES)
    throw new Error('it is not a file of at most 1 MB');
  return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
}

function parse(text: string): JsoncFile {
  const lineAt = (offset: number): number => text.slice(0, offset).split('\n').length;
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) {
    const words = printParseErrorCode(errors[0].error).replace(/\B(?=[A-Z])/g, ' ');
    throw new Error(`line ${lineAt(errors[0].offset)}: ${words.toLowerCase()}`);
  }
  return {
    value: tree ? getNodeValue(tree) : {},
    lineOf: (path) => lineAt((tree && findNodeAtLocation(tree, path)?.offset) ?? 0),
  };
}

/** Reads JSON with comments. Undefined if there is no such file. */
export function readJsoncFile(path: string): JsoncFile | undefined {
  try {
    const text = readText(path);
    return text === undefined ? undefined : parse(text);
  } catch (error) {
    throw configMistake(path, errorText(error));
  }
}
