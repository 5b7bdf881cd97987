// A spec's schemas as a model should see them: in one piece, of a bounded size, and only what is
// sent.
import type { JsonSchema } from '../../conversation/events.ts';
import { isObject } from '../../is-object.ts';
import { branchesOf, propertiesOf, requiredOf } from '../../tools/schema/repair.ts';

/**
 * Levels of properties, and the most parts that may then be visited. The first that fits is taken.
 */
const ATTEMPTS = [
  [8, 800],
  [4, 800],
  [3, 800],
  [2, 800],
  [1, 4000],
] as const;
const MAX_NESTING = 40;
const MAX_OPTIONS = 300;
const MAX_DESCRIPTION = 1000;
const TEXTS = ['description', 'format', 'pattern'];
const NUMBERS = [
  'minimum',
  'maximum',
  'minLength',
  'maxLength',
  'minItems',
  'maxItems',
  'multipleOf',
];
const FILE = {
  type: 'object',
  properties: { filename: { type: 'string' }, text: { type: 'string' } },
  required: ['filename', 'text'],
  format: 'file',
};

interface Way {
  /** Of properties, still to be shown. */
  levels: number;
  /** The schemas that this one is part of. */
  within: unknown[];
  /** It is one of an `allOf`. */
  isInherited?: boolean;
}

const isScalar = (value: unknown): boolean => value === null || typeof value !== 'object';

function isList(value: unknown): value is unknown[] {
  return Array.isArray(value) && value.length <= MAX_OPTIONS && value.every(isScalar);
}

const BOUNDS = { exclusiveMinimum: 'minimum', exclusiveMaximum: 'maximum' };

function isKeptAsItIs(key: string, value: unknown): boolean {
  if (NUMBERS.includes(key)) return typeof value === 'number';
  if (['type', 'default', 'example'].includes(key)) return isScalar(value) || isList(value);
  if (['enum', 'required'].includes(key)) return isList(value);
  return ['readOnly', 'deprecated', 'nullable'].includes(key) && value === true;
}

/** A keyword as the model is shown it, or nothing. */
function plainKeyword(key: string, given: JsonSchema): JsonSchema | undefined {
  const value = given[key];
  if (isKeptAsItIs(key, value)) return { [key]: value };
  if (TEXTS.includes(key) && typeof value === 'string') {
    return { [key]: value.slice(0, MAX_DESCRIPTION).trim() };
  }
  if (key === 'exclusiveMinimum' || key === 'exclusiveMaximum') {
    // Before OpenAPI 3.1 it is a flag beside the bound.
    const bound = value === true ? given[BOUNDS[key]] : value;
    return typeof bound === 'number' ? { [key]: bound } : undefined;
  }
  if (key === 'const' && isScalar(value)) return { enum: [value] };
  return key === 'x-nullable' && value === true ? { nullable: true } : undefined;
}

/** The keywords that hold no schema and help to write a value. */
function plainKeywords(given: JsonSchema): JsonSchema {
  const schema: JsonSchema = {};
  for (const key of Object.keys(given)) Object.assign(schema, plainKeyword(key, given));
  const isFile =
    schema.format === 'binary' ||
    schema.type === 'file' ||
    (given.contentMediaType === 'application/octet-stream' && !given.contentEncoding);
  return isFile ? { ...schema, type: 'string', format: 'binary' } : schema;
}

/** Where they differ, the later one counts. */
function merge(below: JsonSchema, above: JsonSchema): JsonSchema {
  const properties = { ...propertiesOf(below) };
  for (const [name, property] of Object.entries(propertiesOf(above))) {
    properties[name] = Object.hasOwn(properties, name)
      ? merge(properties[name]!, property)
      : property;
  }
  return {
    ...below,
    ...above,
    ...(Object.keys(properties).length > 0 && { properties }),
    required: [...requiredOf(below), ...requiredOf(above)],
  };
}

/** A required name that is no property is a slip of the spec, which must not block every call. */
function withoutReadOnly(schema: JsonSchema): JsonSchema {
  if (!schema.properties) return schema;
  const kept = new Map(
    Object.entries(propertiesOf(schema)).filter(([, { readOnly }]) => !readOnly),
  );
  return {
    ...schema,
    properties: Object.fromEntries(kept),
    required: requiredOf(schema).filter((name) => kept.has(name)),
  };
}

