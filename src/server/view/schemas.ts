// What a client is shown of a conversation. These schemas are the published contract.
import * as z from 'zod';

const text = z.string();
const call = z.string().describe('The id of a tool call.');
const approval = z.int().describe('The number to answer it by.');
const level = z.enum(['safe', 'low', 'medium', 'high', 'critical', 'refused']);

export const problemSchema = z.object({ code: text, message: text });

const proposalSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('command'),
    command: text,
    cwd: text,
    hosts: z.array(text).optional(),
    triedOn: text.optional(),
    background: z.boolean().optional(),
  }),
  z.object({ kind: z.literal('read'), path: text, host: text.optional() }),
  z.object({
    kind: z.literal('edit'),
    path: text,
    host: text.optional(),
    patch: text.describe('The start of a unified diff.'),
    abridged: z
      .boolean()
      .optional()
      .describe('`patch` lacks a part of the change, which `readPatch` gives.'),
    added: z.int(),
    removed: z.int(),
  }),
  z.object({ kind: z.enum(['move', 'delete']), paths: text.describe('A line for each.') }),
  z.object({
    kind: z.literal('call'),
    source: text,
    tool: text,
    arguments: text,
    request: text.optional(),
  }),
  z.object({ kind: z.literal('fetch'), url: text }),
]);

export const FRAME_SCHEMAS = {
  user: z.object({ text, attached: z.array(text), hosts: z.array(text) }),
  reasoning: z.object({ text }),
  text: z.object({ text }),
  tool_call: z.object({ call, name: text, arguments: text.describe('As the model wrote them.') }),
  tool_update: z.object({
    call,
    state: z.enum([
      'approved',
      'declined',
      'running',
      'succeeded',
      'failed',
      'rejected',
      'refused',
      'stopped',
      'interrupted',
    ]),
    output: text.optional().describe('A further sample of what it prints.'),
    host: z.object({ name: text, state: text, exitCode: z.int().optional() }).optional(),
    result: text.optional().describe('What the model is told. It takes the place of the samples.'),
    handle: text.optional().describe('Names the whole of a long output.'),
    plan: z.array(z.object({ text, done: z.boolean() })).optional(),
  }),
  approval: z.object({
    approval,
    call,
    level,
    reason: text,
    proposal: proposalSchema,
    confirm: z.boolean().describe('A yes needs a second one, sent as `confirmed`.'),
    patterns: z.array(text).optional().describe('What `allow` would let run unasked.'),
  }),
  form: z.object({
    approval,
    call,
    message: text,
    source: text.optional(),
    schema: z.record(text, z.unknown()).describe('The JSON schema of the values.'),
    expiresAt: z.int(),
  }),
  status: z.object({
    state: z.enum(['thinking', 'replied', 'retrying', 'compacting', 'warning']),
    void: z
      .boolean()
      .optional()
      .describe('Drop the text and reasoning since the last `replied` or `done`.'),
    problem: problemSchema.optional(),
    waitMs: z.number().optional(),
    tokens: z.object({ input: z.number(), output: z.number() }).optional(),
  }),
  error: problemSchema,
  done: z.object({
    reason: z.enum([
      'finished',
      'stopped',
      'interrupted',
      'failed',
      'round-limit',
      'token-limit',
      'budget',
      'declined',
    ]),
  }),
};

type FrameKind = keyof typeof FRAME_SCHEMAS;
export type DataOf<Kind extends FrameKind> = z.output<(typeof FRAME_SCHEMAS)[Kind]>;
export type Frame = { [Kind in FrameKind]: { event: Kind; data: DataOf<Kind> } }[FrameKind];

export const frameSchema = z.union(
  Object.entries(FRAME_SCHEMAS).map(([kind, data]) => z.object({ event: z.literal(kind), data })),
);
