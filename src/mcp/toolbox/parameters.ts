import * as z from 'zod';
import { errorText } from '../../engine/conversation/messages.ts';
import { meant } from '../../engine/tools/schema/meant.ts';
import { Mistake } from './file/mistake.ts';
import type { Parameter, Tool } from './file/schema.ts';

export type Scalar = string | number | boolean;
export type Arguments = Record<string, Scalar | Scalar[] | undefined>;

const LONGEST_LIST = 1000;
const LONGEST_TEXT = 100_000;
const LAST_PAGE = 1_000_000;
const USUAL_PAGE_SIZE = 20;

/** In this machine's time zone. */
function today(): string {
  const now = new Date();
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

function bounded(schema: z.ZodString | z.ZodNumber, { min, max }: Parameter): z.ZodType {
  const withMin = min === undefined ? schema : schema.min(min);
  return max === undefined ? withMin : withMin.max(max);
}

function text({ pattern, max = LONGEST_TEXT }: Parameter): z.ZodString {
  const schema = z.string().refine((value) => value.length <= Math.max(max, LONGEST_TEXT), {
    error: `Too long: expected at most ${LONGEST_TEXT} characters`,
    abort: true,
  });
  return pattern ? schema.regex(new RegExp(`^(?:${pattern})$`)) : schema;
}

/** Declared by its format alone, since zod's pattern for a date is hundreds of tokens long. */
function formatted(schema: z.ZodType, format: string, example: string): z.ZodType {
  return z
    .string()
    .refine(
      (value) => schema.safeParse(value).success,
      `Expected a real date, written as ${example}`,
    )
    .meta({ format });
}

function scalarSchema(parameter: Parameter): z.ZodType {
  switch (parameter.type) {
    case 'string':
      return bounded(text(parameter), parameter);
    case 'integer':
      return bounded(z.int(), parameter);
    case 'number':
      return bounded(z.number(), parameter);
    case 'boolean':
      return z.boolean();
    case 'date':
      return formatted(z.iso.date(), 'date', '2030-01-31');
    case 'datetime':
      return formatted(z.iso.datetime({ offset: true }), 'date-time', '2030-01-31T08:00:00+08:00');
  }
}

function valueSchema(parameter: Parameter): z.ZodType {
  const { type, min, max, pattern } = parameter;
  if ((min ?? max) !== undefined && !['string', 'integer', 'number'].includes(type)) {
    throw new Error(`A ${type} has no min or max`);
  }
  if (pattern && type !== 'string') throw new Error('Only a string has a pattern');
  const scalar = scalarSchema(parameter);
  const misfit = parameter.enum?.find((value) => !scalar.safeParse(value).success);
  if (misfit !== undefined) throw new Error(`${JSON.stringify(misfit)} is not a valid ${type}`);
  const one = parameter.enum ? z.literal(parameter.enum) : scalar;
  return parameter.list ? z.array(one).min(1).max(LONGEST_LIST) : one;
}

const startsToday = (parameter: Parameter): boolean =>
  parameter.type === 'date' && !parameter.list && parameter.default === 'today';

function parameterSchema(parameter: Parameter): z.ZodType {
  const schema = valueSchema(parameter);
  if (parameter.default === undefined) return parameter.optional ? schema.optional() : schema;
  // A client keeps the list of tools past midnight, so no date is declared as the default.
  if (startsToday(parameter)) return schema.optional().transform((value) => value ?? today());
  const { error } = schema.safeParse(parameter.default);
  if (error) throw new Error(`The default does not fit. ${error.issues[0]?.message}`);
  return schema.default(parameter.default);
}

/** A paged tool may declare these itself, to describe them or to require them. */
function pagingParameters({ paged, parameters, maxRows }: Tool): Record<string, Parameter> {
  if (!paged) return {};
  if (parameters.offset) {
    throw new Mistake(['parameters', 'offset'], 'A paged tool sets this itself');
  }
  const counter = (own: Parameter | undefined, max: number, usual: number): Parameter => ({
    ...(own ?? { default: usual }),
    ...(own?.optional && { default: own.default ?? usual }),
    type: 'integer',
    min: 1,
    max: Math.min(own?.max ?? max, max),
  });
  return {
    page: counter(parameters.page, LAST_PAGE, 1),
    size: counter(parameters.size, maxRows, Math.min(USUAL_PAGE_SIZE, maxRows)),
  };
}

function meantFor(parameter: Parameter, given: unknown): unknown {
  const { type, list, enum: options } = parameter;
  if (list) {
    const values = [meant(given, { types: ['array'] })].flat();
    return values.map((each) => meantFor({ ...parameter, list: false }, each));
  }
  if (type === 'date' && given === 'today') return today();
  return meant(given, { types: [type], options });
}

/** Models write null or "" for an argument that they mean to leave out. A write may mean its "". */
function tidy(args: unknown, parameters: Map<string, Parameter>, { writes }: Tool): unknown {
  const kept = Object.entries(args ?? {}).flatMap(([name, value]) => {
    const parameter = parameters.get(name);
    const isOptional = parameter?.optional || parameter?.default !== undefined;
    if (value === null || (value === '' && isOptional && !writes)) return [];
    return [[name, parameter ? meantFor(parameter, value) : value]];
  });
  return Object.fromEntries(kept);
}

export function argumentsSchema(tool: Tool): z.ZodType<Arguments> {
  const parameters = Object.entries({ ...tool.parameters, ...pagingParameters(tool) });
  const shape = parameters.map(([name, parameter]) => {
    try {
      const schema = parameterSchema(parameter);
      const about = [parameter.description, startsToday(parameter) && 'Today, if left out.'];
      const description = about.filter(Boolean).join(' ');
      return [name, description ? schema.describe(description) : schema];
    } catch (error) {
      throw new Mistake(['parameters', name], errorText(error));
    }
  });
  // Strict, or a misspelt filter would be ignored and the answer wrong.
  return z.preprocess(
    (args) => tidy(args, new Map(parameters), tool),
    z.strictObject(Object.fromEntries(shape)),
  ) as z.ZodType<Arguments>;
}

export function mayBeAbsent(parameter: Parameter | undefined): boolean {
  return Boolean(parameter?.optional) && parameter?.default === undefined;
}
