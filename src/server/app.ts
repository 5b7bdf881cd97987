import { serveStatic } from '@hono/node-server/serve-static';
import { Hono, type MiddlewareHandler } from 'hono';
import { secureHeaders } from 'hono/secure-headers';
import { mountA2a } from './a2a/mount.ts';
import { HttpError, toHttpError } from './errors.ts';
import { knownOrigins } from './guards.ts';
import { mountRoutes } from './routes/route.ts';
import { ROUTES } from './routes/table.ts';
import type { Env, Service } from './service.ts';

/** Such as `.env` and `.git/`. */
const HIDDEN = /\/\.(?!well-known\/)/;

function pagesIn(root: string): MiddlewareHandler<Env> {
  const serve = serveStatic({ root });
  return (context, next) => (HIDDEN.test(context.req.path) ? next() : serve(context, next));
}

export function createApp(service: Service): Hono<Env> {
  const { settings, belay } = service;
  const app = new Hono<Env>();
  app.use(knownOrigins(service));
  mountRoutes(app, ROUTES, service);
  mountA2a(app, service);
  if (settings.pages) app.get('*', secureHeaders(), pagesIn(settings.pages));
  app.notFound(() => {
    throw new HttpError(
      404,
      'no-such-route',
      `See ${settings.prefix}/openapi.json for the routes.`,
    );
  });
  app.onError((error, context) => {
    const { status, code, message, headers } = toHttpError(error);
    if (status >= 500 && !(error instanceof HttpError)) belay.log.error(error);
    return context.json({ error: { code, message } }, status, headers);
  });
  return app;
}
