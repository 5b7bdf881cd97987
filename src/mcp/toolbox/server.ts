import { dirname, resolve } from 'node:path';
import { McpServer } from '@modelcontextprotocol/server';
import manifest from '../../../package.json' with { type: 'json' };
import { serve, type ServeOptions } from '../serving/serve.ts';
import { loadToolbox, type ToolboxFile } from './file/load.ts';
import { Toolbox } from './toolbox.ts';

function createServer(file: ToolboxFile, toolbox: Toolbox): McpServer {
  const identity = { name: 'belay-toolbox', version: manifest.version };
  const server = new McpServer(identity, { instructions: file.description });
  for (const loaded of file.tools) {
    const { description, writes } = loaded.tool;
    // Only an API may pass an address in the arguments on.
    const reach = loaded.source.type === 'http' ? {} : { openWorldHint: false };
    const declaration = {
      description,
      inputSchema: loaded.input,
      annotations: { readOnlyHint: !writes, ...reach },
    };
    server.registerTool(loaded.name, declaration, async (args, { mcpReq }) => {
      const result = await toolbox.call(loaded, args, mcpReq.signal);
      return {
        content: [{ type: 'text', text: JSON.stringify(result) }],
        structuredContent: result,
      };
    });
  }
  return server;
}

export async function serveToolbox(path: string, options: ServeOptions): Promise<void> {
  const file = loadToolbox(path);
  const toolbox = new Toolbox(dirname(resolve(path)));
  // A driver may throw outside any call, on a value of a gigabyte, say. That call then ends at its
  // time limit. The message is not logged, since it could hold a credential.
  process.on('uncaughtException', (error: NodeJS.ErrnoException) => {
    console.error(`A driver failed: ${error.code ?? error.name}`);
  });
  try {
    await serve(() => createServer(file, toolbox), options);
  } finally {
    await toolbox.close();
  }
}
