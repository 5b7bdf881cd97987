// OpenAPI's ways of writing a list or an object into a path, a query, a header or a cookie.
import { isObject } from '../../../is-object.ts';
import type { Style } from '../spec/spec.ts';

export type Encode = (text: string) => string;
export type Pair = [name: string, value: string];

export function textOf(value: unknown): string {
  return (typeof value === 'object' ? JSON.stringify(value) : String(value)).toWellFormed();
}

function membersOf(value: object): [string, unknown][] {
  return Object.entries(value).filter(([, each]) => each !== null);
}

/** A list within an object, such as the `sort` of Spring's `Pageable`, repeats its name. */
function repeated([name, value]: [string, unknown]): [string, unknown][] {
  return [value].flat().map((each) => [name, each]);
}

function deepPairs(name: string, value: unknown): Pair[] {
  if (typeof value !== 'object' || !value) return [[name, textOf(value)]];
  return membersOf(value).flatMap(([key, each]) => deepPairs(`${name}[${key}]`, each));
}

/** The names and values, both encoded, that a parameter becomes. */
export function pairsOf(name: string, value: unknown, how: Style, encode: Encode): Pair[] {
  const encoded = (pairs: [string, unknown][]): Pair[] =>
    pairs.map(([key, each]) => [encode(key.toWellFormed()), encode(textOf(each))]);
  if (how.style === 'json') return encoded([[name, JSON.stringify(value)]]);
  if (how.style === 'deepObject') return encoded(deepPairs(name, value));
  if (typeof value !== 'object' || !value) return encoded([[name, value]]);

  const members = membersOf(value);
  if (how.explode && isObject(value)) return encoded(members.flatMap(repeated));
  if (how.explode) return encoded(members.map(([, each]) => [name, each]));
  const items = isObject(value) ? members.flat() : members.map(([, each]) => each);
  const delimiter = how.delimiter ? encode(how.delimiter) : ',';
  return items.length > 0
    ? [[encode(name), items.map((each) => encode(textOf(each))).join(delimiter)]]
    : [];
}

/** For a path or a header, where a value stands without its name but in the matrix style. */
export function inlineText(name: string, value: unknown, how: Style, encode: Encode): string {
  const pairs = pairsOf(name, value, how, encode);
  if (how.style === 'matrix') return pairs.map((pair) => `;${pair.join('=')}`).join('');
  const showsNames = how.explode && how.style !== 'json' && isObject(value);
  const pieces = pairs.map((pair) => (showsNames ? pair.join('=') : pair[1]));
  return how.style === 'label' ? pieces.map((piece) => `.${piece}`).join('') : pieces.join(',');
}

/** With `allowReserved`, those stay as they are that cannot end a value. */
export function queryEncoder({ allowReserved }: Partial<Style>): Encode {
  if (!allowReserved) return encodeURIComponent;
  return (text) => text.replace(/[^:/?@$,[\]]+/g, encodeURIComponent);
}
