// A2A's JSON-RPC binding. The SDK's own handler would pass on the words of any error.
import { A2A_PROTOCOL_VERSION, A2A_VERSION_HEADER } from '@a2a-js/sdk';
import {
  A2A_ERROR_CODE,
  A2AError,
  RequestMalformedError,
  toJsonRpcError,
  VersionNotSupportedError,
} from '@a2a-js/sdk/errors';
import type { Context } from 'hono';
import { streamSSE } from 'hono/streaming';
import * as z from 'zod';
import { toHttpError } from '../errors.ts';
import { type Env, type Service, viewerOf } from '../service.ts';
import { METHODS } from './methods.ts';
import { Tasks } from './tasks.ts';

const requestSchema = z.object({
  jsonrpc: z.literal('2.0'),
  id: z.union([z.string(), z.number(), z.null()]).default(null),
  method: z.string(),
  params: z.unknown().default({}),
});

/** The message itself is at fault. Any other refusal keeps its HTTP status. */
const BAD_PARAMS = [400, 409, 422];

function checkVersion({ req }: Context<Env>): void {
  const version = req.header(A2A_VERSION_HEADER) ?? req.query(A2A_VERSION_HEADER) ?? '';
  if (`${version}.`.startsWith(`${A2A_PROTOCOL_VERSION}.`)) return;
  throw new VersionNotSupportedError(`Send "${A2A_VERSION_HEADER}: ${A2A_PROTOCOL_VERSION}".`);
}

function rpcErrorOf(error: unknown): object {
  if (error instanceof A2AError) return toJsonRpcError(error);
  const { status, message } = toHttpError(error);
  if (!BAD_PARAMS.includes(status)) throw error;
  return toJsonRpcError(new RequestMalformedError(message));
}

function eventStream(
  { settings, belay }: Service,
  context: Context<Env>,
  id: unknown,
  results: AsyncIterable<object>,
): Response {
  context.header('X-Accel-Buffering', 'no');
  return streamSSE(context, async (stream) => {
    const write = (body: object): Promise<void> =>
      stream.writeSSE({ data: JSON.stringify({ jsonrpc: '2.0', id, ...body }) });
    const beat = (): unknown => stream.write(': \n\n');
    const heartbeat = setInterval(beat, settings.limits.heartbeatSeconds * 1000);
    try {
      for await (const result of results) await write({ result });
    } catch (error) {
      belay.log.error(error as Error);
      const { message } = toHttpError(error);
      await write({ error: { code: A2A_ERROR_CODE.INTERNAL_ERROR, message } });
    } finally {
      clearInterval(heartbeat);
    }
  });
}

export async function respond(service: Service, context: Context<Env>): Promise<Response> {
  const { caller } = context.var;
  const text = await context.req.text();
  let id: unknown = null;
  const reply = (body: object): Response =>
    context.json({ jsonrpc: '2.0', id, ...body }, 200, { 'Cache-Control': 'no-store' });
  const refuse = (code: number, message: string): Response => reply({ error: { code, message } });

  let body: unknown;
  try {
    body = JSON.parse(text);
  } catch {
    return refuse(A2A_ERROR_CODE.PARSE_ERROR, 'The body is not JSON.');
  }
  const request = requestSchema.safeParse(body).data;
  if (!request) return refuse(A2A_ERROR_CODE.INVALID_REQUEST, 'Expected one JSON-RPC 2.0 request.');
  id = request.id;
  try {
    checkVersion(context);
    const method = METHODS.get(request.method);
    if (!method) return refuse(A2A_ERROR_CODE.METHOD_NOT_FOUND, 'There is no such method.');
    const result = await method({
      params: request.params,
      viewer: viewerOf(service, caller),
      tasks: new Tasks(service, caller),
      hold: () => service.limits.holdStream(caller, context.env.outgoing),
    });
    if (Symbol.asyncIterator in result) return eventStream(service, context, id, result);
    return reply({ result });
  } catch (error) {
    return reply({ error: rpcErrorOf(error) });
  }
}
