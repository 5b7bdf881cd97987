import { randomUUID } from 'node:crypto';
import { chmodSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { expect, test, vi } from 'vitest';
import { cliProject } from '../../rigs/cli.ts';
import { tempFolder, writeFiles } from '../../rigs/folders.ts';
import { currentHttp, guarded, listen } from './peers/http.ts';
import { clientOf, PATIENT, startClient } from './rig.ts';

function oldServer() {
  const server = new McpServer({ name: 'old', version: '1.0.0' });
  server.registerTool('team', {}, ({ requestInfo }) => ({
    content: [{ type: 'text', text: `${requestInfo.headers['x-team']}` }],
  }));
  return server;
}

function oldHttp(sessions = new Map()) {
  return async (request, response) => {
    const id = request.headers['mcp-session-id'];
    if (id && !sessions.has(id)) return response.writeHead(404).end();
    if (id) return sessions.get(id).handleRequest(request, response);
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (fresh) => sessions.set(fresh, transport),
    });
    await oldServer().connect(transport);
    await transport.handleRequest(request, response);
  };
}

function oldSse() {
  let transport;
  return (request, response) => {
    if (request.url.startsWith('/messages')) return transport.handlePostMessage(request, response);
    if (request.method !== 'GET') return response.writeHead(405).end();
    transport = new SSEServerTransport('/messages', response);
    return oldServer().connect(transport);
  };
}

test.each([
  ['Streamable HTTP', oldHttp, undefined],
  ['SSE', oldSse, 'sse'],
  ['SSE, though the entry does not say so,', oldSse, undefined],
])('a 1.x server over %s gets its headers', async (_, handler, type) => {
  const { url } = await listen(handler());
  const client = await startClient({ one: { url, type, headers: { 'X-Team': 'ops' } } });
  expect(await client.call('team')).toEqual({ success: true, message: 'ops' });
});

test('the current revision over HTTP: calls, forms, and changes even after a cut', async () => {
  const extra = [];
  const handler = currentHttp({ extra });
  const { url, cut } = await listen(handler);
  const client = await startClient({ one: { url } });
  expect((await client.call('add', { a: 1, b: 2 })).message).toBe('3');
  expect((await client.call('ask', {}, { form: async () => ({ city: 'Oslo' }) })).message).toBe(
    'To Oslo',
  );
  extra.push('first');
  handler.notify.toolsChanged();
  await expect.poll(client.names, PATIENT).toContain('first');
  cut();
  extra.push('second');
  await expect.poll(client.names, PATIENT).toContain('second');
});

test('a server that has forgotten the session gets a new one', async () => {
  const sessions = new Map();
  const client = await startClient({ one: { url: (await listen(oldHttp(sessions))).url } });
  await client.settled();
  sessions.clear();
  expect((await client.call('team')).message).toContain('nothing was done');
  await expect.poll(() => client.call('team'), PATIENT).toMatchObject({ success: true });
});

test('an SSE server whose stream was cut gets a new session', async () => {
  const { url, cut } = await listen(oldSse());
  const client = await startClient({ one: { url, type: 'sse' } });
  const states = [];
  await client.settled();
  client.mcp.onChange(() => states.push(client.mcp.states()[0].state));
  cut();
  await expect.poll(() => states, PATIENT).toEqual(['down', 'ready']);
  expect(await client.call('team')).toMatchObject({ success: true });
});

test('a call whose server goes away has an unknown outcome', async () => {
  const onHang = vi.fn(() => server.close());
  const server = await listen(currentHttp({ onHang }));
  const client = await startClient({ one: { url: server.url } });
  expect((await client.call('hang')).message).toContain('outcome is unknown');
  await expect.poll(client.list, PATIENT).toMatchObject([{ state: 'down' }]);
  expect(onHang).toHaveBeenCalledOnce();
});

test('each server that cannot be used says why', async () => {
  const answering = async (status, type = 'text/plain') =>
    (await listen((_, response) => response.writeHead(status, { 'content-type': type }).end('No.')))
      .url;
  const client = await startClient({
    wrongPath: { url: await answering(404) },
    page: { url: await answering(200, 'text/html') },
    wrongKey: { url: await answering(401), headers: { Authorization: 'Bearer wrong' } },
    badHeader: { url: await answering(200), headers: { 'X-Team': '运维' } },
    mute: { url: (await listen(() => {})).url, timeout: 0.3 },
    noUrl: { url: 'localhost:3000' },
    cutOff: { url: (await listen((request) => request.destroy())).url },
  });
  expect((await client.settled()).map(({ fault }) => fault)).toEqual(
    [
      'HTTP 404',
      'text/html',
      'did not accept',
      '"X-Team"',
      'did not answer',
      'must start with http',
      'hang up',
    ].map((words) => expect.stringContaining(words)),
  );
});

