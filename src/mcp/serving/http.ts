import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import {
  createMcpHandler,
  hostHeaderValidationResponse,
  type McpServer,
  originValidationResponse,
} from '@modelcontextprotocol/server';
import { bears, isLoopback, LOOPBACK, ownNames, urlHost } from './access.ts';
import type { ServeOptions } from './serve.ts';

const PATH = '/mcp';
const MAX_BODY_BYTES = 1024 * 1024;

function refuse(status: number, message: string, headers?: Record<string, string>): Response {
  const body = { jsonrpc: '2.0', error: { code: -32000, message }, id: null };
  return Response.json(body, { status, headers });
}

function refusal(request: Request, names: string[], token?: string): Response | undefined {
  const foreign =
    hostHeaderValidationResponse(request, names) ?? originValidationResponse(request, names);
  if (foreign) return foreign;
  if (token && !bears(token, request.headers.get('authorization'))) {
    const challenge = { 'www-authenticate': 'Bearer' };
    return refuse(401, 'Send the token as "Authorization: Bearer TOKEN".', challenge);
  }
  if (new URL(request.url).pathname.replace(/\/$/, '') !== PATH) {
    return refuse(404, `The server is at ${PATH}.`);
  }
  return undefined;
}

function stopSignal(): Promise<unknown> {
  return Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
}

export async function serveHttp(
  createServer: () => McpServer,
  { port, host = LOOPBACK, names = [], token }: ServeOptions,
): Promise<void> {
  if (!token && ![host, ...names].every(isLoopback)) {
    throw new Error('A server that other machines can reach needs a token.');
  }
  const allowed = ownNames(host, names);
  const handler = createMcpHandler(createServer, { maxRequestBodySize: MAX_BODY_BYTES });
  const answer = (request: Request): Response | Promise<Response> =>
    refusal(request, allowed, token) ?? handler.fetch(request);
  const server = createHttpServer(getRequestListener(answer, { overrideGlobalObjects: false }));
  const stopped = stopSignal();

  await once(server.listen(port, host), 'listening');
  console.log(`http://${urlHost(host)}:${(server.address() as AddressInfo).port}${PATH}`);
  await stopped;
  await handler.close();
  server.close().closeAllConnections();
}
