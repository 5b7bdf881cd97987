// What is checked before the user is asked. The server checks the rest.
import * as z from 'zod';
import type { JsonSchema } from '../../conversation/events.ts';
import { isObject } from '../../is-object.ts';
import { meant } from './meant.ts';
import { branchesOf, propertiesOf, requiredOf } from './repair.ts';

type Path = (string | number)[];
type Complain = (path: Path, message: string) => void;

/** Empty if any type will do. */
function typesOf(schema: JsonSchema): string[] {
  if (schema.type) return [schema.type].flat() as string[];
  const branches = branchesOf(schema).map(typesOf);
  return branches.some((types) => types.length === 0) ? [] : branches.flat();
}

/** Such an id has been rounded on the way, and would name another record. */
function isRounded(value: unknown, types: string[]): boolean {
  const isHuge = Number.isInteger(value) && !Number.isSafeInteger(value);
  return isHuge && types.length > 0 && !types.includes('number');
}

function takesNull(schema: JsonSchema): boolean {
  if (schema.nullable === true) return true;
  if (Array.isArray(schema.enum)) return schema.enum.includes(null);
  if (schema.type) return [schema.type].flat().includes('null');
  const branches = branchesOf(schema);
  return branches.length === 0 || branches.some(takesNull);
}

/** Models write null for an argument that they mean to leave out. It stays where it has a meaning. */
function tidy(given: unknown, schema: JsonSchema, path: Path, complain: Complain): unknown {
  const types = typesOf(schema);
  const value = meant(given, { types, options: schema.enum as unknown[] | undefined });
  if (isRounded(value, types)) complain(path, 'has too many digits for a number. Put it in quotes');
  const { items } = schema;
  if (Array.isArray(value) && isObject(items)) {
    return value.map((item, index) => tidy(item, items, [...path, index], complain));
  }
  if (!isObject(value)) return value;
  const properties = propertiesOf(schema);
  const kept = Object.entries(value).flatMap(([name, each]) => {
    const property = properties[name] ?? {};
    if (each === null && !takesNull(property)) return [];
    return [[name, tidy(each, property, [...path, name], complain)]];
  });
  const tidied = Object.fromEntries(kept);
  for (const name of requiredOf(schema)) {
    // Some servers require a property and give its default too, which they then apply.
    const hasDefault = properties[name]?.default !== undefined;
    if (!Object.hasOwn(tidied, name) && !hasDefault) complain([...path, name], 'is missing');
  }
  return tidied;
}

export function parametersOf(schema: JsonSchema): z.ZodType<JsonSchema> {
  return z.looseObject({}).transform((args, context) => {
    const complain: Complain = (path, message) =>
      context.addIssue({ code: 'custom', path, message });
    return tidy(args, schema, [], complain) as JsonSchema;
  });
}
