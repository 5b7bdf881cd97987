import * as z from 'zod';
import { CALL_TOOL } from '../conversation/calls.ts';
import { signatureOf } from './arguments.ts';
import { defineTool, type Tool } from './tool.ts';

/** Reaches tools that are not declared. The log's views unwrap it, so it never runs as itself. */
export function callTool(undeclared: Tool[]): Tool {
  const signatures = undeclared.map(signatureOf).join(', ');
  return defineTool({
    name: CALL_TOOL,
    description: `Call a further tool: ${signatures}.`,
    parameters: z.strictObject({ name: z.string(), arguments: z.looseObject({}) }),
    prepare: () => Promise.reject(new Error(`Name one of these tools: ${signatures}.`)),
  });
}
