import { once } from 'node:events';
import { request } from 'node:http';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { ownNames } from '../../../src/mcp/serving/access.ts';
import { CLI } from '../../rigs/cli.ts';
import { tempFolder } from '../../rigs/folders.ts';
import {
  conformanceFailures,
  httpPeer,
  startHttpServer,
  startServer,
} from '../../rigs/mcp-peer.ts';

const knowledge = (...flags) => ['knowledge', tempFolder({ 'a.md': '# A' }), ...flags];
const PING = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'ping' });

/** Not `fetch`, which will not send a `Host` of our choosing. */
async function status(url, more = {}, body = PING) {
  const accept = 'application/json, text/event-stream';
  const headers = { accept, 'content-type': 'application/json', ...more };
  const sent = request(url, { method: 'POST', headers, agent: false });
  const [response] = await once(sent.end(body), 'response');
  sent.on('error', () => {}).destroy();
  return response.statusCode;
}

test('over stdio it writes only protocol, outlives a bad line, and ends with its input', async () => {
  const { child, ended } = startServer(knowledge());
  child.stdin.write(`not json\n${PING}\n`);
  const [line] = await once(child.stdout, 'data');
  expect(JSON.parse(line)).toEqual({ jsonrpc: '2.0', id: 1, result: {} });
  child.stdin.end();
  expect((await ended).code).toBe(0);
});

test('over HTTP it serves a 1.x client on loopback, and ends when told to', async () => {
  const { url, child, ended } = await startHttpServer(knowledge());
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/mcp$/);
  const { call } = await httpPeer(url);
  expect((await call('list_pages')).text).toBe('a.md: A');
  child.kill('SIGTERM');
  expect(await ended).toEqual({ code: 0, stderr: '' });
});

test('it passes the official scenarios', { timeout: 120_000 }, async () => {
  const { url } = await startHttpServer(knowledge());
  expect(await conformanceFailures(url)).toEqual([]);
});

test.each(['stdio', 'HTTP'])('it speaks the current revision over %s', async (kind) => {
  const transport =
    kind === 'HTTP'
      ? new StreamableHTTPClientTransport(new URL((await startHttpServer(knowledge())).url))
      : new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp', ...knowledge()] });
  const client = new Client({ name: 'a', version: '1' }, { versionNegotiation: { mode: 'auto' } });
  onTestFinished(() => client.close());
  await client.connect(transport);
  expect(client.getNegotiatedProtocolVersion()).toBe('2026-07-28');
  const result = await client.callTool({ name: 'list_pages', arguments: {} });
  expect(result.structuredContent.total).toBe(1);
});

test('a foreign Host or Origin, another path and a large body are refused', async () => {
  const { url } = await startHttpServer(knowledge());
  expect(await status(url, { host: 'docs.example' })).toBe(403);
  expect(await status(url, { origin: 'https://docs.example' })).toBe(403);
  expect(await status(url, { origin: 'null' })).toBe(403);
  expect(await status(`${url}x`)).toBe(404);
  expect(await status(url, {}, '{')).toBe(400);
  expect(await status(url, { 'content-length': 2_000_000 })).toBe(413);
  expect(await status(url, { origin: 'http://localhost:5173' })).toBe(200);
});

test('with a token, only its bearer is served, also under an allowed name', async () => {
  const env = { BELAY_MCP_TOKEN: 'open-sesame' };
  const { url } = await startHttpServer(knowledge('--allow-host', 'Docs.example'), { env });
  const authorization = 'Bearer open-sesame';
  expect(await status(url)).toBe(401);
  expect(await status(url, { authorization: 'Bearer open' })).toBe(401);
  expect(await status(url, { authorization, host: 'docs.example' })).toBe(200);
  expect(await status(url, { authorization, host: 'other.example' })).toBe(403);
});

test('an IPv6 address is known as a URL writes it', () => {
  expect(ownNames('::1', [])).toContain('[::1]');
});

test.each([
  [['--port', '0', '--host', '0.0.0.0'], 'set a token in BELAY_MCP_TOKEN'],
  [['--port', '0', '--host', ''], 'set a token in BELAY_MCP_TOKEN'],
  [['--port', '0', '--allow-host', 'docs.example'], 'set a token in BELAY_MCP_TOKEN'],
  [['--host', 'localhost'], 'need --port'],
  [['--port', '70000'], 'from 0 to 65535'],
  [['more'], 'takes one path'],
])('%j is refused', async (flags, reason) => {
  const { ended } = startServer(knowledge(...flags), { env: { BELAY_MCP_TOKEN: ' ' } });
  expect(await ended).toMatchObject({ code: 2, stderr: expect.stringContaining(reason) });
});

test('a port in use is named', async () => {
  const { port } = new URL((await startHttpServer(knowledge())).url);
  const { ended } = startServer(knowledge('--port', port));
  expect(await ended).toMatchObject({ code: 1, stderr: expect.stringContaining(port) });
});
