import type { Tool } from '@anthropic-ai/sdk/resources/messages';
import type { ToolDeclaration } from '../../conversation/events.ts';

const ARGUMENT_NAME = /^[\w.-]{1,64}$/;
const COMBINERS = ['oneOf', 'anyOf', 'allOf'];

function isTaken(schema: Tool.InputSchema): boolean {
  const names = Object.keys(schema.properties ?? {});
  return names.every((name) => ARGUMENT_NAME.test(name)) && !COMBINERS.some((key) => key in schema);
}

/** One argument named 标题 or $top would fail every request, so such a schema goes as text. */
export function toTool({ name, description, inputSchema }: ToolDeclaration): Tool {
  const schema = inputSchema as Tool.InputSchema;
  if (isTaken(schema)) return { name, description, input_schema: schema };
  return {
    name,
    description: `${description}\n\nIts arguments follow this schema: ${JSON.stringify(schema)}`,
    input_schema: { type: 'object', additionalProperties: true },
  };
}
