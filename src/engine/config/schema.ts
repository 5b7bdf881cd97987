// The one description of Belay's settings. `npm run generate` makes the JSON schema, the `belay.*`
// settings and the reference page from it.
import * as z from 'zod';
import { remoteAgentSchema } from './a2a.ts';
import { agentsSetting } from './agent-schema.ts';
import { apiSchema } from './api-schema.ts';
import { formToolSchema } from './form-tools.ts';
import { lowerCase, modelSettings } from './model-schema.ts';
import { serverSchema } from './server-schema.ts';

/** From the tightest to the loosest. */
export const SAFETY_MODES = ['strict', 'balanced', 'permissive'] as const;

const pattern = z.string().trim().min(1).max(10_000);
const patterns = z.array(pattern).max(1000).default([]);

const hostName = z
  .string()
  .trim()
  .max(300)
  .regex(/^(?!-)[^\s,]+$/, 'expected a host, such as web-1, web-* or deploy@10.0.0.5:2222');
const hostNames = z.array(hostName).max(1000);

const path = z.string().trim().min(1).max(4096);

/** All but the sources of tools, which are checked one by one. */
export const settingsSchema = z.object({
  ...modelSettings,
  agents: agentsSetting,
  safety: z
    .preprocess(lowerCase, z.enum(SAFETY_MODES))
    .default('balanced')
    .describe(
      'What runs unasked. `strict`: reading workspace files. `balanced`: all that is proven read-only. `permissive`: all below high risk.',
    ),
  permissions: z
    .strictObject({
      allow: patterns.describe(
        'Patterns of calls that run unasked, such as `npm test *` or `edit_file src/**`.',
      ),
      ask: patterns.describe('Patterns of calls that always ask.'),
      deny: patterns.describe('Patterns of calls that are refused.'),
    })
    .prefault({}),
  write: z
    .strictObject({
      allow: z
        .array(pattern)
        .max(1000)
        .optional()
        .describe('Globs, such as `src/**/*.vue`. If there are any, no other file can be edited.'),
    })
    .prefault({}),
  ssh: z
    .strictObject({
      groups: z
        .record(hostName, hostNames)
        .default({})
        .describe('Named groups of hosts, such as `{"web": ["web-*", "deploy@10.0.0.5:2222"]}`.'),
      strict: hostNames
        .default([])
        .describe(
          'Hosts or groups, such as `db-*`, that stay in `strict` mode whatever `safety` is.',
        ),
    })
    .prefault({}),
  json: z
    .strictObject({
      allow: z
        .array(pattern)
        .max(1000)
        .optional()
        .describe(
          'Globs, such as `config/**/*.json`. In these files, a selected object or array starts JSON mode. If there are any, JSON mode edits no other file.',
        ),
    })
    .prefault({}),
  systemPromptFile: path
    .optional()
    .describe("A file whose text takes the place of Belay's own role and way of working."),
  skills: z
    .strictObject({
      paths: z.array(path).max(100).default([]).describe('Further folders that hold skills.'),
      max: z
        .int()
        .min(0)
        .max(20)
        .default(3)
        .describe('How many `implementation` skills one message can bring in.'),
      threshold: z
        .number()
        .min(0)
        .max(1)
        .default(0.5)
        .describe('The score that an `implementation` skill must exceed.'),
      disabled: patterns.describe('Ids of the skills that are switched off. `*` is a wildcard.'),
    })
    .prefault({}),
  tools: z
    .strictObject({
      disabled: patterns.describe(
        'Tools that are switched off: `delete_*`, `source:tracker` or `category:web`.',
      ),
      disabledInAgentMode: patterns.describe('Tools that are switched off in agent mode only.'),
      disabledInPlanMode: patterns.describe('Tools that are switched off in plan mode only.'),
      cache: z
        .record(pattern, z.number().min(0).max(86_400))
        .default({})
        .describe(
          'For how many seconds the results of read-only tools are reused, such as `{"source:tracker": 60}`.',
        ),
    })
    .prefault({}),
  history: z
    .strictObject({
      keepDays: z
        .int()
        .min(1)
        .max(36_500)
        .optional()
        .describe('Conversations untouched for this long are deleted. Without it, none is.'),
      undoMegabytes: z
        .int()
        .min(1)
        .max(1_000_000)
        .default(1000)
        .describe('The room for the file versions that undo needs. Past it, the oldest go.'),
    })
    .prefault({}),
  memory: z
    .strictObject({
      enabled: z
        .boolean()
        .default(true)
        .describe('Whether Belay learns from its work, and recalls it.'),
    })
    .prefault({}),
  maxHistoryMessages: z
    .int()
    .min(4)
    .max(1_000_000)
    .optional()
    .describe(
      "Past this many messages, the older ones are summarised, though the model's context has room.",
    ),
  maxRounds: z
    .int()
    .min(1)
    .max(10_000)
    .default(64)
    .describe('Model requests in one turn, after which the agent sums up and offers Continue.'),
});

export const configSchema = settingsSchema.extend({
  mcpServers: z
    .record(z.string(), serverSchema)
    .optional()
    .describe('MCP servers by name, each with a `command` or a `url`.'),
  openapi: z
    .array(apiSchema)
    .optional()
    .describe('APIs, each with a `name` and a `spec`. Their operations become tools.'),
  a2a: z
    .array(remoteAgentSchema)
    .optional()
    .describe('Remote A2A agents, each with a `name` and a `url`. Each becomes a tool.'),
  formTools: z
    .array(formToolSchema)
    .optional()
    .describe('Tools that show the user a form, each with a `name` and `parameters`.'),
});

export type Config = z.output<typeof settingsSchema>;

/** These say where keys and conversations are sent. In VS Code, only the user's settings have them. */
export const CONNECTION_KEYS = ['provider', 'baseUrl', 'apiKey', 'api', 'models'] as const;

/** These decide over the data of all projects, so no project can set them. */
export const USER_KEYS = ['history'] as const;

/** The name in `${NAME}`. */
export function variableIn(reference: string): string {
  return reference.slice(2, -1);
}
