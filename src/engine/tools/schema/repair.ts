// Servers' JSON schemas, put into a shape that every model service takes.
import type { JsonSchema } from '../../conversation/events.ts';
import { isObject } from '../../is-object.ts';
import { targetOf } from './pointer.ts';

/** Past either, a part is left open: any value will do, and the server checks it. */
const MAX_DEPTH = 24;
const MAX_NODES = 5000;
const TYPES = ['object', 'array', 'string', 'number', 'integer', 'boolean', 'null'];
const DROPPED = ['$schema', '$id', '$ref', '$defs', '$comment', 'definitions', 'prefixItems'];
const TEXTS = ['title', 'description', 'format', 'pattern'];
const BRANCHES = ['anyOf', 'oneOf', 'allOf'];
const SINGLES = ['additionalProperties', 'propertyNames', 'contains', 'not', 'if', 'then', 'else'];

export function propertiesOf({ properties }: JsonSchema): Record<string, JsonSchema> {
  return isObject(properties) ? (properties as Record<string, JsonSchema>) : {};
}

export function requiredOf({ required }: JsonSchema): string[] {
  return Array.isArray(required) ? required.filter((name) => typeof name === 'string') : [];
}

export function branchesOf(schema: JsonSchema, keys = BRANCHES): JsonSchema[] {
  return keys.flatMap((key) => schema[key] ?? []).filter(isObject);
}

function typesOf(schema: JsonSchema): string[] {
  const names = [schema.type].flat().filter((type) => typeof type === 'string');
  const types = names.map((type) => type.toLowerCase()).filter((type) => TYPES.includes(type));
  if (types.length > 0) return types;
  if (schema.properties) return ['object'];
  return schema.items ? ['array'] : [];
}

class Repair {
  readonly #root: unknown;
  #nodes = 0;

  constructor(root: unknown) {
    this.#root = root;
  }

  /** `within` are the references being followed, of which none may be followed again. */
  node(given: unknown, depth = 0, within: string[] = []): JsonSchema {
    if (!isObject(given) || depth > MAX_DEPTH || ++this.#nodes > MAX_NODES) return {};
    const { $ref: reference, ...beside } = given;
    if (typeof reference === 'string') {
      const found = within.includes(reference) ? undefined : targetOf(this.#root, reference);
      const merged = { ...(isObject(found) && found), ...beside };
      return this.node(merged, depth + 1, [...within, reference]);
    }

    const child = (each: unknown): JsonSchema => this.node(each, depth + 1, within);
    const children = (all: JsonSchema): JsonSchema =>
      Object.fromEntries(Object.entries(all).map(([name, each]) => [name, child(each)]));
    const types = typesOf(given);
    const schema: JsonSchema = {
      ...given,
      type: types.length > 1 ? types : types[0],
      properties: types.includes('object') ? children(propertiesOf(given)) : undefined,
      patternProperties: isObject(given.patternProperties)
        ? children(given.patternProperties)
        : undefined,
      required: requiredOf(given).length > 0 ? [...new Set(requiredOf(given))] : undefined,
      items: types.includes('array') ? child(itemsOf(given)) : undefined,
      enum: Array.isArray(given.enum) && given.enum.length > 0 ? given.enum : undefined,
    };
    for (const key of TEXTS) {
      schema[key] = typeof given[key] === 'string' ? given[key].toWellFormed() : undefined;
    }
    for (const key of SINGLES) if (isObject(given[key])) schema[key] = child(given[key]);
    for (const key of BRANCHES) {
      const branches = branchesOf(given, [key]);
      schema[key] = branches.length > 0 ? branches.map(child) : undefined;
    }
    const isKept = ([key, value]: [string, unknown]): boolean =>
      value !== undefined &&
      !DROPPED.includes(key) &&
      (value !== null || key === 'const' || key === 'default');
    return Object.fromEntries(Object.entries(schema).filter(isKept));
  }
}

/** A tuple becomes a list of any of its members. */
function itemsOf({ items, prefixItems }: JsonSchema): unknown {
  const tuple = prefixItems ?? items;
  return Array.isArray(tuple) ? { anyOf: tuple } : items;
}

/** At the top, services take a plain object only. So the branches' properties are laid together. */
function flatten(schema: JsonSchema): JsonSchema {
  const binding = [schema, ...branchesOf(schema, ['allOf']).map(flatten)];
  const all = [...binding, ...branchesOf(schema, ['anyOf', 'oneOf']).map(flatten)];
  const properties = new Map<string, JsonSchema>();
  for (const [name, property] of all.flatMap((each) => Object.entries(propertiesOf(each)))) {
    const other = properties.get(name);
    const differs = other && JSON.stringify(other) !== JSON.stringify(property);
    properties.set(name, differs ? { anyOf: [other, property] } : property);
  }
  const required = [...new Set(binding.flatMap(requiredOf))];
  const { additionalProperties } = schema;
  return {
    type: 'object',
    properties: Object.fromEntries(properties),
    ...(required.length > 0 && { required }),
    ...(additionalProperties ? { additionalProperties } : {}),
  };
}

export function repairSchema(schema: unknown): JsonSchema {
  return flatten(new Repair(schema).node(schema));
}
