import * as z from 'zod';

const agentSchema = z.strictObject({
  command: z
    .string()
    .trim()
    .min(1)
    .optional()
    .describe('The program that speaks ACP. A preset has its own.'),
  args: z.array(z.string()).max(100).optional(),
  env: z
    .record(z.string(), z.string().nullable())
    .optional()
    .describe('Variables for the program, such as `{"API_KEY": "${MY_KEY}"}`. `null` removes one.'),
});

export type AgentEntry = z.output<typeof agentSchema>;

export const agentsSetting = z
  .record(z.string().trim().min(1).max(100), agentSchema)
  .default({})
  .describe(
    'Other agents that the model picker offers, by name, such as `{"mine": {"command": "my-agent", "args": ["acp"]}}`.',
  );
