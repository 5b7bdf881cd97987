import { realpath, stat } from 'node:fs/promises';
import { type CallToolResult, McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod';
import manifest from '../../../package.json' with { type: 'json' };
import { ProblemError } from '../../engine/conversation/messages.ts';
import { serve, type ServeOptions } from '../serving/serve.ts';
import { Library, type Result } from './library.ts';
import { listPages, readPage } from './reading.ts';

const annotations = { readOnlyHint: true, openWorldHint: false };
const offset = z.int().min(0).optional().describe('Where to go on, as the last result said');
const nextOffset = z.int().optional();

const SEARCH = {
  description:
    'Search the documentation, in English or Chinese. Gives the best sections, best first. ' +
    'If none fits, try other words.',
  inputSchema: z.object({
    query: z.string().trim().min(1).max(2000).describe('A question or keywords'),
    limit: z.int().min(1).max(20).default(5),
  }),
  outputSchema: z.object({
    results: z.array(
      z.object({
        path: z.string(),
        heading: z.string(),
        anchor: z.string().optional(),
        excerpt: z.string(),
      }),
    ),
  }),
  annotations,
};

const READ = {
  description: 'Read a page of the documentation, as Markdown.',
  inputSchema: z.object({
    path: z.string().min(1).max(2000).describe('Add #anchor to start at a section'),
    offset,
  }),
  outputSchema: z.object({ path: z.string(), title: z.string(), content: z.string(), nextOffset }),
  annotations,
};

const LIST = {
  description: 'List the paths and titles of the pages of the documentation.',
  inputSchema: z.object({ folder: z.string().max(2000).optional(), offset }),
  outputSchema: z.object({
    pages: z.array(z.object({ path: z.string(), title: z.string() })),
    total: z.int(),
    nextOffset,
  }),
  annotations,
};

function reply(text: string, data: object): CallToolResult {
  const more =
    'nextOffset' in data ? `\n[There is more: go on with offset ${data.nextOffset}.]` : '';
  return { content: [{ type: 'text', text: text + more }], structuredContent: { ...data } };
}

function describe({ path, heading, anchor, excerpt }: Result, index: number): string {
  return `${index + 1}. ${path}${anchor ? `#${anchor}` : ''} (${heading})\n${excerpt}`;
}

function createServer(library: Library): McpServer {
  const server = new McpServer({ name: 'belay-knowledge', version: manifest.version });
  server.registerTool('search_documentation', SEARCH, async ({ query, limit }) => {
    const results = await library.search(query, limit);
    const none = `Nothing matches in ${(await library.pages()).size} pages. Try other words.`;
    return reply(results.map(describe).join('\n\n') || none, { results });
  });
  server.registerTool('get_page_content', READ, async ({ path, offset }) => {
    const page = readPage(await library.pages(), path, offset);
    return reply(page.content, page);
  });
  server.registerTool('list_pages', LIST, async ({ folder, offset }) => {
    const listing = listPages(await library.pages(), folder, offset);
    const lines = listing.pages.map(({ path, title }) => `${path}: ${title}`);
    return reply(lines.join('\n') || 'There are no pages there.', listing);
  });
  return server;
}

export async function serveKnowledge(folder: string, options: ServeOptions): Promise<void> {
  const stats = await stat(folder).catch(() => undefined);
  if (!stats?.isDirectory()) {
    const args = { source: 'The command', mistake: `there is no folder "${folder}".` };
    throw new ProblemError({ code: 'bad-config', args });
  }
  const library = new Library(await realpath(folder));
  try {
    await serve(() => createServer(library), options);
  } finally {
    library.close();
  }
}
