// An MCP server's entry. Other programs' files have keys of their own, which are passed over.
import * as z from 'zod';

const text = z.string().trim().min(1);
const scalar = z.union([z.string(), z.number(), z.boolean()], { error: 'expected a string' });

/** `streamable-http`, `streamableHttp` and `local` are other programs' words. */
function transportOf(type: unknown): unknown {
  if (typeof type !== 'string') return type;
  const word = type.trim().toLowerCase();
  return word === 'local' ? 'stdio' : word.replace(/^streamable[-_]?/, '');
}

/** Made on use, since most starts have no server to check. */
export const serverSchema = z.lazy(() =>
  z.object({
    type: z
      .preprocess(transportOf, z.enum(['stdio', 'http', 'sse']))
      .optional()
      .describe('Without it, `command` or `url` decides.'),
    command: text.optional().describe("The program to start. `belay` is Belay's own."),
    args: z.array(scalar.transform(String)).optional(),
    env: z
      .record(z.string(), scalar.transform(String).nullable())
      .optional()
      .describe('Variables for the program. `null` removes one.'),
    envFile: text.optional().describe('A file of further variables.'),
    cwd: z.string().optional().describe('The folder that the program starts in.'),
    url: text.optional().describe('The address of a server that is already running.'),
    headers: z.record(z.string(), scalar.transform(String)).optional(),
    oauth: z
      .object({
        clientId: text.optional(),
        clientSecret: text.optional(),
        clientMetadataUrl: text.optional(),
        callbackPort: z.int().min(1).max(65_535).optional(),
        scopes: z.union([z.string(), z.array(z.string())]).optional(),
        grant: z.enum(['authorization_code', 'client_credentials']).optional(),
        privateKey: text.optional(),
        algorithm: text.optional(),
      })
      .optional()
      .describe('For a server with which Belay cannot register itself.'),
    disabled: z.boolean().optional(),
    disabledTools: z.array(z.string()).optional(),
    risk: z
      .record(z.string(), z.enum(['safe', 'medium', 'high', 'critical']))
      .optional()
      .describe('The levels of its tools, such as `{"get_*": "safe", "drop_table": "critical"}`.'),
    timeout: z
      .number()
      .positive()
      .optional()
      .describe('Seconds of silence, 120 by default. A number above 3600 is milliseconds.'),
  }),
);

export type ServerEntry = z.output<typeof serverSchema>;

/** What `${input:id}` stands for in `.vscode/mcp.json`. */
export const inputSchema = z.lazy(() =>
  z.object({
    id: z.string(),
    description: z.string().optional(),
    default: z.string().optional(),
    password: z.boolean().optional(),
    options: z
      .array(z.union([z.string(), z.object({ value: z.string() }).transform(({ value }) => value)]))
      .optional(),
  }),
);

export type Input = z.output<typeof inputSchema>;
