import * as z from 'zod';
import type { ToolDeclaration } from '../conversation/events.ts';
import { errorText } from '../conversation/messages.ts';
import { isObject } from '../is-object.ts';
import type { Tool } from './tool.ts';

/** Leaves out what costs tokens and tells a model nothing, or that some services refuse. */
function trim({ jsonSchema: schema }: { jsonSchema: z.core.JSONSchema.BaseSchema }): void {
  if (schema.maximum === Number.MAX_SAFE_INTEGER) delete schema.maximum;
  if (schema.minimum === Number.MIN_SAFE_INTEGER) delete schema.minimum;
  const { additionalProperties: others } = schema;
  if (others === false) delete schema.additionalProperties;
  else if (others && Object.keys(others).length === 0) schema.additionalProperties = true;
}

function inputSchema(tool: Tool): z.core.JSONSchema.JSONSchema {
  if (tool.inputSchema) return tool.inputSchema;
  const { $schema: _, ...schema } = z.toJSONSchema(tool.parameters, {
    io: 'input',
    override: trim,
  });
  return schema;
}

export function declare(tool: Tool): ToolDeclaration {
  return { name: tool.name, description: tool.description, inputSchema: inputSchema(tool) };
}

function parseJson(json: string, keepsNulls: boolean): unknown {
  try {
    if (keepsNulls) return JSON.parse(json.trim() || '{}');
    // Models write null for an argument that they mean to leave out.
    return JSON.parse(json.trim() || '{}', (_, value: unknown) => value ?? undefined);
  } catch (error) {
    throw new Error(`The arguments are not valid JSON (${errorText(error)}). Send the call again.`);
  }
}

/** Such as `{path, edits: [{old, new, all?}]}`. Shown a schema, small models recite it. */
function shapeOf({ properties, required = [], items }: z.core.JSONSchema.JSONSchema): string {
  if (isObject(items)) return `[${shapeOf(items) || '...'}]`;
  if (!properties) return '';
  const fields = Object.entries(properties).map(([name, schema]) => {
    const key = required.includes(name) ? name : `${name}?`;
    const shape = typeof schema === 'object' && shapeOf(schema);
    return shape ? `${key}: ${shape}` : key;
  });
  return `{${fields.join(', ')}}`;
}

export function signatureOf(tool: Tool): string {
  return `${tool.name} ${shapeOf(inputSchema(tool))}`;
}

/** Throws advice for the model. */
export function parseArguments(tool: Tool, json: string): unknown {
  // To a tool with a schema of its own, null may be a value.
  const given = parseJson(json, tool.inputSchema !== undefined);
  const { data, error } = tool.parameters.safeParse(given, {
    error: ({ input }) => (input === undefined ? 'is missing' : undefined),
  });
  if (!error) return data;
  const mistakes = error.issues
    .slice(0, 10)
    .map(({ path, message }) => `- ${path.join('.') || 'arguments'}: ${message}`);
  const shape = shapeOf(inputSchema(tool));
  throw new Error(`Bad arguments:\n${mistakes.join('\n')}\nCall ${tool.name} again with ${shape}.`);
}
