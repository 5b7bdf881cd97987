// JSON with comments, as a tree that keeps the text of each value. Nothing passes through a
// JavaScript object or number on its way to the file, so all of it survives as written.
import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import type { JsonPath } from '../conversation/user-message.ts';

export const MAX_FILE_CHARACTERS = 5_000_000;
const MAX_DEPTH = 200;

export interface Value {
  type: Node['type'];
  start: number;
  end: number;
  text: string;
  /** Its key or index. */
  key: string | number;
  /** In an object, all from the start of its key up to the value. */
  head: string;
  children: Value[];
  scalar?: unknown;
}

export class JsonError extends Error {
  readonly line: number;

  constructor(message: string, text: string, offset: number) {
    super(message);
    this.line = text.slice(0, offset).split(/\r\n?|\n/).length;
  }
}

function tooDeep(text: string, offset: number): JsonError {
  return new JsonError(`it is nested more than ${MAX_DEPTH} levels deep`, text, offset);
}

function treeOf(text: string): Node {
  const errors: ParseError[] = [];
  let tree: Node | undefined;
  try {
    tree = parseTree(text.replace(/^\uFEFF/, ' '), errors, { allowTrailingComma: true });
  } catch {
    throw tooDeep(text, 0); // The parser has run out of stack.
  }
  const [first] = errors;
  if (tree && !first) return tree;
  const code = first ? printParseErrorCode(first.error) : 'ValueExpected';
  throw new JsonError(code.replace(/\B(?=[A-Z])/g, ' ').toLowerCase(), text, first?.offset ?? 0);
}

/** Throws a `JsonError`. `syntax` is read in place of `text`, and must be as long. */
export function parse(text: string, syntax = text): Value {
  function convert(item: Node, index: number, depth: number): Value {
    if (depth > MAX_DEPTH) throw tooDeep(text, item.offset);
    const [name, node = item] = item.type === 'property' ? (item.children ?? []) : [];
    const end = node.offset + node.length;
    return {
      type: node.type,
      start: node.offset,
      end,
      text: text.slice(node.offset, end),
      key: name ? (name.value as string) : index,
      head: text.slice(item.offset, node.offset),
      children: node.children?.map((child, at) => convert(child, at, depth + 1)) ?? [],
      scalar: node.value,
    };
  }
  return convert(treeOf(syntax), 0, 0);
}

export function tryParse(text: string, syntax = text): Value | JsonError {
  try {
    return parse(text, syntax);
  } catch (error) {
    if (error instanceof JsonError) return error;
    throw error;
  }
}

export function isContainer({ type }: Value): boolean {
  return type === 'object' || type === 'array';
}

/** Of two equal keys the last counts, as it does for a program that reads the file. */
export function childOf(parent: Value | undefined, key: string | number): Value | undefined {
  return parent?.children.findLast((child) => child.key === key);
}

export function valueAt(root: Value, path: JsonPath): Value | undefined {
  return path.reduce<Value | undefined>(childOf, root);
}

export function spliced(text: string, { start, end }: Value, replacement: string): string {
  return text.slice(0, start) + replacement + text.slice(end);
}

const canonicals = new WeakMap<Value, string>();

/** Blind to blanks, comments and escapes, but not to the order of keys or a number's spelling. */
export function canonical(value: Value): string {
  if (value.type === 'string') return JSON.stringify(value.scalar);
  if (!isContainer(value)) return value.text;
  let text = canonicals.get(value);
  if (text === undefined) {
    const named = (child: Value): string => `${JSON.stringify(child.key)}:${canonical(child)}`;
    text =
      value.type === 'array'
        ? `[${value.children.map(canonical).join()}]`
        : `{${value.children.map(named).join()}}`;
    canonicals.set(value, text);
  }
  return text;
}

export function isSame(one: Value, other: Value): boolean {
  return one.text === other.text || canonical(one) === canonical(other);
}

/** What a program would read. */
export function dataOf(value: Value): unknown {
  if (value.type === 'array') return value.children.map(dataOf);
  if (value.type !== 'object') return value.scalar;
  return Object.fromEntries(value.children.map((child) => [child.key, dataOf(child)]));
}
