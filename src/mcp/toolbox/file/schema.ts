// The toolbox file. Editors get this as media/toolbox.schema.json.
import * as z from 'zod';

const about = (description: string): z.ZodString => z.string().min(1).describe(description);
const scalar = z.union(
  [z.string(), z.number(), z.boolean()],
  'Expected text, a number or a boolean',
);
const document = z.record(z.string(), z.unknown());
const scalars = z.record(z.string(), scalar);

const parameter = z.strictObject({
  type: z.enum(['string', 'integer', 'number', 'boolean', 'date', 'datetime']).default('string'),
  description: z.string().optional().describe('What the model is told about it.'),
  optional: z.boolean().optional().describe('May be left out. In SQL it is then NULL.'),
  default: z.unknown().optional().describe('The value if it is left out. A date may say `today`.'),
  enum: z.array(scalar).min(1).optional().describe('The only values allowed.'),
  min: z.number().optional().describe('The least number, or the shortest text.'),
  max: z.number().optional().describe('The greatest number, or the longest text.'),
  pattern: z.string().optional().describe('A regular expression that all of the text must match.'),
  list: z.boolean().optional().describe('Takes several values, as in `WHERE id IN (:ids)`.'),
});

const source = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('sqlite'),
    path: about('The database file, relative to this one.').optional(),
    scripts: z
      .array(z.string())
      .optional()
      .describe('Instead of `path`: SQL files that build a database in memory.'),
  }),
  z.strictObject({
    type: z.literal('postgres'),
    url: about('postgres://user:${PASSWORD}@host/database'),
  }),
  z.strictObject({
    type: z.literal('mysql').describe('MySQL or MariaDB.'),
    url: about('mysql://user:${PASSWORD}@host/database'),
  }),
  z.strictObject({
    type: z.literal('mongodb'),
    url: about('mongodb://user:${PASSWORD}@host/database'),
  }),
  z.strictObject({
    type: z.literal('http'),
    url: about('The address that paths are added to.'),
    headers: scalars.optional().describe('Sent with every request.'),
  }),
  z.strictObject({
    type: z.literal('plane'),
    url: about('The address of your Plane.').default('https://api.plane.so'),
    workspace: about("The workspace's slug."),
    project: about("The project's UUID."),
    apiKey: about('A variable that holds the API key, such as ${PLANE_API_KEY}.'),
  }),
]);

const parameterName = z
  .string()
  .regex(/^[\p{L}_][\p{L}\d_]*$/u, 'A name has only letters, digits and _');

const tool = z.strictObject({
  description: about('What the tool gives, and when to use it. The model chooses by this.'),
  source: about('A name under `sources`.'),
  parameters: z
    .record(
      parameterName,
      parameter.nullable().transform((value) => value ?? parameter.parse({})),
    )
    .default({})
    .describe('Used as `:name`.'),
  writes: z.boolean().optional().describe('Lets the tool change data.'),
  fields: z.array(z.string()).min(1).optional().describe('The only fields that are returned.'),
  paged: z.boolean().optional().describe('Adds the parameters `page` and `size`, and a total.'),
  maxRows: z.int().min(1).max(10_000).default(100).describe('The most rows in a result.'),
  maxBytes: z.int().min(1000).max(4_000_000).default(50_000).describe('The most bytes of rows.'),
  timeout: z.number().positive().max(3600).default(15).describe('The time limit, in seconds.'),
});

const sqlTool = tool.extend({ sql: about('One statement.') });

const mongoTool = tool.extend({
  collection: about("The collection's name."),
  find: document.optional().describe('A filter. A condition whose value is left out is dropped.'),
  sort: z
    .record(z.string(), z.literal([1, -1]))
    .optional()
    .describe('The order, for `find`.'),
  aggregate: z.array(document).optional().describe('A pipeline.'),
  insert: document.optional().describe('A document to add.'),
  update: z
    .record(z.string().startsWith('$', 'Expected an operator, such as $set'), document)
    .optional()
    .describe('Operators that are applied to all that `find` matches.'),
});

const httpTool = tool.extend({
  method: z.enum(['GET', 'POST', 'PUT', 'PATCH', 'DELETE']).default('GET'),
  path: z.string().regex(/^\/[^?#]*$/, 'A path starts with /, and its query goes under "query"'),
  query: scalars.optional().describe('The query string.'),
  headers: scalars.optional().describe("Sent besides the source's."),
  body: z.unknown().optional().describe('Sent as JSON.'),
  rows: about('Where the rows are in the reply, such as `data.items`.').optional(),
  total: about('Where their total is in the reply, such as `data.total`.').optional(),
});

const planeTool = tool.extend({
  intake: z.enum(['list', 'create']).describe('What the tool does with intake items.'),
  item: z
    .strictObject({
      title: about('Text, with parameters.'),
      description: about('Plain text, with parameters.').optional(),
      priority: about('urgent, high, medium, low, none or a parameter.').optional(),
    })
    .optional()
    .describe('The item to create.'),
});

export const TOOL_SCHEMAS = {
  sqlite: sqlTool,
  postgres: sqlTool,
  mysql: sqlTool,
  mongodb: mongoTool,
  http: httpTool,
  plane: planeTool,
};

const toolName = z.string().regex(/^[\w.-]{1,64}$/, 'A name has up to 64 of A-Z a-z 0-9 _ . -');

const outline = z.strictObject({
  description: about('What these tools are for, in a line.').optional(),
  sources: z.record(z.string(), source).describe('Databases and APIs, by name.'),
});

/** Each tool is then checked against the schema of its source, which makes for exact messages. */
export const outlineSchema = outline.extend({
  tools: z.record(toolName, z.looseObject({ source: z.string() })),
});

export const toolboxSchema = outline.extend({
  tools: z.record(toolName, z.union([sqlTool, mongoTool, httpTool, planeTool])),
});

export type Parameter = z.infer<typeof parameter>;
export type Source = z.infer<typeof source>;
export type SourceOf<Type extends Source['type']> = Extract<Source, { type: Type }>;
export type Tool = z.infer<typeof tool>;
export type SqlTool = z.infer<typeof sqlTool>;
export type MongoTool = z.infer<typeof mongoTool>;
export type HttpTool = z.infer<typeof httpTool>;
export type PlaneTool = z.infer<typeof planeTool>;
