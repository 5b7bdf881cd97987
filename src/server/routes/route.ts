// A route says once what it takes and gives. Validation and the OpenAPI description follow from it.
import type { Context, Hono } from 'hono';
import * as z from 'zod';
import { mistakesIn } from '../../engine/config/jsonc-file.ts';
import { ProblemError } from '../../engine/conversation/messages.ts';
import type { ListEntry } from '../../engine/store/listing.ts';
import { HttpError } from '../errors.ts';
import { signedIn } from '../guards.ts';
import type { Env, Service } from '../service.ts';
import type { Caller } from '../sign-in/sign-in.ts';

export const PARAMETER = /\{(\w+)\}/g;
export const ID = /^[\w-]{1,100}$/;
const MAX_MISTAKES = 10;

export interface Call<Query = unknown, Body = unknown> {
  service: Service;
  context: Context<Env>;
  caller: Caller;
  /** Where the path has `{conversation}`. It is the caller's own. */
  conversation: ListEntry;
  parameter(name: string): string;
  query: Query;
  body: Body;
}

export interface Route<Query = unknown, Body = unknown, Reply = unknown> {
  name: string;
  summary: string;
  method: 'get' | 'post' | 'delete';
  path: string;
  /** It needs no sign-in, and has no `caller`. */
  open?: true;
  query?: z.ZodType<Query>;
  /** Those that it reads itself, with what they mean. */
  headers?: Record<string, string>;
  body?: z.ZodType<Body>;
  /** Of the reply in JSON, or of an empty one. */
  status?: 200 | 201 | 202 | 204;
  reply?: z.ZodType<Reply>;
  /** The type of a `Response` that it makes itself. */
  streams?: 'text/event-stream' | 'text/plain';
  handle(call: Call<Query, Body>): Promise<NoInfer<Reply> | Response>;
}

export function defineRoute<Query, Body, Reply = void>(route: Route<Query, Body, Reply>): Route {
  return route;
}

function checked(schema: z.ZodType | undefined, value: unknown, code: string): unknown {
  const { data, error } = schema?.safeParse(value) ?? {};
  if (error) throw new HttpError(400, code, mistakesIn(error.issues.slice(0, MAX_MISTAKES)));
  return data;
}

async function bodyOf({ req }: Context<Env>): Promise<unknown> {
  const bytes = await req.arrayBuffer();
  if (bytes.byteLength === 0) return {};
  if (!/^application\/json\b/i.test(req.header('Content-Type') ?? '')) {
    throw new HttpError(415, 'not-json', 'Send the body as "Content-Type: application/json".');
  }
  try {
    return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  } catch {
    throw new HttpError(400, 'bad-json', 'The body is not JSON in UTF-8.');
  }
}

async function conversationOf(context: Context<Env>): Promise<ListEntry | undefined> {
  const id = context.req.param('conversation');
  if (id === undefined) return undefined;
  const found = ID.test(id) && (await context.var.caller.conversations.get(id));
  if (!found) throw new ProblemError({ code: 'no-such-conversation' });
  return found;
}

async function respond(route: Route, service: Service, context: Context<Env>): Promise<Response> {
  const { req } = context;
  const reply = await route.handle({
    service,
    context,
    caller: context.var.caller,
    conversation: (await conversationOf(context)) as ListEntry,
    query: checked(route.query, req.query(), 'bad-query'),
    body: route.body && checked(route.body, await bodyOf(context), 'bad-body'),
    parameter(name) {
      const value = req.param(name) ?? '';
      if (ID.test(value)) return value;
      throw new HttpError(404, `no-such-${name}`, `There is no such ${name}.`);
    },
  });
  if (reply instanceof Response) return reply;
  const { status = 200 } = route;
  context.header('Cache-Control', 'no-store');
  return route.reply ? context.json(reply, status as 200) : context.body(null, status);
}

export function mountRoutes(app: Hono<Env>, routes: Route[], service: Service): void {
  const guard = signedIn(service);
  for (const route of routes) {
    const path = service.settings.prefix + route.path.replace(PARAMETER, ':$1');
    if (!route.open) app.on(route.method, path, guard);
    app.on(route.method, path, (context) => respond(route, service, context));
  }
}
