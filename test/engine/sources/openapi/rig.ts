import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { readApis } from '../../../../src/engine/config/apis.ts';
import { Secrets } from '../../../../src/engine/safety/secrets/secrets.ts';
import { Apis } from '../../../../src/engine/sources/openapi/apis.ts';
import { parseArguments } from '../../../../src/engine/tools/arguments.ts';
import { tempFolder } from '../../../rigs/folders.ts';

export const { signal } = new AbortController();

/** A server that keeps what it is sent. */
export async function recorder(reply = (_request, response) => response.end('ok')) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    requests.push({ method, url, headers, body: String(await buffer(request)) });
    reply(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

export const spec = (paths, more) => ({ openapi: '3.0.3', paths, ...more });
export const swagger = (paths, more) => ({ swagger: '2.0', paths, ...more });
export const getting = (path, parameters, more) => ({
  [path]: { get: { operationId: 'op', parameters, ...more } },
});
export const posting = (schema, type = 'application/json', encoding = undefined) => ({
  '/x': { post: { operationId: 'op', requestBody: { content: { [type]: { schema, encoding } } } } },
});

/** The source of tools by itself, with one entry. */
export function apiOf(document, entry = {}) {
  const text =
    typeof document === 'string' || Buffer.isBuffer(document) ? document : JSON.stringify(document);
  const folder = tempFolder({ 'api.yaml': text });
  const state = {
    changes: 0,
    vault: new Map(),
    entry: { name: 'shop', spec: 'api.yaml', ...entry },
  };
  const secrets = new Secrets('salt');
  const ports = {
    folders: () => [folder],
    restricted: () => false,
    vault: { get: async (key) => state.vault.get(key) },
  };
  const home = tempFolder();
  const apis = new Apis({ home, ports, secrets, changed: () => state.changes++ });
  onTestFinished(() => apis.close());

  async function source() {
    const origin = { name: 'config.json', base: folder, value: { openapi: [state.entry] } };
    return (await apis.list({ apis: readApis([origin]).inEffect(() => true) }, signal))[0];
  }
  async function tool(name = 'op') {
    const { tools, fault } = await source();
    return (
      tools.find((each) => each.name === name) ?? Promise.reject(new Error(fault ?? `No ${name}`))
    );
  }
  async function prepare(args = {}, name = 'op') {
    const found = await tool(name);
    return found.prepare(parseArguments(found, JSON.stringify(args)), {});
  }
  const call = async (...args) => (await prepare(...args)).run({ signal });
  return { apis, folder, home, state, secrets, source, tool, prepare, call };
}

/** What a server gets from one call. */
export async function sent(document, args, entry) {
  const { url, requests } = await recorder();
  await apiOf(document, { baseUrl: url, ...entry }).call(args);
  return requests[0];
}
