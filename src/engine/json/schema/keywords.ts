// The validator takes a schema on trust, and trips over a slip such as `"required": true`.
import { isObject } from '../../is-object.ts';
import { list } from '../../safety/list.ts';

type Check = (value: unknown) => boolean;
type Kind = [what: string, fits: Check];
/** Hears where a part stood, and what it should have been. */
type Skip = (pointer: string, what: string) => void;

const isText: Check = (value) => typeof value === 'string';
const isSchema: Check = (value) => isObject(value) || typeof value === 'boolean';
const isListOf = (value: unknown, fits: Check): boolean =>
  Array.isArray(value) && value.every(fits);

const SINGLES = list(`
  not if then else contains propertyNames additionalItems additionalProperties unevaluatedItems
  unevaluatedProperties`);
const LISTS = list('allOf anyOf oneOf prefixItems');
const MAPS = list('properties patternProperties dependentSchemas $defs definitions');
const NUMBERS = list(`
  minimum maximum multipleOf minLength maxLength minItems maxItems minContains maxContains
  minProperties maxProperties`);

function all(keywords: string[], kind: Kind): [string, Kind][] {
  return keywords.map((keyword) => [keyword, kind]);
}

const KINDS = new Map<string, Kind>([
  ...all(SINGLES, ['a schema', isSchema]),
  ...all(LISTS, ['a list of schemas', (value) => isListOf(value, isSchema)]),
  ...all(MAPS, ['an object', isObject]),
  ...all(NUMBERS, ['a number', Number.isFinite]),
  ...all(list('$schema $id $ref pattern format'), ['text', isText]),
  ['items', ['a schema', (value) => isSchema(value) || isListOf(value, isSchema)]],
  ['type', ['the name of a type', (value) => isText(value) || isListOf(value, isText)]],
  ['required', ['a list of names', (value) => isListOf(value, isText)]],
  ['enum', ['a list', Array.isArray]],
]);

/** `members` is a list or a map of schemas. */
function dropFromMembers(members: Record<string, unknown>, skip: Skip, pointer: string): void {
  for (const [name, member] of Object.entries(members)) {
    if (isSchema(member)) dropMalformed(member, skip, `${pointer}/${name}`);
    else {
      delete members[name];
      skip(`${pointer}/${name}`, 'a schema');
    }
  }
}

/** Takes out each part whose value is of the wrong kind. */
export function dropMalformed(schema: unknown, skip: Skip, pointer = '#'): void {
  if (!isObject(schema)) return;
  for (const [keyword, value] of Object.entries(schema)) {
    const at = `${pointer}/${keyword}`;
    const [what, fits] = KINDS.get(keyword) ?? [];
    if (!what || !fits) continue;
    const isTuple = keyword === 'items' && Array.isArray(value);
    if (!fits(value)) {
      delete schema[keyword];
      skip(at, what);
    } else if (isTuple || LISTS.includes(keyword) || MAPS.includes(keyword)) {
      dropFromMembers(value as Record<string, unknown>, skip, at);
    } else dropMalformed(value, skip, at);
  }
}
