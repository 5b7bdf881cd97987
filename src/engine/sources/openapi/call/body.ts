import type { JsonSchema } from '../../../conversation/events.ts';
import { isObject } from '../../../is-object.ts';
import { propertiesOf } from '../../../tools/schema/repair.ts';
import { isMultipart, isStructured } from '../fields.ts';
import type { Body, Style } from '../spec/spec.ts';
import { pairsOf, queryEncoder, textOf } from './styles.ts';

const { rawJSON } = JSON as unknown as { rawJSON(text: string): unknown };

export interface Payload {
  type: string;
  bytes: Buffer;
}

/** An id with too many digits for a number comes in quotes, and must leave without them. */
function withLongIntegers(value: unknown, schema: JsonSchema = {}): unknown {
  const { type, items } = schema;
  if (type === 'integer' && typeof value === 'string' && /^-?[1-9]\d*$/.test(value)) {
    return rawJSON(value);
  }
  if (Array.isArray(value)) return value.map((item) => withLongIntegers(item, items as JsonSchema));
  if (!isObject(value)) return value;
  const properties = propertiesOf(schema);
  return Object.fromEntries(
    Object.entries(value).map(([name, each]) => [name, withLongIntegers(each, properties[name])]),
  );
}

function formFields(value: unknown): [string, unknown][] {
  if (!isObject(value)) throw new Error('Bad arguments:\n- body: expected the fields of a form');
  return Object.entries(value).filter(([, each]) => each !== null);
}

/** Without a style of its own, an object is written as JSON. */
function styleOf({ encoding }: Body, name: string, value: unknown): Style {
  const {
    style = isObject(value) ? 'json' : 'form',
    explode = true,
    ...rest
  } = encoding[name] ?? {};
  return { ...rest, style, explode };
}

function urlEncoded(body: Body, value: unknown): string {
  const pairs = formFields(value).flatMap(([name, each]) => {
    const style = styleOf(body, name, each);
    return pairsOf(name, each, style, queryEncoder(style));
  });
  return pairs.map((pair) => pair.join('=')).join('&');
}

function partOf(value: unknown, isFile: boolean, stated = ''): string | File {
  const type = /^[^*,]*$/.test(stated) ? stated : '';
  if (!isFile && typeof value !== 'object') return textOf(value);
  // A part needs to be a file to have a type, and one with no name is a field all the same.
  if (!isFile) return new File([textOf(value)], '', { type: type || 'application/json' });
  const { filename = 'file', text = '' } = isObject(value) ? value : { text: value };
  return new File([textOf(text)], textOf(filename), { type });
}

async function multipart(body: Body, value: unknown, schema: JsonSchema): Promise<Payload> {
  const form = new FormData();
  for (const [name, each] of formFields(value)) {
    const { format, items } = propertiesOf(schema)[name] ?? {};
    const isFile = (isObject(items) ? items.format : format) === 'file';
    const { style, contentType } = body.encoding[name] ?? {};
    if (style && !isFile) {
      for (const pair of pairsOf(name, each, styleOf(body, name, each), String)) {
        form.append(...pair);
      }
    } else {
      const parts = !isFile && contentType?.includes('json') ? [each] : [each].flat();
      for (const part of parts) form.append(name, partOf(part, isFile, contentType));
    }
  }
  const encoded = new Response(form);
  return {
    type: encoded.headers.get('content-type') ?? '',
    bytes: Buffer.from(await encoded.arrayBuffer()),
  };
}

export async function payloadOf(body: Body, value: unknown, schema: JsonSchema): Promise<Payload> {
  if (isMultipart(body)) return multipart(body, value, schema);
  const { type } = body;
  if (!isStructured(body)) return { type, bytes: Buffer.from(textOf(value)) };
  const text = /urlencoded/i.test(type)
    ? urlEncoded(body, value)
    : JSON.stringify(withLongIntegers(value, schema));
  return { type, bytes: Buffer.from(text) };
}