test('OAuth: no browser until asked, then tokens are masked, renewed once and shared', async () => {
  const { url, state } = await guarded();
  const kept = new Map();
  const vault = {
    get: async (key) => kept.get(key),
    set: async (key, value) => kept.set(key, value),
  };
  const browser = {
    reach: vi.fn(async (local) => `${local}/forwarded`),
    open: vi.fn(async (page) => {
      const callback = new URL(page).searchParams.get('redirect_uri');
      expect(callback).toMatch(/forwarded$/);
      expect((await fetch(`${callback}?code=c&state=another`)).status).toBe(404);
      await fetch(page);
    }),
  };
  const client = await startClient(
    { one: { url, headers: { 'X-Team': 'ops' } } },
    { vault, browser },
  );
  await client.settled();
  expect(client.mcp.states()).toMatchObject([
    { state: 'down', needsSignIn: true, fault: expect.stringContaining('belay mcp login one') },
  ]);
  expect(state.requests).toEqual([]);

  expect(await client.mcp.signIn('one')).toMatchObject({ state: 'ready', needsSignIn: false });
  expect(client.belay.secrets.mask(state.valid)).toMatch(/^\[secret/);
  expect(state.requests.filter(({ headers }) => headers['x-team'])).toEqual([]);

  const other = clientOf((await client.openWindow()).belay);
  const add = async ({ call }) => (await call('add', { a: 1, b: 2 })).message;
  expect(await add(other)).toBe('3');
  state.valid = undefined;
  expect([...(await Promise.all([add(client), add(client)])), await add(other)]).toEqual([
    '3',
    '3',
    '3',
  ]);
  expect(state.issued).toBe(2);

  Object.assign(state, { valid: undefined, issued: 10 });
  expect(await add(client)).toMatch(/nothing was done.*belay mcp login one/);
  expect(client.mcp.states()[0].needsSignIn).toBe(true);
  expect(browser.open).toHaveBeenCalledOnce();
});

test('belay mcp login signs in, and keeps secrets where only the user reads them', async () => {
  const { url, state } = await guarded();
  const { home, run, startOnTerminal } = await cliProject();
  const mcpServers = {
    one: { url },
    keyed: { url, headers: { Authorization: 'Bearer ${secret:KEY}' } },
  };
  writeFiles(home, { 'config.json': JSON.stringify({ mcpServers }) });
  const BROWSER = join(
    tempFolder({ browser: `#!${process.execPath}\nfetch(process.argv[2]);` }),
    'browser',
  );
  chmodSync(BROWSER, 0o755);
  expect(await run(['mcp', 'login', 'one'], { env: { BROWSER } })).toMatchObject({
    code: 0,
    stdout: 'one is ready, with 3 tools.\n',
  });

  const terminal = startOnTerminal(['mcp', 'login', 'keyed']);
  await terminal.answer('keyed needs', state.valid, ': ');
  const { code, stdout } = await terminal.ended;
  expect([code, stdout.includes(state.valid)]).toEqual([0, false]);

  const file = join(home, 'secrets.json');
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(readFileSync(file, 'utf8')).toContain(state.valid);
  expect((await run(['risk', `cat ${file}`])).stdout).toContain('high');
  expect(await run(['mcp', 'login', 'nobody'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no MCP server named'),
  });
}, 60_000);

test.each(['application/json', 'text/event-stream'])('an endless %s is cut off', async (type) => {
  const serve = oldHttp();
  let isFlooding = false;
  const { url } = await listen(async (request, response) => {
    if (!isFlooding || request.method !== 'POST') return serve(request, response);
    isFlooding = false;
    response.writeHead(200, { 'content-type': type }).write('data: ');
    const megabyte = Buffer.alloc(2 ** 20, 'x');
    while (!response.destroyed) await new Promise((done) => response.write(megabyte, done));
  });
  const { mcp, settled, call } = await startClient({ one: { url } });
  await settled();
  const faults = [];
  mcp.onChange(() => faults.push(mcp.states()[0].fault));
  isFlooding = true;
  expect((await call('team')).message).toContain('outcome is unknown');
  expect(faults[0]).toContain('more than 64 MB');
});
