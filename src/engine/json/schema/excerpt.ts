// What the model is shown of a schema: all of a small one, and of a large one what bears on the
// node.
import type { Schema } from '@cfworker/json-schema';
import type { JsonPath } from '../../conversation/user-message.ts';
import { isObject } from '../../is-object.ts';
import { clip } from '../../sources/files/lines.ts';
import type { Lookup, Schemas } from './load.ts';

const MAX_CHARACTERS = 12_000;
/** A longer part is shown with only those properties that the node or the request names. */
const MAX_PART_CHARACTERS = 5_000;
const MAX_NAMES_CHARACTERS = 1_500;
/** What is referred to is shown apart, and the others are for editors. */
const LEFT_OUT = new Set(['definitions', '$defs', 'defaultSnippets', '$comment']);

function schemasAmong(values: unknown[]): Schema[] {
  return values.flat().filter(isObject) as Schema[];
}

/** With all else that may apply to the same value. */
function withBranches(parts: Schema[], lookup: Lookup): Schema[] {
  const all = new Set(parts);
  for (const part of all) {
    const { allOf, anyOf, oneOf, __absolute_ref__: url = '' } = part;
    const branches = [lookup[url], allOf, anyOf, oneOf, part.then, part.else];
    for (const branch of schemasAmong(branches)) all.add(branch);
  }
  return [...all];
}

function partsFor(key: string | number, schema: Schema): unknown[] {
  const { items, prefixItems, additionalItems, properties, patternProperties } = schema;
  if (typeof key === 'number') {
    return [Array.isArray(items) ? (items[key] ?? additionalItems) : (prefixItems?.[key] ?? items)];
  }
  const named = Object.entries(properties ?? {}).filter(([name]) => name === key);
  const matched = Object.entries(patternProperties ?? {}).filter(([pattern]) =>
    new RegExp(pattern, 'u').test(key),
  );
  const found = [...named, ...matched].map(([, part]) => part);
  return found.length > 0 ? found : [schema.additionalProperties];
}

function partsAt(path: JsonPath, { roots, lookup }: Schemas): Schema[] {
  return path.reduce(
    (parts: Schema[], key) =>
      schemasAmong(withBranches(parts, lookup).flatMap((part) => partsFor(key, part))),
    roots,
  );
}

function narrowed(properties: Record<string, unknown>, words: string): object {
  const { named = [], others = [] } = Object.groupBy(Object.entries(properties), ([name]) =>
    words.includes(name.toLowerCase()) ? 'named' : 'others',
  );
  const names = clip(others.map(([name]) => name).join(', '), MAX_NAMES_CHARACTERS);
  return { ...Object.fromEntries(named), ...(names && { '(also allowed)': names }) };
}

/** With `words`, it is narrowed to the properties in those. */
function render(part: unknown, words?: string): { text: string; referrers: Schema[] } {
  const referrers: Schema[] = [];
  const maps = new Set<unknown>();
  const text = JSON.stringify(part, function (this: unknown, key, value: unknown) {
    if (LEFT_OUT.has(key) && !maps.has(this)) return undefined;
    if (!isObject(value)) return value;
    if (typeof value.$ref === 'string') referrers.push(value);
    if (key !== 'properties' || maps.has(this)) return value;
    const properties = words === undefined ? value : narrowed(value, words);
    maps.add(properties);
    return properties;
  });
  return { text, referrers };
}

/** The parts, and then what they refer to, nearest first. Stops when there is too much. */
function linesFor(parts: Schema[], lookup: Lookup, words?: string): string {
  const queue = new Map<unknown, string>(parts.map((part) => [part, '']));
  let lines = '';
  for (const [part, name] of queue) {
    const whole = render(part);
    const isLong = words !== undefined && whole.text.length > MAX_PART_CHARACTERS;
    const { text, referrers } = isLong ? render(part, words) : whole;
    lines += `\n${name}${text}`;
    if (lines.length > MAX_CHARACTERS) break;
    for (const { $ref, __absolute_ref__: url = '' } of referrers) {
      const target = lookup[url];
      if (isObject(target) && !queue.has(target)) queue.set(target, `${$ref} is `);
    }
  }
  return lines;
}

/** `words` are the node and the request. Undefined if no schema says anything of the node. */
export function excerptOf(schemas: Schemas, path: JsonPath, words: string): string | undefined {
  const { roots, lookup } = schemas;
  if (roots.length === 0) return undefined;
  const whole = linesFor(roots, lookup);
  if (whole.length <= MAX_CHARACTERS) return `The schema of the whole file:${whole}`;
  const part = linesFor(partsAt(path, schemas), lookup, words.toLowerCase());
  return part ? `The part of the schema for this node:${clip(part, MAX_CHARACTERS)}` : undefined;
}
