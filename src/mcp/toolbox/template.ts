// Parameters in the parts of a tool that are YAML rather than SQL.
import { isObject } from '../../engine/is-object.ts';
import type { Path } from './file/mistake.ts';
import type { Arguments } from './parameters.ts';

export const NAME = String.raw`[\p{L}_][\p{L}\d_]*`;

const WHOLE = new RegExp(`^:(${NAME})$`, 'u');
/** Not after a word, so that `12:30` and `/jobs:search` stay text. */
const IN_TEXT = new RegExp(String.raw`(?<![\w:]):(${NAME})`, 'gu');

/** A place where a parameter is used. */
export interface Use {
  name: string;
  path: Path;
}

/** The parameter that all of `value` stands for, as in `:sn`. */
export function placeholderIn(value: unknown): string | undefined {
  return typeof value === 'string' ? WHOLE.exec(value)?.[1] : undefined;
}

export function mapLeaves(
  value: unknown,
  change: (leaf: unknown, path: Path) => unknown,
  path: Path = [],
): unknown {
  const inner = (child: unknown, key: PropertyKey): unknown =>
    mapLeaves(child, change, [...path, key]);
  if (Array.isArray(value)) return value.map(inner);
  if (!isObject(value)) return value === undefined ? value : change(value, path);
  return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, inner(child, key)]));
}

export function leavesOf(value: unknown): { value: unknown; path: Path }[] {
  const leaves: { value: unknown; path: Path }[] = [];
  mapLeaves(value, (leaf, path) => leaves.push({ value: leaf, path }));
  return leaves;
}

export function usesIn(template: unknown): Use[] {
  return leavesOf(template).flatMap(({ value, path }) => {
    const name = placeholderIn(value);
    return name ? [{ name, path }] : [];
  });
}

/** Values keep their types, and one that is left out becomes undefined. */
export function fill(template: unknown, args: Arguments): unknown {
  return mapLeaves(template, (leaf) => {
    const name = placeholderIn(leaf);
    return name ? args[name] : leaf;
  });
}

export function usesInText(template: unknown): Use[] {
  return leavesOf(template).flatMap(({ value, path }) =>
    [...String(value).matchAll(IN_TEXT)].map(([, name = '']) => ({ name, path })),
  );
}

export function fillText(
  text: string,
  args: Arguments,
  encode = (value: string): string => value,
): string {
  return text.replace(IN_TEXT, (_, name: string) => encode(String(args[name] ?? '')));
}
