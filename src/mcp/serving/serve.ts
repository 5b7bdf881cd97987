import { finished } from 'node:stream/promises';
import type { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

export interface ServeOptions {
  /** Serve Streamable HTTP rather than stdio. 0 takes any free port. */
  port?: number;
  /** The address to listen on. The default is loopback. */
  host?: string;
  /** Names that clients may call the server by, besides the machine's own. */
  names?: string[];
  /** What clients must send as their bearer token. */
  token?: string;
}

/**
 * Serves old and current revisions of MCP until the input closes or, over HTTP, until the process
 * is told to stop. `createServer` runs for each HTTP request, so keep what is costly outside it.
 */
export async function serve(createServer: () => McpServer, options: ServeOptions): Promise<void> {
  if (options.port !== undefined) {
    const { serveHttp } = await import('./http.ts');
    return serveHttp(createServer, options);
  }
  // Standard output carries the protocol alone, whatever a library logs.
  console.log = console.info = console.debug = console.error;
  const connection = serveStdio(createServer, { onerror: (error) => console.error(error.message) });
  await finished(process.stdin).catch(() => {});
  await connection.close();
}
