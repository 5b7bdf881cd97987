// Tools that are nothing but a form: a name and a JSON schema.
import * as z from 'zod';
import { isObject } from '../is-object.ts';
import { mistakesIn } from './jsonc-file.ts';
import type { Origin } from './section.ts';

const MAX_TOOLS = 200;

export const toolName = z
  .string()
  .regex(/^[A-Za-z_][\w-]{0,63}$/, 'expected up to 64 letters, digits, _ or -');

const type = z.enum(['string', 'number', 'integer', 'boolean', 'array', 'object', 'null']);
const bound = z.number().optional();

/** A misspelt type or bound would leave its field unchecked, with no sign of that. */
const property = z.looseObject({
  type: z.union([type, z.array(type)], `expected one of ${type.options.join(', ')}`).optional(),
  minimum: bound,
  maximum: bound,
  minLength: bound,
  maxLength: bound,
  minItems: bound,
  maxItems: bound,
});

export const formToolSchema = z.strictObject({
  name: toolName.describe('What the model calls it by.'),
  description: z.string().max(4000).default('').describe('When the model should show the form.'),
  title: z.string().max(200).optional().describe('The heading of the form.'),
  category: z.string().max(100).optional(),
  parameters: z
    .looseObject({ properties: z.record(z.string(), property) })
    .describe('A JSON schema. Each property is a field.'),
});

export type FormToolEntry = z.output<typeof formToolSchema>;

export type FormToolConfig = { name: string; file: string; line?: number } & (
  { entry: FormToolEntry } | { mistake: string }
);

function formToolsIn({ name: file, value, lineOf }: Origin): FormToolConfig[] {
  const given = (isObject(value) && value.formTools) || [];
  if (!Array.isArray(given) || given.length > MAX_TOOLS) {
    const mistake = `expected a list of up to ${MAX_TOOLS} tools`;
    return [{ name: 'formTools', file, line: lineOf?.(['formTools']), mistake }];
  }
  return given.map((each: unknown, index) => {
    const { data: entry, error } = formToolSchema.safeParse(each);
    const path = ['formTools', index, ...(error?.issues[0]?.path ?? [])] as (string | number)[];
    const place = { file, line: lineOf?.(path) };
    if (entry) return { ...place, name: entry.name, entry };
    const name = isObject(each) && typeof each.name === 'string' ? each.name : `formTools.${index}`;
    return { ...place, name, mistake: mistakesIn(error.issues) };
  });
}

/** A later one replaces an earlier of its name. They run nothing, and so need no trust. */
export function readFormTools(origins: Origin[]): FormToolConfig[] {
  return [...new Map(origins.flatMap(formToolsIn).map((each) => [each.name, each])).values()];
}
