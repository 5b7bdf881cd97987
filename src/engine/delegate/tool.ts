import * as z from 'zod';
import { DELEGATE } from '../conversation/nested.ts';
import { failed } from '../tools/outcome.ts';
import { defineTool } from '../tools/tool.ts';

const MAX_TASK_CHARACTERS = 8000;

export const delegate = defineTool({
  name: DELEGATE,
  category: 'agents',
  risk: 'safe',
  undeclared: true,
  hint: 'a read-only sub-agent for wide searches. It knows only the task',
  description:
    'Hand a read-only investigation to a sub-agent, and get back only its findings. ' +
    'Calls made together run in parallel.',
  keywords: 'subagent research explore survey 子代理 委派 调查',
  parameters: z.strictObject({
    task: z
      .string()
      .trim()
      .min(1)
      .max(MAX_TASK_CHARACTERS)
      .describe("What to find out, with all that it must know, such as the user's constraints"),
  }),
  async prepare({ task }) {
    return {
      rating: { level: 'safe', reason: { code: 'delegates' } },
      proposal: { kind: 'read', path: task },
      run: async (run) => run.delegate?.(task) ?? failed('A sub-agent cannot delegate.'),
    };
  },
});
