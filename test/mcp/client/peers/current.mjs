// A server on the 2.x SDK. Run by itself it speaks stdio, and with `reject` only the current revision.
import { appendFileSync } from 'node:fs';
import { acceptedContent, inputRequired, McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import * as z from 'zod';

const text = (value) => ({ content: [{ type: 'text', text: value }] });

export function currentServer({ extra = [], onHang } = {}) {
  const server = new McpServer({ name: 'current', version: '1.0.0' });
  server.registerTool(
    'add',
    { inputSchema: z.object({ a: z.number(), b: z.number() }) },
    ({ a, b }) => text(`${a + b}`),
  );
  server.registerTool('ask', {}, ({ mcpReq }) => {
    const given = acceptedContent(mcpReq.inputResponses, 'where');
    if (given) return text(`To ${given.city}`);
    const requestedSchema = z.object({ city: z.string() });
    return inputRequired({
      inputRequests: { where: inputRequired.elicit({ message: 'Where?', requestedSchema }) },
    });
  });
  server.registerTool('hang', {}, () => new Promise(() => onHang?.()));
  for (const name of extra) server.registerTool(name, {}, () => text(name));
  return server;
}

if (process.argv[1] === import.meta.filename) {
  appendFileSync(process.env.DIARY, `start ${process.pid}\n`);
  serveStdio(() => currentServer(), { legacy: process.argv[2] });
}
