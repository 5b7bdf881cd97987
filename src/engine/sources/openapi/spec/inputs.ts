// An operation's parameters and body, from either version of the format.
import type { JsonSchema } from '../../../conversation/events.ts';
import type { Part } from './part.ts';
import type { Body, Operation, Parameter, Place, Style } from './spec.ts';

const PLACES = ['path', 'query', 'header', 'cookie'];
const DELIMITERS = new Map([
  ['ssv', ' '],
  ['spaceDelimited', ' '],
  ['pipes', '|'],
  ['pipeDelimited', '|'],
  ['tsv', '\t'],
]);
/**
 * Best first. A type with `*` stands for JSON. Kubernetes lists a JSON Patch first, which is no
 * object.
 */
const TYPES = [
  /^application\/json\s*(?:;|$)/,
  /strategic-merge-patch/,
  /merge-patch/,
  /^[^*]*json\b/,
  /urlencoded/,
  /^multipart\/form-data/,
  /\*/,
  /./,
];

/** For one whose reference leads nowhere. With none, the operation could only be sent empty. */
const UNKNOWN_BODY: Body = {
  type: 'application/json',
  required: false,
  description: '',
  schema: {},
  encoding: {},
};

/** Notes what a schema refers to, and returns it. */
export type Collect = (schema: Part) => JsonSchema;

function bestType(types: string[]): string | undefined {
  const fitting = TYPES.map((pattern) => types.find((type) => pattern.test(type.toLowerCase())));
  return fitting.find(Boolean);
}

function concrete(type = '*'): string {
  return type.includes('*') ? 'application/json' : type;
}

/**
 * In Swagger 2.0 a parameter is its own schema, and lists are joined by commas unless it says so.
 */
function styleOf(part: Part, usual: string): Style {
  if (part.object.type !== undefined) {
    const format = part.get('collectionFormat').text;
    return { style: usual, explode: format === 'multi', delimiter: DELIMITERS.get(format) };
  }
  const style = part.get('style').text || usual;
  const explode = part.get('explode');
  return {
    style,
    explode: explode.value === undefined ? style === 'form' : explode.isTrue,
    delimiter: DELIMITERS.get(style),
    allowReserved: part.get('allowReserved').isTrue,
  };
}

function parameterOf(part: Part, collect: Collect): Parameter {
  const place = part.get('in').text.toLowerCase() as Place;
  const [type = '', content] = part.get('content').entries()[0] ?? [];
  const schema = (content ?? part).get('schema');
  return {
    name: part.get('name').text,
    in: place,
    required: place === 'path' || part.get('required').isTrue,
    description: part.get('description').text,
    schema: collect(schema.value ? schema : part),
    ...styleOf(part, place === 'query' || place === 'cookie' ? 'form' : 'simple'),
    ...(type.includes('json') && { style: 'json' }),
  };
}

function requestBodyOf(part: Part, collect: Collect): Body | undefined {
  if (part.value === null) return UNKNOWN_BODY;
  const type = bestType(Object.keys(part.get('content').object));
  if (!type) return undefined;
  const content = part.get('content').get(type);
  const fields = content.get('encoding').entries();
  const encoding = fields.map(([name, field]) => {
    const isStyled = 'style' in field.object || 'explode' in field.object;
    return [
      name,
      isStyled ? styleOf(field, 'form') : { contentType: field.get('contentType').text },
    ];
  });
  return {
    type: concrete(type),
    required: part.get('required').isTrue,
    description: part.get('description').text,
    schema: collect(content.get('schema')),
    encoding: Object.fromEntries(encoding),
  };
}

function bodyParameterOf(part: Part, consumes: string[], collect: Collect): Body {
  const { required, description, schema } = parameterOf(part, collect);
  return { type: concrete(bestType(consumes)), required, description, schema, encoding: {} };
}

function formOf(parts: Part[], consumes: string[], collect: Collect): Body {
  const fields = parts.map((part) => ({ ...parameterOf(part, collect), ...styleOf(part, 'form') }));
  const isMultipart =
    fields.some(({ schema }) => schema.type === 'file') ||
    /^multipart/i.test(bestType(consumes.filter((type) => /form/i.test(type))) ?? '');
  const required = fields.filter((field) => field.required).map(({ name }) => name);
  const properties = Object.fromEntries(fields.map(({ name, schema }) => [name, schema]));
  return {
    type: isMultipart ? 'multipart/form-data' : 'application/x-www-form-urlencoded',
    required: required.length > 0,
    description: '',
    schema: { type: 'object', properties, required },
    encoding: Object.fromEntries(fields.map((field) => [field.name, field])),
  };
}

/** The operation's own replace those of its path. */
function declaredIn(holders: Part[]): Part[] {
  const declared = new Map<string, Part>();
  for (const given of holders.flatMap((holder) => holder.get('parameters').items())) {
    const part = given.resolved();
    const [name, place] = [part.get('name').text, part.get('in').text.toLowerCase()];
    if (place === 'body' || (name && [...PLACES, 'formdata'].includes(place))) {
      declared.set(`${place} ${name}`, part);
    } else if (part.value !== null) {
      given.complain('A parameter needs "name", and "in" as path, query, header or cookie.');
    }
  }
  return [...declared.values()];
}

/** The path decides which parameters it has, whatever is declared. */
function fitted(parameters: Parameter[], path: string): Parameter[] {
  const names = new Set(Array.from(path.matchAll(/\{([^{}]+)\}/g), ([, name = '']) => name));
  const plain = { required: true, description: '', style: 'simple', explode: false };
  const inPath = [...names].map(
    (name): Parameter =>
      parameters.find((each) => each.in === 'path' && each.name === name) ?? {
        ...plain,
        name,
        in: 'path',
        schema: { type: 'string' },
      },
  );
  return [...inPath, ...parameters.filter((each) => each.in !== 'path')];
}

export function inputsOf(
  { root, item, operation }: Record<'root' | 'item' | 'operation', Part>,
  path: string,
  collect: Collect,
): Pick<Operation, 'parameters' | 'body'> {
  const declared = Object.groupBy(declaredIn([item, operation]), (part) => {
    const place = part.get('in').text.toLowerCase();
    return PLACES.includes(place) ? 'parameters' : place;
  });
  const { parameters = [], formdata, body: [whole] = [] } = declared;
  const consumes = (operation.object.consumes ? operation : root)
    .get('consumes')
    .items()
    .map(({ text }) => text);
  const body =
    (whole && bodyParameterOf(whole, consumes, collect)) ??
    (formdata && formOf(formdata, consumes, collect)) ??
    (operation.object.requestBody
      ? requestBodyOf(operation.get('requestBody').resolved(), collect)
      : undefined);
  const all = parameters.map((part) => parameterOf(part, collect));
  return { parameters: fitted(all, path), body };
}
