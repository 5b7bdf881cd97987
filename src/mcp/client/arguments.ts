// What is checked before the user is asked. The server checks the rest.
import * as z from 'zod';
import type { JsonSchema } from '../../engine/conversation/events.ts';
import { branchesOf, isObject, propertiesOf, requiredOf } from './schema.ts';

type Path = (string | number)[];

function takesNull(schema: JsonSchema): boolean {
  if (schema.nullable === true) return true;
  if (Array.isArray(schema.enum)) return schema.enum.includes(null);
  if (schema.type) return [schema.type].flat().includes('null');
  const branches = branchesOf(schema);
  return branches.length === 0 || branches.some(takesNull);
}

/** Models write null for an argument that they mean to leave out. It stays where it has a meaning. */
function tidy(
  value: unknown,
  schema: JsonSchema,
  path: Path,
  lacks: (path: Path) => void,
): unknown {
  const { items } = schema;
  if (Array.isArray(value) && isObject(items)) {
    return value.map((item, index) => tidy(item, items, [...path, index], lacks));
  }
  if (!isObject(value)) return value;
  const properties = propertiesOf(schema);
  const kept = Object.entries(value).flatMap(([name, each]) => {
    const property = properties[name] ?? {};
    if (each === null && !takesNull(property)) return [];
    return [[name, tidy(each, property, [...path, name], lacks)]];
  });
  const tidied = Object.fromEntries(kept);
  for (const name of requiredOf(schema)) {
    // Some servers require a property and give its default too, which they then apply.
    const hasDefault = properties[name]?.default !== undefined;
    if (!Object.hasOwn(tidied, name) && !hasDefault) lacks([...path, name]);
  }
  return tidied;
}

export function parametersOf(schema: JsonSchema): z.ZodType<JsonSchema> {
  return z.looseObject({}).transform((args, context) => {
    const lacks = (path: Path): void =>
      context.addIssue({ code: 'custom', path, message: 'is missing' });
    return tidy(args, schema, [], lacks) as JsonSchema;
  });
}
