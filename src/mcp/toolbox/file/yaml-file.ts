import { readFileSync, statSync } from 'node:fs';
import { type Document, isMap, isNode, isScalar, isSeq, parseDocument, visit } from 'yaml';
import type { Mistake, Path } from './mistake.ts';

const MAX_BYTES = 2_000_000;

export interface YamlFile {
  value: unknown;
  lineOf(mistake: Mistake): number;
}

export function readText(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new Error('there is no such file');
  if (!stats.isFile() || stats.size > MAX_BYTES)
    throw new Error('it is not a file of at most 2 MB');
  const bytes = readFileSync(path);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Error('it is not in UTF-8');
  }
}

/** Where the deepest part of `path` that the file has starts. */
function offsetOf(node: unknown, [step, ...rest]: Path): number | undefined {
  if (isMap(node)) {
    const pair = node.items.find(({ key }) => isScalar(key) && String(key.value) === step);
    return pair && (offsetOf(pair.value, rest) ?? startOf(pair.key));
  }
  const item = isSeq(node) ? node.items[Number(step)] : undefined;
  return item ? (offsetOf(item, rest) ?? startOf(item)) : undefined;
}

function startOf(node: unknown): number | undefined {
  return isNode(node) ? node.range?.[0] : undefined;
}

/** The parser's own check of aliases does not say where they are. */
function strayAlias(document: Document): { pos: number[]; message: string } | undefined {
  const anchors = new Set<string | undefined>();
  let stray;
  visit(document, {
    Value: (_, { anchor }) => void anchors.add(anchor),
    Alias: (_, { source, range }) => {
      if (anchors.has(source)) return;
      stray ??= { pos: range, message: `There is no anchor &${source} above` };
    },
  });
  return stray;
}

export function readYamlFile(path: string): YamlFile {
  const text = readText(path).replace(/\r\n?/g, '\n');
  const lineAt = (offset = 0): number => text.slice(0, offset).split('\n').length;
  const document = parseDocument(text, { merge: true, prettyErrors: false, logLevel: 'error' });
  const error = document.errors[0] ?? strayAlias(document);
  if (error) throw new Error(`line ${lineAt(error.pos[0])}: ${error.message}`);
  return {
    value: document.toJS({ maxAliasCount: 10_000 }) ?? {},
    lineOf({ path: steps, near = '' }) {
      const start = offsetOf(document.contents, steps) ?? 0;
      return lineAt(Math.max(start, text.indexOf(near, start)));
    },
  };
}
