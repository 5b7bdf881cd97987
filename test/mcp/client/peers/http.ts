// MCP servers over HTTP, which last until the test ends.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as bodyOf } from 'node:stream/consumers';
import { getRequestListener } from '@hono/node-server';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { onTestFinished } from 'vitest';
import { currentServer } from './current.mjs';

export async function listen(handler) {
  const server = createServer(handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  const origin = `http://127.0.0.1:${server.address().port}`;
  return { origin, url: `${origin}/mcp`, close, cut: () => server.closeAllConnections() };
}

export function currentHttp(options) {
  const handler = createMcpHandler(() => currentServer(options), { legacy: 'reject' });
  return Object.assign(getRequestListener(handler.fetch, { overrideGlobalObjects: false }), {
    notify: handler.notify,
  });
}

/**
 * A server and, on another port, a sign-in that agrees to everything. With `pageOrigin`, its page is
 * said to be there, and the test has to lead the browser to `issuer`.
 */
export async function guarded({ pageOrigin } = {}) {
  const state = { valid: undefined, issued: 0, requests: [] };
  const json = (response, body, status = 200) =>
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  const issuer = await listen(async (request, response) => {
    const { pathname, searchParams: query } = new URL(request.url, issuer.origin);
    const body = await bodyOf(request);
    state.requests.push({ pathname, query, body, headers: request.headers });
    if (pathname === '/register') {
      return json(response, { ...JSON.parse(body), client_id: 'c' }, 201);
    }
    if (pathname === '/authorize') {
      const location = `${query.get('redirect_uri')}?code=c&state=${query.get('state')}`;
      return response.writeHead(302, { location }).end();
    }
    if (pathname === '/token') {
      const offered = new URLSearchParams(body).get('refresh_token');
      if (offered && offered !== `refresh-${state.issued}`) {
        return json(response, { error: 'invalid_grant' }, 400);
      }
      state.valid = `access-number-${++state.issued}`;
      return json(response, {
        access_token: state.valid,
        refresh_token: `refresh-${state.issued}`,
        token_type: 'Bearer',
      });
    }
    json(response, {
      issuer: issuer.origin,
      authorization_endpoint: `${pageOrigin ?? issuer.origin}/authorize`,
      token_endpoint: `${issuer.origin}/token`,
      registration_endpoint: `${issuer.origin}/register`,
      response_types_supported: ['code'],
      code_challenge_methods_supported: ['S256'],
    });
  });
  const serve = currentHttp();
  const { url } = await listen((request, response) => {
    if (request.url.includes('well-known')) {
      return json(response, { resource: url, authorization_servers: [issuer.origin] });
    }
    if (state.valid && request.headers.authorization === `Bearer ${state.valid}`) {
      return serve(request, response);
    }
    response.writeHead(401).end();
  });
  return { url, state, issuer: issuer.origin };
}
