// A server's tools. The SDK's own listing would refuse them all for one that is malformed.
import type { Client, RequestOptions } from '@modelcontextprotocol/client';
import * as z from 'zod';

const MAX_TOOLS = 10_000;
const MAX_PAGES = 1000;

const listedTool = z.object({
  name: z.string().min(1),
  description: z.string().optional().catch(undefined),
  inputSchema: z.unknown().optional(),
  annotations: z
    .object({ readOnlyHint: z.boolean(), openWorldHint: z.boolean().optional().catch(undefined) })
    .optional()
    .catch(undefined),
  execution: z.object({ taskSupport: z.string() }).optional().catch(undefined),
});
const toolPage = z.object({ tools: z.array(z.unknown()), nextCursor: z.string().nullish() });

export type ListedTool = z.output<typeof listedTool>;

export async function listTools(client: Client, options: RequestOptions): Promise<ListedTool[]> {
  if (!client.getServerCapabilities()?.tools) return [];
  const tools = new Map<string, ListedTool>();
  const cursors = new Set<string | undefined>();
  let cursor: string | undefined;
  // It ends with no cursor, as it began, or with one that has come before.
  while (!cursors.has(cursor)) {
    cursors.add(cursor);
    const request = { method: 'tools/list', params: { cursor } };
    const page = await client.request(request, toolPage, options);
    for (const tool of page.tools.flatMap((each) => listedTool.safeParse(each).data ?? [])) {
      // Belay does not speak the extension for tasks.
      if (tool.execution?.taskSupport !== 'required') tools.set(tool.name, tool);
    }
    if (tools.size > MAX_TOOLS || cursors.size > MAX_PAGES) {
      throw new Error(`It lists more than ${MAX_TOOLS} tools or ${MAX_PAGES} pages of them.`);
    }
    cursor = page.nextCursor || undefined;
  }
  return [...tools.values()];
}
