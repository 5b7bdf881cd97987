// What stands between a request and its route.
import type { MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { every } from 'hono/combine';
import { cors } from 'hono/cors';
import { HttpError } from './errors.ts';
import type { Env, Service } from './service.ts';

/** A token that is missing or has expired is no guess, and its page must learn to get another. */
const WRONG_CREDENTIALS = ['bad-token', 'not-the-proxy'];

/** Signs the caller in, counts the request, and bounds its body. */
export function signedIn({ signIn, limits, settings }: Service): MiddlewareHandler<Env> {
  const maxSize = settings.limits.bodyBytes;
  const bounded = bodyLimit({
    maxSize,
    onError() {
      throw new HttpError(413, 'body-too-large', `A body may have ${maxSize} bytes.`);
    },
  });
  return async (context, next) => {
    const { incoming } = context.env;
    const address = incoming.socket.remoteAddress ?? '';
    const caller = await signIn.callerOf(incoming).catch((error: unknown) => {
      const isWrong = error instanceof HttpError && WRONG_CREDENTIALS.includes(error.code);
      if (isWrong) limits.countFailedSignIn(address);
      throw error;
    });
    limits.countRequest(caller);
    context.set('caller', caller);
    if (!context.req.header('Content-Length') && context.req.raw.body) {
      // The limit copies a request of unknown length, which it can do only with a real one.
      const { url, method, headers, body } = context.req.raw;
      context.req.raw = new Request(url, { method, headers, body, duplex: 'half' } as RequestInit);
    }
    return bounded(context, next);
  };
}

/**
 * CORS only keeps another page from reading the reply. A proxy may sign its request in by a cookie
 * all the same, so the request itself is refused.
 */
export function knownOrigins({ settings }: Service): MiddlewareHandler<Env> {
  const { corsOrigins } = settings;
  const refuseOthers: MiddlewareHandler<Env> = ({ req }, next) => {
    const origin = req.header('Origin');
    const isOwn =
      req.header('Sec-Fetch-Site') === 'same-origin' ||
      origin === (settings.origin ?? new URL(req.url).origin);
    if (origin === undefined || isOwn || corsOrigins.includes(origin)) return next();
    throw new HttpError(403, 'bad-origin', 'Pages of this origin may not call the server.');
  };
  const share = cors({
    origin: corsOrigins,
    credentials: settings.proxy !== undefined,
    exposeHeaders: ['Retry-After'],
    maxAge: 600,
  });
  return corsOrigins.length > 0 ? every(refuseOthers, share) : refuseOthers;
}
