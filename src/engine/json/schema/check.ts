// Validates whole documents, and tells which errors a replacement has brought.
import { runInNewContext } from 'node:vm';
import { type OutputUnit, type Schema, validate } from '@cfworker/json-schema';
import { type JsonPath, labelOf } from '../../conversation/user-message.ts';
import { clip } from '../../sources/files/lines.ts';
import { dataOf, type Value } from '../document.ts';
import type { Schemas } from './load.ts';

const MAX_SECONDS = 3;
/** These only announce the errors that follow them. */
const HEADINGS = new Set(
  `$ref $recursiveRef allOf if dependentSchemas
  properties patternProperties additionalProperties unevaluatedProperties
  items prefixItems additionalItems unevaluatedItems`.split(/\s+/),
);

interface Violation {
  path: JsonPath;
  words: string;
  /** The same if an element has merely moved. */
  identity: string;
}

/** A schema's pattern can take for ever, and only `vm` can break off a regular expression. */
export function withinTime<Result>(work: () => Result): Result {
  try {
    return runInNewContext('work()', { work }, { timeout: MAX_SECONDS * 1000 }) as Result;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new Error(`It took more than ${MAX_SECONDS} s, perhaps for a slow pattern.`);
  }
}

function errorsAgainst(data: unknown, schema: Schema, { lookup }: Schemas): OutputUnit[] {
  // Up to draft 7, whatever stands beside a `$ref` is ignored.
  const draft = /draft-0/.test(String(schema.$schema)) ? '7' : '2020-12';
  const { errors } = validate(data, schema, draft, lookup, false);
  return errors.filter(({ keyword }) => !HEADINGS.has(keyword));
}

function violationOf(unit: OutputUnit, data: unknown): Violation {
  const path: JsonPath = [];
  let value = data;
  for (const step of unit.instanceLocation.split('/').slice(1)) {
    const key = decodeURIComponent(step).replaceAll('~1', '/').replaceAll('~0', '~');
    path.push(Array.isArray(value) ? Number(key) : key);
    value = (value as Record<string, unknown> | undefined)?.[key];
  }
  const keys = path.filter((key) => typeof key === 'string');
  const scalar = typeof value === 'object' ? null : value;
  const words = wordsOf(unit);
  const rule = unit.keyword === 'uniqueItems' ? unit.keyword : words;
  return { path, words, identity: JSON.stringify([keys, rule, scalar]) };
}

/** The validator's own words for these say nothing, or the opposite. */
function wordsOf({ keyword, error }: OutputUnit): string {
  if (keyword === 'false') return 'The schema does not allow this here.';
  return keyword === 'maxProperties' ? error.replace('at least', 'at most') : error;
}

function violationsIn(root: Value, schemas: Schemas): Violation[] {
  const data = dataOf(root);
  const errors = schemas.roots.flatMap((schema) => errorsAgainst(data, schema, schemas));
  return errors.map((unit) => violationOf(unit, data));
}

/** One line for each. Those in the node at `path` come first. */
export function newErrors(before: Value, after: Value, path: JsonPath, schemas: Schemas): string[] {
  if (schemas.roots.length === 0) return [];
  const now = withinTime(() => violationsIn(after, schemas));
  if (now.length === 0) return [];
  const earlier = withinTime(() => violationsIn(before, schemas));
  const known = Map.groupBy(earlier, ({ identity }) => identity);
  const isInside = (each: Violation): boolean => path.every((key, at) => each.path[at] === key);
  // Of errors that look alike, those outside the node are the old ones.
  const outsideFirst = [...now.filter((each) => !isInside(each)), ...now.filter(isInside)];
  const brought = outsideFirst.filter(({ identity }) => !known.get(identity)?.pop());
  const lines = [...brought.filter(isInside), ...brought].map(
    (each) => `${labelOf(each.path)}: ${clip(each.words, 500)}`,
  );
  return [...new Set(lines)];
}
