// Finds the operations in the text of a spec. A mistake in one leaves the others alone.
import type { JsonSchema } from '../../../conversation/events.ts';
import { isObject } from '../../../is-object.ts';
import { targetOf } from '../../../tools/schema/pointer.ts';
import { propertiesOf } from '../../../tools/schema/repair.ts';
import { type Collect, inputsOf } from './inputs.ts';
import { Part, type Reading } from './part.ts';
import { plainPath } from './paths.ts';
import type { KeyPlace, Operation, Place, Spec } from './spec.ts';
import { parseDocument } from './syntax.ts';

const METHODS = ['get', 'put', 'post', 'delete', 'options', 'head', 'patch', 'trace'];
const MAX_OPERATIONS = 20_000;
const MAX_MISTAKES = 50;
const SINGLES = ['items', 'additionalProperties'];
const COLLECTIONS = ['properties', 'allOf', 'anyOf', 'oneOf', 'prefixItems'];

function serversOf(holder: Part): string[] {
  const urls = holder.get('servers').items();
  return urls.map((server) =>
    server.get('url').text.replace(/\{([^{}]+)\}/g, (whole, name: string) => {
      const fallback = server.get('variables').get(name).get('default');
      return fallback.value === undefined ? whole : fallback.text;
    }),
  );
}

function swaggerServersOf(root: Part): string[] {
  const host = root.get('host').text.replace(/^\w+:\/\/|\/$/g, '');
  const path = root.get('basePath').text.replace(/^\/*/, '/');
  if (!host) return [path];
  const schemes = root.get('schemes').items();
  const listed = ['https', 'http'].filter((each) => schemes.some(({ text }) => text === each));
  return listed.length > 0
    ? listed.map((each) => `${each}://${host}${path}`)
    : [`//${host}${path}`];
}

/** By the name of their security scheme. */
function keysOf(root: Part): Map<string, KeyPlace> {
  const schemes = [root.get('securityDefinitions'), root.get('components').get('securitySchemes')];
  const keys = new Map<string, KeyPlace>();
  for (const [id, given] of schemes.flatMap((each) => each.entries())) {
    const scheme = given.resolved();
    const [name, place] = [scheme.get('name').text, scheme.get('in').text.toLowerCase() as Place];
    const isKey = scheme.get('type').text.toLowerCase() === 'apikey';
    if (isKey && name && ['header', 'query', 'cookie'].includes(place)) {
      keys.set(id, { name, in: place });
    }
  }
  return keys;
}

function keyFor(holders: Part[], keys: Map<string, KeyPlace>): KeyPlace | undefined {
  const asked = holders
    .flatMap((holder) => holder.get('security').items())
    .flatMap((requirement) => Object.keys(requirement.object));
  return [...asked, ...keys.keys()].map((id) => keys.get(id)).find(Boolean);
}

/** Only searches use these, so a broken reference here is nobody's concern. */
function returnsOf(response: unknown, root: unknown): string {
  function resolved(node: unknown): JsonSchema {
    const target =
      isObject(node) && typeof node.$ref === 'string' ? targetOf(root, node.$ref) : node;
    return isObject(target) ? target : {};
  }
  const { content, schema } = resolved(response);
  const whole = resolved(schema ?? resolved(Object.values(resolved(content))[0]).schema);
  return Object.keys(propertiesOf(whole.items ? resolved(whole.items) : whole))
    .slice(0, 50)
    .join(' ');
}

/** Each part is visited once, however many references or YAML aliases lead to it. */
function collector(schemas: Map<string, JsonSchema>): Collect {
  const seen = new Set<unknown>();
  return (first) => {
    const waiting = [first];
    function note(holder: Part): void {
      if (typeof holder.value !== 'string' || schemas.has(holder.value)) return;
      const target = holder.follow(holder.value);
      schemas.set(holder.value, target.object);
      waiting.push(target);
    }
    for (const part of waiting) {
      if (!isObject(part.value) || seen.has(part.value)) continue;
      seen.add(part.value);
      note(part.get('$ref'));
      const subtypes = part.get('discriminator').get('mapping').items();
      subtypes.filter(({ text }) => text.startsWith('#')).forEach(note);
      for (const key of Object.keys(part.value)) {
        if (SINGLES.includes(key)) waiting.push(part.get(key));
        if (!COLLECTIONS.includes(key)) continue;
        for (const member of part.get(key).items()) waiting.push(member);
      }
    }
    return first.object;
  };
}

function* operationParts(
  root: Part,
): Generator<[path: string, method: string, item: Part, operation: Part]> {
  for (const [path, given] of root.get('paths').entries()) {
    if (path.startsWith('x-')) continue;
    const item = given.resolved();
    if (item.value !== null && !isObject(item.value)) {
      given.complain('Expected the methods of this path.');
    }
    for (const [method, operation] of item.entries()) {
      if (!METHODS.includes(method.toLowerCase())) continue;
      const resolved = operation.resolved();
      if (isObject(resolved.value)) yield [plainPath(path), method.toUpperCase(), item, resolved];
      else operation.complain('Expected an operation.');
    }
  }
}

function operationsOf(root: Part, keys: Map<string, KeyPlace>, collect: Collect): Operation[] {
  const operations: Operation[] = [];
  const ids = new Set<string>();
  for (const [path, method, item, operation] of operationParts(root)) {
    if (operations.length === MAX_OPERATIONS) {
      throw new Error(`it has over ${MAX_OPERATIONS} operations`);
    }
    const id = operation.get('operationId');
    if (id.text && ids.has(id.text)) {
      id.complain(`An earlier operation is named "${id.text}" too.`, true);
    }
    ids.add(id.text);
    const tags = operation.get('tags').items();
    operations.push({
      id: id.text,
      method,
      path,
      summary: operation.get('summary').text || item.get('summary').text,
      description: operation.get('description').text,
      deprecated: operation.get('deprecated').isTrue,
      tags: tags.map(({ text }) => text).filter(Boolean),
      returns: returnsOf(operation.get('responses').get('200').value, root.value),
      servers: serversOf(operation.object.servers ? operation : item),
      key: keyFor([operation, root], keys),
      ...inputsOf({ root, item, operation }, path, collect),
    });
  }
  return operations;
}

/** Throws if it is no spec at all. */
export function readSpec(text: string, digest: string): Spec {
  const document = parseDocument(text);
  const found = new Map<string, { path: string[]; message: string; mild?: true }>();
  const reading: Reading = {
    root: document.value,
    complain(path, message, mild) {
      if (found.size < MAX_MISTAKES) found.set(path.join(), { path, message, mild });
    },
  };
  const root = new Part(reading, document.value);
  const isSwagger = /^2\b/.test(root.get('swagger').text);
  if (!isSwagger && !/^3\b/.test(root.get('openapi').text)) {
    throw new Error('it has neither "openapi: 3.x" nor "swagger: 2.0"');
  }

  const keys = keysOf(root);
  const schemas = new Map<string, JsonSchema>();
  const operations = operationsOf(root, keys, collector(schemas));
  if (operations.length === 0) root.get('paths').complain('It has no operations under "paths".');
  const mistakes = [...found.values()];
  const lines = found.size > 0 ? document.linesOf(mistakes) : [];
  return {
    digest,
    servers: isSwagger ? swaggerServersOf(root) : serversOf(root),
    operations,
    keys: [...keys.values()],
    schemas,
    mistakes: mistakes.map(({ message, mild }, index) => ({
      line: lines[index] ?? 1,
      message,
      mild,
    })),
  };
}