/** The subtypes that a discriminator chooses from, each with the value that names it. */
function subtypesOf(given: JsonSchema, isInherited = false): JsonSchema[] | undefined {
  const { propertyName: name, mapping } = isObject(given.discriminator) ? given.discriminator : {};
  if (typeof name !== 'string') return undefined;
  const mapped = Object.entries(isObject(mapping) ? mapping : {});
  const listed = branchesOf(given, ['oneOf', 'anyOf']);
  // A parent lists its children, and a child that inherits from it is none of its siblings.
  if (listed.length === 0 && isInherited) return undefined;
  const branches = listed.length > 0 ? listed : mapped.map(([, $ref]) => ({ $ref }));
  return branches.map((branch) => {
    if (typeof branch.$ref !== 'string') return branch;
    const own = branch.$ref.split('/').at(-1);
    const values = mapped
      .filter(([, to]) => to === branch.$ref || to === own)
      .map(([value]) => value);
    const property = { enum: values.length > 0 ? values : [own] };
    return { allOf: [branch], properties: { [name]: property }, required: [name] };
  });
}

class Expansion {
  readonly #schemas: Map<string, JsonSchema>;
  room: number;

  constructor(schemas: Map<string, JsonSchema>, room: number) {
    this.#schemas = schemas;
    this.room = room;
  }

  expand(given: unknown, way: Way): JsonSchema {
    if (!isObject(given) || --this.room < 0 || way.within.length > MAX_NESTING) return {};
    if (way.within.includes(given)) {
      if (way.isInherited && !given.properties) return {};
      const { type = given.properties && 'object' } = plainKeywords(given);
      return { type, additionalProperties: true, description: 'Nested like the one around it.' };
    }
    const within = [...way.within, given];
    const target = typeof given.$ref === 'string' && this.#schemas.get(given.$ref);
    const parts = [
      ...(target ? [this.expand(target, { ...way, within })] : []),
      ...branchesOf(given, ['allOf']).map((part) =>
        this.expand(part, { ...way, within, isInherited: true }),
      ),
      this.#own(given, { ...way, within }),
    ];
    const whole = parts.reduce(merge);
    return way.isInherited ? whole : withoutReadOnly(whole);
  }

  #own(given: JsonSchema, { levels, within, isInherited }: Way): JsonSchema {
    const schema = plainKeywords(given);
    const inner = (each: unknown): JsonSchema => this.expand(each, { levels, within });
    const deeper = (each: unknown): JsonSchema => this.expand(each, { levels: levels - 1, within });
    const { items, prefixItems, additionalProperties: others } = given;
    if (items ?? prefixItems) schema.items = inner(prefixItems ? { anyOf: prefixItems } : items);
    const properties = Object.entries(propertiesOf(given));
    if (levels === 0 && properties.length > 0) {
      return { type: 'object', ...schema, required: [], additionalProperties: true };
    }
    if (properties.length > 0) {
      schema.properties = Object.fromEntries(
        properties.map(([name, each]) => [name, deeper(each)]),
      );
    }
    if (others) {
      schema.additionalProperties = isObject(others) && levels > 0 ? deeper(others) : true;
    }
    const branches = subtypesOf(given, isInherited) ?? branchesOf(given, ['oneOf', 'anyOf']);
    if (branches.length > 0) schema.anyOf = branches.map(inner);
    return schema;
  }
}

/** In a multipart form, a binary field is a file, which the model gives as text. */
export function withFiles(schema: JsonSchema): JsonSchema {
  function asFile(field: JsonSchema): JsonSchema {
    // FastAPI writes an optional field as it or null.
    const [only, other] = branchesOf(field, ['anyOf']).filter(({ type }) => type !== 'null');
    if (only && !other) return asFile({ description: field.description, ...only });
    if (isObject(field.items)) return { ...field, items: asFile(field.items) };
    return field.format === 'binary' ? { ...FILE, description: field.description } : field;
  }
  const fields = Object.entries(propertiesOf(schema));
  return {
    ...schema,
    properties: Object.fromEntries(fields.map(([name, each]) => [name, asFile(each)])),
  };
}

/** Many operations share a schema, which is expanded once. */
export function expander(schemas: Map<string, JsonSchema>): (schema: JsonSchema) => JsonSchema {
  const known = new Map<unknown, JsonSchema>();
  function expand(schema: JsonSchema): JsonSchema {
    let expanded = {};
    for (const [levels, room] of ATTEMPTS) {
      const expansion = new Expansion(schemas, room);
      expanded = expansion.expand(schema, { levels, within: [] });
      if (expansion.room >= 0) break;
    }
    return expanded;
  }
  return (schema) => {
    const key = Object.keys(schema).length === 1 ? (schema.$ref ?? schema) : schema;
    if (!known.has(key)) known.set(key, expand(schema));
    return known.get(key)!;
  };
}
