import { type Document, isMap, isNode, isScalar, isSeq, parseDocument, visit } from 'yaml';
import { readText } from '../../../engine/config/jsonc-file.ts';
import type { Mistake, Path } from './mistake.ts';

const MAX_MB = 2;

export interface YamlFile {
  value: unknown;
  lineOf(mistake: Mistake): number;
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
  const text = readText(path, MAX_MB)?.replace(/\r\n?/g, '\n');
  if (text === undefined) throw new Error('there is no such file');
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
