// What a call's arguments become. It holds no credential, so the user can be shown all of it.
import { unescape } from 'node:querystring';
import type { JsonSchema } from '../../../conversation/events.ts';
import { propertiesOf } from '../../../tools/schema/repair.ts';
import { pathSegment } from '../../web/path-segment.ts';
import { type Fields, isSamePlace } from '../fields.ts';
import type { Given } from '../rating.ts';
import type { KeyPlace, Operation, Parameter, Place } from '../spec/spec.ts';
import { payloadOf } from './body.ts';
import type { Request } from './send.ts';
import { inlineText, type Pair, pairsOf, queryEncoder, textOf } from './styles.ts';

export interface Call {
  operation: Operation;
  fields: Fields;
  args: JsonSchema;
  base: URL;
  /** The places that the user's settings fill. */
  taken: KeyPlace[];
  /** All of the spec, also those that are not on offer. */
  operations: Operation[];
}

const PLACEHOLDER = /\{([^{}]+)\}/g;

function headerText(text: string): string {
  if (/(?!\t)\p{Cc}/u.test(text)) {
    throw new Error('A header cannot hold a line break or a control character.');
  }
  return text.replace(/[^\t -~]+/g, encodeURIComponent);
}

function valuesIn(place: Place, { fields, args }: Call): [Parameter, unknown][] {
  return [...fields.parameters].flatMap(([name, parameter]) =>
    parameter.in === place && Object.hasOwn(args, name) ? [[parameter, args[name]]] : [],
  );
}

/** An exploded object can name any parameter, so its names are checked too. */
function pairsIn(place: Place, call: Call): Pair[] {
  const pairs = valuesIn(place, call).flatMap(([each, value]) =>
    pairsOf(each.name, value, each, queryEncoder(each)),
  );
  for (const name of pairs.map(([each]) => unescape(each))) {
    if (call.taken.some((other) => isSamePlace(other, { name, in: place }))) {
      throw new Error(`"${name}" comes from the user's settings, and cannot be given.`);
    }
  }
  return pairs;
}

/** Some specs tell operations of one path apart by a query or a fragment in it. */
function splitPath(path: string): [path: string, query: string] {
  const [, before = '', query = ''] = /^([^?#]*)(?:\?([^#]*))?/.exec(path) ?? [];
  return [before, query];
}

function filled(template: string, call: Call): string {
  const values = valuesIn('path', call);
  return template.replace(PLACEHOLDER, (_, name: string) => {
    const [parameter, value] = values.find(([each]) => each.name === name) ?? [];
    return (parameter && inlineText(name, value, parameter, pathSegment)) || pathSegment('');
  });
}

function literalLength(path: string): number {
  return path.replace(PLACEHOLDER, '').replaceAll('/', '').length;
}

function fits(template: string, path: string): boolean {
  const [wanted = [], given = []] = [template, path].map((each) =>
    each.toLowerCase().split('/').filter(Boolean),
  );
  const fitsSegment = (segment: string, index: number): boolean => {
    const [head = '', ...rest] = segment.split(/\{[^{}]+\}/);
    const actual = given[index] ?? '';
    return rest.length === 0
      ? actual === head
      : actual.startsWith(head) && actual.endsWith(rest.at(-1) ?? '');
  };
  return wanted.length === given.length && wanted.every(fitsSegment);
}

/** With the key `clear`, `/cache/{key}` would be `/cache/clear`, which has a level of its own. */
function assertOwnPath(path: string, { operation, operations }: Call): void {
  const [own] = splitPath(operation.path);
  if (own === path) return;
  const spellings = [unescape(path), unescape(path.replace(/%2F/gi, '%252F'))];
  const other = operations.find(({ method, path: whole }) => {
    const [template] = splitPath(whole);
    if (method !== operation.method || literalLength(template) <= literalLength(own)) return false;
    return spellings.some((spelling) => fits(template, spelling));
  });
  if (other) {
    throw new Error(`These values lead to another operation, ${other.method} ${other.path}.`);
  }
}

export async function requestOf(call: Call): Promise<{ request: Request; given: Given }> {
  const { operation, fields, args, base } = call;
  const [path, fixed] = splitPath(operation.path).map((template) => filled(template, call));
  assertOwnPath(path ?? '', call);
  const query = pairsIn('query', call);
  const url = new URL(base);
  url.pathname = base.pathname.replace(/\/+$/, '') + path;
  url.search = [fixed, ...query.map((pair) => pair.join('='))].filter(Boolean).join('&');

  const headers = valuesIn('header', call).map(([each, value]): Pair => [
    each.name,
    inlineText(each.name, value, each, headerText),
  ]);
  const payload =
    operation.body && args.body !== undefined
      ? await payloadOf(operation.body, args.body, propertiesOf(fields.schema).body ?? {})
      : undefined;
  const inPath = valuesIn('path', call).map(([{ name }, value]): Pair => [name, textOf(value)]);
  return {
    request: { method: operation.method, url, headers, cookies: pairsIn('cookie', call), payload },
    given: {
      args,
      schema: fields.schema,
      segments: inPath.map(([, value]) => value),
      pairs: [...inPath, ...url.searchParams, ...headers],
    },
  };
}
