import * as z from 'zod';
import manifest from '../../../package.json' with { type: 'json' };
import { ROLE_HEADER } from '../sign-in/sign-in.ts';
import { frameSchema, problemSchema } from '../view/schemas.ts';
import { PARAMETER, type Route } from './route.ts';

const TEXT = { type: 'string' };
const ROLE = { [ROLE_HEADER]: 'Which of your roles to act in. Without it, the first.' };
const STREAMS = {
  'text/plain': TEXT,
  'text/event-stream': { ...TEXT, description: 'Each `event` and its `data` are a `Frame`.' },
};

/** As input, a reply's schema leaves room for the fields of later versions. */
function jsonSchemaOf(schema: z.ZodType): z.core.JSONSchema.JSONSchema {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, { io: 'input' });
  return rest;
}

function json(schema: z.ZodType): object {
  return { 'application/json': { schema: jsonSchemaOf(schema) } };
}

function parametersOf({ path, query, headers, open }: Route): object[] {
  const inPath = [...path.matchAll(PARAMETER)].map(([, name]) => {
    return { name, in: 'path', required: true, schema: TEXT };
  });
  const inQuery = Object.entries((query && jsonSchemaOf(query).properties) ?? {}).map(
    ([name, schema]) => ({ name, in: 'query', schema }),
  );
  const inHeaders = Object.entries({ ...headers, ...(!open && ROLE) }).map(
    ([name, description]) => ({ name, in: 'header', description, schema: TEXT }),
  );
  return [...inPath, ...inQuery, ...inHeaders];
}

function responsesOf({ status, reply, streams }: Route): object {
  const plain = {
    description: status === 202 ? 'Accepted' : 'Done',
    content: reply && json(reply),
  };
  const streamed = streams && {
    description: 'A stream',
    content: { [streams]: { schema: STREAMS[streams] } },
  };
  return {
    200: streamed,
    ...((status || !streams) && { [status ?? 200]: plain }),
    default: { $ref: '#/components/responses/Error' },
  };
}

function operationOf(route: Route): object {
  const { name, summary, open, body } = route;
  return {
    operationId: name,
    summary,
    security: open && [],
    parameters: parametersOf(route),
    requestBody: body && { required: !body.safeParse({}).success, content: json(body) },
    responses: responsesOf(route),
  };
}

export function describeApi(routes: Route[]): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const route of routes) (paths[route.path] ??= {})[route.method] = operationOf(route);
  const error = {
    description: 'Refused or failed',
    content: json(z.object({ error: problemSchema })),
  };
  return {
    openapi: '3.1.0',
    info: { title: 'Belay', version: manifest.version },
    security: [{ bearer: [] }],
    paths,
    components: {
      securitySchemes: { bearer: { type: 'http', scheme: 'bearer' } },
      responses: { Error: error },
      schemas: { Frame: jsonSchemaOf(frameSchema) },
    },
  };
}
