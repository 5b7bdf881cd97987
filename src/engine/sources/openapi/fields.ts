// A tool's arguments: one for each parameter that the model may set, and `body`.
import type { JsonSchema } from '../../conversation/events.ts';
import { isObject } from '../../is-object.ts';
import { patternMatches } from '../../safety/patterns.ts';
import { propertiesOf, repairSchema } from '../../tools/schema/repair.ts';
import { withFiles } from './schemas.ts';
import type { Body, Input, KeyPlace, Operation, Parameter } from './spec/spec.ts';

/** Headers that say who calls, whom, or how. */
const NOT_THE_MODELS = `
  authorization cookie host accept connection upgrade expect te trailer forwarded proxy-*
  content-type content-length content-encoding accept-encoding transfer-encoding x-forwarded-*
  x-method x-method-override x-http-method x-http-method-override x-original-url x-rewrite-url`
  .trim()
  .split(/\s+/);

export interface Fields {
  /** By the name of their argument. */
  parameters: Map<string, Parameter>;
  schema: JsonSchema;
}

export function isSamePlace(one: KeyPlace, other: KeyPlace): boolean {
  return one.in === other.in && one.name.toLowerCase() === other.name.toLowerCase();
}

export function isMultipart({ type }: Body): boolean {
  return /^multipart\//i.test(type);
}

export function isStructured({ type }: Body): boolean {
  return /json\b|urlencoded|^multipart\//i.test(type) && !/ndjson/i.test(type);
}

function isReservedHeader({ name, in: place }: Parameter): boolean {
  const header = name.toLowerCase();
  return place === 'header' && NOT_THE_MODELS.some((pattern) => patternMatches(pattern, header));
}

/** Model services take only these characters in the name of an argument. */
function argumentName({ name, in: place }: Parameter, isTaken: (name: string) => boolean): string {
  const plain = name.replace(/[^\w.-]+/g, '_').slice(0, 50);
  const own = plain === name ? name : plain.replace(/^_+|_+$/g, '');
  if (own && !isTaken(own)) return own;
  const qualified = own ? `${place}_${own}` : place;
  let free = qualified;
  for (let count = 2; isTaken(free); count++) free = `${qualified}_${count}`;
  return free;
}

function described(schema: JsonSchema, { description }: Input, lead = ''): JsonSchema {
  const text = `${lead}${description || (schema.description ?? '')}`.trim();
  return { ...schema, description: text || undefined };
}

function bodySchema(body: Body, schema: JsonSchema): JsonSchema {
  if (!isStructured(body)) return described({ type: 'string' }, body, `The text of ${body.type}. `);
  if (isMultipart(body)) return described(withFiles(schema), body);
  // The kinds of patch differ in what they do to a list.
  return described(schema, body, /patch/i.test(body.type) ? `Sent as ${body.type}. ` : '');
}

/** `taken` are the places that the user's settings fill. */
export function fieldsOf(
  { parameters: all, body }: Operation,
  taken: KeyPlace[],
  expand: (schema: JsonSchema) => JsonSchema,
): Fields {
  const parameters = new Map<string, Parameter>();
  const isTaken = (name: string): boolean => parameters.has(name) || (name === 'body' && !!body);
  for (const parameter of all) {
    if (isReservedHeader(parameter)) continue;
    if (taken.some((place) => isSamePlace(place, parameter))) continue;
    parameters.set(argumentName(parameter, isTaken), parameter);
  }
  const properties = [...parameters].map(([name, parameter]) => {
    const ownName = name === parameter.name ? '' : `(${parameter.name}) `;
    return [name, described(expand(parameter.schema), parameter, ownName)];
  });
  const required = [...parameters].filter(([, each]) => each.required).map(([name]) => name);
  if (body) properties.push(['body', bodySchema(body, expand(body.schema))]);
  if (body?.required) required.push('body');
  return {
    parameters,
    schema: repairSchema({ properties: Object.fromEntries(properties), required }),
  };
}

function faultOf(value: unknown, { type, enum: options, items }: JsonSchema): string | undefined {
  if (Array.isArray(value) && type === 'array') {
    return value.map((item) => faultOf(item, isObject(items) ? items : {})).find(Boolean);
  }
  if (typeof value === 'object') {
    return /^(?:string|integer|number|boolean)$/.test(String(type))
      ? `expected ${type}`
      : undefined;
  }
  if (Array.isArray(options) && type !== 'array' && !options.map(String).includes(String(value))) {
    return `expected one of ${options.join(', ')}`;
  }
  return type === 'integer' && !/^-?\d+$/.test(String(value)) ? 'expected integer' : undefined;
}

/**
 * The arguments as they will be sent. A server would pass over an argument that it does not know,
 * and answer as if a filter had been applied, so that is refused here. It checks the body itself.
 */
export function checked(args: JsonSchema, { parameters, schema }: Fields): JsonSchema {
  const properties = propertiesOf(schema);
  const unknown = Object.keys(args).filter((name) => !Object.hasOwn(properties, name));
  if (unknown.length > 0) {
    const known = Object.keys(properties).join(', ') || 'none';
    throw new Error(`Bad arguments: it has no ${unknown.join(', ')}. Its arguments are: ${known}.`);
  }
  const complete = { ...args };
  for (const [name, { required }] of parameters) {
    const property = properties[name] ?? {};
    const given = Object.hasOwn(args, name) ? args[name] : undefined;
    const value = given ?? (required ? property.default : undefined) ?? null;
    const fault = value === null ? required && 'is missing' : faultOf(value, property);
    if (fault) throw new Error(`Bad arguments:\n- ${name}: ${fault}`);
    if (value === null) delete complete[name];
    else complete[name] = value;
  }
  return complete;
}
